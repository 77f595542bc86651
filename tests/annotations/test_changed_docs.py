"""Linked Docs that are joined or retokenized afterwards, and Docs that are too long."""

import pickle
import subprocess
import sys

import pytest
import spacy
from answers import ANSWER, EXAMPLE, everything, links

import spacy_c2
from spacy_c2 import C2Error, Turn, annotations

GETTERS = ["character", "characters", "character_score", "is_everybody", "speaker"]


@pytest.fixture(scope="module")
def nlp():
    return spacy_c2.load("fast")


def test_an_installed_plugin_registers_nothing_until_it_is_used(nlp, tmp_path):
    component = spacy.blank("en").add_pipe("c2_coref_linker")
    (tmp_path / "pickle").write_bytes(pickle.dumps(component))
    program = f"""
import pickle, spacy, spacy_c2.factory
from spacy.tokens import Doc, Span
nlp = spacy.blank("en")
assert not Doc.has_extension("cast") and not Span.has_extension("character")
Span.set_extension("speaker", default="mine")
for use in (
    lambda: __import__("spacy_c2.docs"),
    lambda: spacy_c2.make_doc(nlp, []),
    lambda: nlp.add_pipe("c2_coref_linker"),
    lambda: pickle.load(open({str(tmp_path / "pickle")!r}, "rb")),
):
    use()
    Doc.remove_extension("cast"), Span.remove_extension("character")
assert nlp.make_doc("Hi")[:]._.speaker == "mine"
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_joined_docs_keep_their_people_apart(nlp):
    docs = [nlp(EXAMPLE), nlp(""), nlp("Ana: I rang Marisol. She was out, and I left.")]
    annotations.set_attended(docs[2], [(2, 3)], [((4, 5, 0.5),)])
    joined = spacy_c2.join_docs(docs)
    assert links(joined) == ANSWER + links(docs[2])
    assert [m._.speaker for m in joined.spans["mentions"]][2:6] == ["Ben", "Ben", "Ana", "Ana"]
    clusters = [links(joined, f"coref_clusters_{number}") for number in range(1, 5)]
    assert clusters == [links(d, f"coref_clusters_{n}") for d in docs[::2] for n in (1, 2)]
    ((attended, _),) = joined.spans["mentions"][4]._.attended_spans
    assert attended.text == "Marisol"


@pytest.mark.parametrize("texts", [[], ["not linked"]])
def test_only_linked_docs_are_joined(nlp, texts):
    with pytest.raises(C2Error, match="linked|Run a pipeline"):
        spacy_c2.join_docs([nlp.make_doc(text) for text in texts])


@pytest.mark.parametrize("change", ["merge", "merge most", "split"])
def test_retokenizing_is_explained_and_linking_again_mends_it(nlp, change):
    doc = nlp(EXAMPLE)
    with doc.retokenize() as retokenizer:
        if change == "split":
            retokenizer.split(doc[2], ["D", "id"], heads=[doc[3], doc[3]])
        else:
            retokenizer.merge(doc[10:14] if change == "merge" else doc[9:])
    you = doc.char_span(10, 13)
    for getter in GETTERS:
        with pytest.raises(C2Error, match="retokenized"):
            getattr(you._, getter)
    with pytest.raises(C2Error, match="retokenized"):
        spacy_c2.rewrite(doc)
    assert nlp(doc).char_span(10, 13)._.speaker == "Maya"


def test_retokenizing_that_moves_no_mention_changes_no_answer(nlp):
    doc = nlp(EXAMPLE)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[-3:-1])
    assert links(doc) == ANSWER
    assert everything(nlp(doc))[0][0][:4] == (3, 4, "PERSON", "Ben")


@pytest.mark.parametrize("piece, unit", [("a ", "words"), ("a,", "tokens")])
def test_too_long_a_text_never_reaches_the_tokenizer(piece, unit):
    with pytest.raises(C2Error, match=f"limit of .* {unit}"):
        spacy_c2.make_doc(None, [Turn(("Ana",), piece * 2_000_001)])
