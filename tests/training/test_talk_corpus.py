import json

import pytest
from labelled_talk import talk_line
from spacy.lang.en import English

from spacy_c2 import C2Error
from spacy_c2.annotations.gold import get_gold
from spacy_c2.training.convert import read_labelled, write_docbin
from spacy_c2.training.corpora.descriptions import is_heard_name

CALL = talk_line(
    ("Ana", " Can [we|GROUP *all] start? [Yoakim|PERSON Joachim], is the [US|NONE] site up?"),
    ("Joachim", "[We|GROUP Joachim ?] asked [her|PERSON ?clerk], [you|GENERIC] know."),
    ("Raj", "Thanks, [man|PERSON Joachim]. [You|PERSON] told [them|AMBIGUOUS], and he left."),
    ("Ana", "Back to [yokim|PERSON Joachim]."),
)


def read(tmp_path, *lines, **options):
    (tmp_path / "a.jsonl").write_text("\n".join(lines), encoding="utf-8-sig")
    return read_labelled(English(), [tmp_path], **options)


def marks_of(doc):
    return {doc.text[mark.start : mark.end]: mark for mark in get_gold(doc).marks}


def test_each_kind_of_label_becomes_its_mark(tmp_path):
    marks = marks_of(*read(tmp_path, CALL, ""))
    assert {words: (m.kind, m.character, m.entity) for words, m in marks.items()} == {
        "we": ("GROUP", None, "*all"),
        "Yoakim": ("PERSON", "Joachim", "Joachim"),
        "We": ("GROUP", None, "?+Joachim"),
        "her": ("PERSON", None, "?clerk"),
        "you": ("GENERIC", None, None),
        "man": ("PERSON", "Joachim", "Joachim"),
        "You": ("PERSON", None, None),
        "them": (None, None, None),
        "he": (None, None, None),
        "yokim": ("PERSON", "Joachim", "Joachim"),
    }
    assert marks["we"].is_everybody and marks["we"].members == ("Ana", "Joachim", "Raj")
    assert not marks["We"].is_everybody and marks["We"].members == ("Joachim",)
    assert {words for words, mark in marks.items() if mark.is_name} == {"Yoakim", "yokim"}


@pytest.mark.parametrize(
    "words, expected",
    [("Joakim", True), ("walking", True), ("j0b", True), ("Dr. Berg", True), ("He", False)]
    + [("Minister", False), ("Mr. Chair", False), ("Your Honor", False), ("plumber", False)],
)
def test_a_name_is_told_from_a_description(words, expected):
    assert is_heard_name(words, ["Joachim", "Wakim"]) == expected


def test_words_that_are_no_mention_follow_the_text_through_a_docbin(tmp_path):
    write_docbin(read(tmp_path, CALL), tmp_path / "a.spacy")
    (doc,) = read_labelled(English(), [tmp_path / "a.spacy"], lower=True)
    gold = get_gold(doc)
    assert [doc.text[m.start : m.end] for m in gold.non_mentions] == ["us"]
    assert gold.source == "call"


def test_other_json_lines_in_a_folder_are_left_alone(tmp_path):
    (tmp_path / "answers.jsonl").write_text('{"speaker": "Ana", "text": "I"}')
    assert len(read(tmp_path, CALL)) == 1


@pytest.mark.parametrize(
    "change, message",
    [
        ({"end": 999}, "outside the text"),
        ({"turn": -1}, "outside the text"),
        ({"kind": "person"}, "the kind 'person'"),
        ({"who": "Ana"}, "not a list of names"),
        ({"kind": "PERSON", "who": ["Ana", "Raj"]}, "names a group"),
    ],
)
def test_a_bad_label_is_named_with_its_line(tmp_path, change, message):
    talk = json.loads(CALL)
    talk["labels"][0] |= change
    with pytest.raises(C2Error, match=f"line 2: .*{message}"):
        read(tmp_path, CALL, json.dumps(talk))


def test_offsets_without_text_are_explained(tmp_path):
    with pytest.raises(C2Error, match="fetch_talk.py"):
        read(tmp_path, '{"turn_count": 3, "labels": {}}')
