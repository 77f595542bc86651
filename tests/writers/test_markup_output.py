"""Markup that is written, read back as `convert` reads it."""

import pytest
from awkward_docs import LABELS, awkward_doc
from hypothesis import given, settings
from hypothesis import strategies as st
from linked_docs import from_turns, linked

from spacy_c2 import C2Error, C2Warning, Turn
from spacy_c2.docs import get_turns, turn_labels
from spacy_c2.training.corpora.markup import read_markup
from spacy_c2.writers import write_file
from spacy_c2.writers.markup import HEADER

pytestmark = pytest.mark.filterwarnings("error::spacy_c2.errors.C2Warning")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("markup") / "talk.txt"


def read_back(path, *docs):
    write_file([("a\nb", doc) for doc in docs], "markup", path)
    scenes = list(read_markup(path))
    for scene, doc in zip(scenes, docs, strict=True):
        turns = [(turn_labels(turn), turn.text) for turn in get_turns(doc)]
        assert [(line.speakers, line.text) for line in scene.lines] == turns
    return scenes


def read(path, text, *cast):
    path.write_text(text, encoding="utf8")
    return list(read_markup(path, cast))


def marks(scene):
    return [(x.text[m.start : m.end], m.kind, m.entity) for x in scene.lines for m in x.marks]


def test_every_answer_survives(path):
    talk = "Ana: {I|Ana} saw {Tom|Tom}. {We|*all} and {we|Ana+} do phase I.\n"
    talk += "Bo: {You|GENERIC} ask {her|1} or {him|UNKNOWN}, {she|1} says."
    assert marks(read_back(path, linked(talk), linked(talk))[1]) == [
        ("I", "PERSON", "Ana"),
        ("Tom", "PERSON", "Tom"),
        ("We", "GROUP", "Ana+Bo"),
        ("we", "GROUP", "+Ana"),
        ("You", "GENERIC", None),
        ("her", "PERSON", "?3"),
        ("him", "UNKNOWN", None),
        ("she", "PERSON", "?3"),
    ]


def test_any_label_and_any_text_survive(path):
    (scene,) = read_back(path, awkward_doc())
    assert [mark.character for line in scene.lines for mark in line.marks] == LABELS
    assert scene.cast == ("Roe, Ben", "Li + Wu")
    assert "Akash | ECH: {P0|Akash | ECH} and" in path.read_text(encoding="utf8")


signs = st.sampled_from([*"{}|%:+&?*#-, \n\r\t\xa0\x85", "41", "I", " & ", "---"])
texts = st.lists(signs | st.characters(codec="utf-8"), min_size=1, max_size=8).map("".join)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(texts.map(str.strip).filter(bool), texts)
def test_random_labels_and_text_survive(path, label, text):
    turns = [Turn((label,), f"{text} Zed {text}"), Turn(("Bo", label), f"{text} no")]
    (scene,) = read_back(path, from_turns(turns, {"Zed": label}))
    assert marks(scene) == [("Zed", "PERSON", label)]


def test_a_file_without_the_header_has_no_escapes_and_a_loose_layout(path):
    (scene,) = read(path, "**Al | X:** 5%41 {you|Al | X}\nsee this: it\n  Bo: Yes.")
    assert [line.text for line in scene.lines] == ["5%41 you\nsee this: it", "Yes."]
    assert marks(scene) == [("you", "PERSON", "Al | X")]
    with pytest.raises(C2Error, match="line 1"):
        read(path, "Ana: {he|Tom|0.4} left.")


def test_below_the_header_a_line_needs_a_speaker(path):
    with pytest.raises(C2Error, match="line 3: no speaker"):
        read(path, f"{HEADER}\nAna: Hi.\nDid {{you|Ana}} say: no?")


@pytest.mark.parametrize(
    "text, warning",
    [
        ("# Monday\nAna: Did you call Tom?", "line 2: this conversation has no marks"),
        ("Raj: Hi.\nAna: Did {you|Rajj}?", "line 2: 'Rajj' .* Did you mean 'Raj'"),
        ("Raj: Hi.\nAna: {Raj|Rajj} and {we|Ana+Rajj}", "line 2: 'Rajj' .* Did you mean 'Raj'"),
        ("Ana: {Tom|Tom Hale}?\n\nBo: {He|Tom Hail} left.", "line 3: 'Tom Hail'"),
    ],
)
def test_likely_mistakes_get_a_warning_with_the_line(path, text, warning):
    with pytest.warns(C2Warning, match=warning) as caught:
        read(path, text)
    assert len(caught) == 1


def test_names_from_a_cast_or_from_the_talk_get_no_warning(path):
    assert read(path, "# cast: Bea\nAna: {She|Bea}, {he|Al}, {Tom|Tom Hale}, {he|Tom Hale}.", "Al")
