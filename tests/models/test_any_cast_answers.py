"""The shipped model's answers, one phenomenon at a time."""

import pytest
import spacy
from answers import ANSWER, EXAMPLE, links

from spacy_c2.models.any_cast.groups import spelt_out
from spacy_c2.models.any_cast.mentions import MentionTable
from spacy_c2.models.conversation import read_conversation


def test_a_given_pronoun_finds_a_name_that_is_not_given(shipped):
    doc = shipped.make_doc(
        "Maya: Did you call Tom?\nBen: I tried, but he was out. His car is gone."
    )
    doc.spans["given_mentions"] = [doc[t.i : t.i + 1] for t in doc if t.text in ("he", "His")]
    doc = shipped(doc)
    assert links(doc) == [("he", "Tom"), ("His", "Tom")]
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["he", "His"]


@pytest.mark.parametrize(
    "setting, kind",
    [("caution", "PERSON"), ("generic_bias", "GENERIC"), ("unknown_bias", "UNKNOWN")],
)
def test_a_bias_tips_answers_to_its_nameless_kind(trained, setting, kind):
    nlp = spacy.load(trained.path, config={f"components.c2_coref_linker.model.{setting}": 99.0})
    doc = nlp(EXAMPLE)
    assert {(m.label_, m._.character) for m in doc.spans["mentions"]} == {(kind, None)}


def test_prose_names_he_but_not_i(shipped):
    doc = shipped("I rang Marisol yesterday. She was out.")
    assert links(doc) == [("I", None), ("Marisol", "Marisol"), ("She", "Marisol")]
    assert [span._.speaker for span in doc.spans["mentions"]] == [None] * 3


def test_long_text_is_answered_to_its_end(shipped):
    urls = " ".join(f"https://example.org/{n}/x9f3k2?q={n}z" for n in range(60))
    doc = shipped(f"Ana: {urls} {'漢' * 700}\n" + f"{EXAMPLE}\n" * 120)
    assert len(doc.spans["mentions"]) == 480
    assert links(doc)[-4:] == ANSWER
    assert len([key for key in doc.spans if key.startswith("coref_clusters")]) == 2


def test_a_given_phrase_is_not_a_name(shipped):
    doc = shipped.make_doc("Ana: I met a friend of Tom and Raj.")
    doc.spans["given_mentions"] = [doc[4:8], doc[7:8], doc[7:10]]
    assert {name for _, name in links(shipped(doc))} <= {None, "Tom"}


def test_letters_numerals_and_closed_sentences(shipped):
    doc = shipped("Ana: Disk I/O was slow in World War I. Oh Lord. Marisol knows.")
    texts = [span.text for span in doc.spans["mentions"]]
    assert "I" not in texts and texts[-1] == "Marisol"


def test_groups_get_their_members_and_they_leaves_out_the_speaker(shipped):
    doc = shipped("Lee: Ivo and Ines left early. They had a train to catch.\nKit: Pity.")
    they = doc.spans["mentions"][2]
    assert (they.label_, they._.character, sorted(they._.characters)) == (
        "GROUP",
        None,
        ["Ines", "Ivo"],
    )


@pytest.mark.parametrize(
    "words, members",
    [
        ("Kim and I met up. We had lunch.", {"Ana", "Kim"}),
        ("So, me and Kim met up, and we had lunch.", {"Ana", "Kim"}),
        ("I rang Kim and I said that we are ready.", None),
        ("Lee, Kim and I met up. We had lunch.", None),
        ("Kim and my sister met up. We had lunch.", None),
        ("Kim and I met up. It rained. Now we can start.", None),
    ],
)
def test_a_group_that_is_spelt_out_has_nobody_else(words, members):
    conversation = read_conversation(spacy.blank("en")(f"Ana: {words}\nLee: Good."))
    marked = [t for t in conversation.doc[2:-4] if t.lower_ in "kim lee i me my we".split()]
    names = [t.text in ("Kim", "Lee") for t in marked]
    table = MentionTable(conversation, [(t.i, t.i + 1) for t in marked], names)
    found = spelt_out(table, len(marked) - 1)
    assert (found and {conversation.roster.characters[who].id for who in found}) == members
