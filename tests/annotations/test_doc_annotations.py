"""What a Doc holds, and what it survives."""

import pickle

import spacy
from answers import ANSWER, EXAMPLE, configured, everything, links, with_cast
from spacy.tokens import Doc, DocBin, Span

import spacy_c2
from spacy_c2 import Turn


def test_doc_survives_every_route(shipped):
    doc = with_cast(
        shipped, EXAMPLE + "\nMaya: Tom and I met, and we ate.", [{"name": "Ben", "id": "b"}]
    )
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        next(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)),
        Doc(shipped.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        doc.copy(),
    ]
    assert [everything(copy) for copy in copies] == [everything(doc)] * 4
    bare = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes())
    assert links(next(bare.get_docs(shipped.vocab))) == links(doc)


def test_pretokenized_doc_with_its_own_turns_and_mentions(shipped):
    doc = Doc(shipped.vocab, words="Did you call Tom ? I tried , but he was out .".split())
    doc.spans["turns"] = [Span(doc, 5, 13, "Ben"), Span(doc, 0, 5, "Maya")]
    doc.spans["given_mentions"] = [doc[5:6], doc[1:2]]
    doc = shipped(doc)
    assert links(doc) == [("you", "Ben"), ("I", "Ben")]
    assert [turn.label_ for turn in doc.spans["turns"]] == ["Ben", "Maya"]
    assert [span._.speaker for span in doc.spans["mentions"]] == ["Maya", "Ben"]


def test_no_given_mentions_means_none(shipped):
    doc = shipped.make_doc(EXAMPLE)
    doc.spans["given_mentions"] = []
    assert links(shipped(doc)) == []


def test_renamed_outputs(shipped):
    doc = configured(shipped, spans_key="people", span_cluster_prefix="same")(EXAMPLE)
    assert set(doc.spans) == {"turns", "people", "same_1", "same_2"}
    assert links(doc, "people") == ANSWER
    assert "he [Tom]" in spacy_c2.rewrite(doc)


def test_second_run_replaces_the_first(shipped):
    doc = shipped(EXAMPLE)
    doc.spans["given_mentions"] = [doc[3:4]]
    assert set(shipped(doc).spans) == {"turns", "given_mentions", "mentions"}
    assert doc[5:6]._.character_score is None


def merging():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Tom Hale"}])
    nlp.add_pipe("merge_entities")
    return nlp


def test_after_merge_entities_even_with_turns_set_before(shipped):
    nlp = configured(shipped, merging())
    turns = [Turn(("Maya",), "Did you call Tom Hale?"), Turn(("Ben",), "I tried, but he was out.")]
    wanted = [("you", "Ben"), ("Tom Hale", "Tom Hale"), ("I", "Ben"), ("he", "Tom Hale")]
    doc = spacy_c2.make_doc(nlp, turns)
    assert links(nlp(doc.text)) == wanted
    doc.spans["given_mentions"] = [doc[3:4], doc[5:7], doc[11:12], doc[15:16]]
    doc = nlp(doc)
    assert links(doc) == wanted
    assert [turn.text for turn in doc.spans["turns"]] == [turn.text for turn in turns]


def test_a_long_unbroken_run_reaches_the_tokenizer_in_pieces():
    nlp, lengths = spacy.blank("en"), []
    tokenizer = nlp.tokenizer
    nlp.tokenizer = lambda text: lengths.append(len(text)) or tokenizer(text)
    words = f"I saw {'[' * 5000} him"
    doc = spacy_c2.make_doc(nlp, [Turn(("Ana",), words)])
    assert doc.spans["turns"][0].text == words and max(lengths) < 200


def test_an_empty_turn_leaves_a_doc_that_copies(shipped):
    doc = shipped("Ana: \nRaj: I see.\nAna:")
    assert links(doc.copy()) == [("I", "Raj")]
