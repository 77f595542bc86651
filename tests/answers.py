"""What the component's tests share."""

EXAMPLE = "Maya: Did you call Tom?\nBen: I tried, but he was out."
ANSWER = [("you", "Ben"), ("Tom", "Tom"), ("I", "Ben"), ("he", "Tom")]


def links(doc, key="mentions"):
    return [(span.text, span._.character) for span in doc.spans[key]]


def everything(doc):
    mentions = [
        (s.start, s.end, s.label_, s._.character, s._.characters, s._.character_score, s._.speaker)
        for s in doc.spans["mentions"]
    ]
    return mentions, {key: [(s.start, s.end) for s in group] for key, group in doc.spans.items()}


def configured(shipped, nlp=None, **config):
    """Another component, borrowing the loaded weights to save time."""
    import spacy

    shipped(EXAMPLE)
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe("c2_coref_linker", config=config).model = shipped.get_pipe("c2_coref_linker").model
    return nlp


def with_cast(nlp, text, cast):
    doc = nlp.make_doc(text)
    doc._.cast = cast
    return nlp(doc)
