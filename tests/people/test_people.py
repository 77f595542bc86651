"""Turns, casts and names."""

import pytest

from spacy_c2 import C2Error, C2Warning
from spacy_c2.people.cast import parse_cast
from spacy_c2.people.lexicon import bare_word
from spacy_c2.people.names import Fit, fit, parse_name
from spacy_c2.people.roster import Roster
from spacy_c2.turns import find_turns


@pytest.mark.parametrize(
    "text, turns",
    [
        ("Ana: Hi\nthere\nRaj:Yes", [(("Ana",), "Hi\nthere"), (("Raj",), "Yes")]),
        ("Ana, Bo and Raj: Hi", [(("Ana", "Bo", "Raj"), "Hi")]),
        ("**Ana:** Hi\r\n**Dr. Roy**: No", [(("Ana",), "Hi"), (("Dr. Roy",), "No")]),
        ("ana: hi\nSPEAKER_00: so", [(("ana",), "hi"), (("SPEAKER_00",), "so")]),
        (
            "Ana: Go.\nOne thing: no.\nAt 10:30 we go",
            [(("Ana",), "Go.\nOne thing: no.\nAt 10:30 we go")],
        ),
        ("He said: no.\nhttps://a.org", [((), "He said: no.\nhttps://a.org")]),
        ("Minutes\nAna:\nRaj: Hi", [((), "Minutes"), (("Ana",), ""), (("Raj",), "Hi")]),
        ("You: hi\nme: a\nme: b", [(("You",), "hi"), (("me",), "a"), (("me",), "b")]),
        ("Ana: a\nanyway: b\nAna (sadly): c", [(("Ana",), "a\nanyway: b"), (("Ana",), "c")]),
        (" \n", []),
    ],
)
def test_find_turns(text, turns):
    assert [(turn.speakers, text[turn.start : turn.end]) for turn in find_turns(text)] == turns


@pytest.mark.parametrize(
    "word, bare", [("I-I've", "i"), ("He’s", "he"), ("you--", "you"), ("d'you", "you")]
)
def test_bare_word(word, bare):
    assert bare_word(word) == bare


@pytest.mark.parametrize(
    "said, name, wanted",
    [
        ("ZOË's", "Zoe", Fit.SAME),
        ("Tom", "Tom Hale", Fit.PART),
        ("Mrs. Hale", "Tom Hale", Fit.SURNAME),
        ("Mrs. Hale", "Mr. Hale", Fit.NONE),
        ("Tom Roy", "Tom Hale", Fit.NONE),
        ("Bobby", "Robert Hale", Fit.SHORT),
        ("Sammy", "Samantha", Fit.SHORT),
        ("Mark", "Maria", Fit.NONE),
    ],
)
def test_fit(said, name, wanted):
    assert fit(parse_name(said), parse_name(name)) == wanted


def test_names_in_the_text_merge_into_the_fullest():
    roster = Roster([], ["Ana", "ANA"])
    roster.add_names(["Tom", "Tom Hale's", "Ana", "Nurse Ilka", "Ilka", "Nurse Petra"])
    assert [c.id for c in roster.characters] == ["Ana", "Tom Hale", "Nurse Ilka", "Nurse Petra"]


def test_a_label_that_two_members_fit_is_reported():
    with pytest.warns(C2Warning, match="could be"):
        roster = Roster(parse_cast(["Ana Silva", "Ana Roy"]), ["Ana"])
    assert roster.characters[roster.speaker("Ana")].id == "Ana"


def test_a_member_with_a_label_does_not_take_a_second_speaker():
    roster = Roster(parse_cast(["Ana Silva"]), ["Ana", "Ana Silva"])
    assert roster.speaker("Ana") != roster.speaker("Ana Silva")


@pytest.mark.parametrize(
    "cast, message",
    [
        (
            [{"name": "Ana", "aliases": ["Boss"]}, {"name": "Raj", "aliases": ["boss"]}],
            "both called",
        ),
        ([{"name": "Ana", "alias": ["A"]}], "unknown field"),
        ([{"name": "Ana", "id": 1}, {"name": "Raj", "id": 1}], "twice"),
        ([""], "no name"),
        ([f"Person {n}" for n in range(10_001)], "limit"),
    ],
)
def test_bad_casts(cast, message):
    with pytest.raises(C2Error, match=message):
        parse_cast(cast)


def test_a_first_name_in_the_cast_takes_the_one_full_label():
    roster = Roster(parse_cast(["Ana"]), ["Ana Silva", "Raj"])
    assert roster.characters[roster.speaker("Ana Silva")].id == "Ana"


def test_two_labels_never_share_a_member_by_guesswork():
    with pytest.warns(C2Warning, match="not certain"):
        roster = Roster(parse_cast(["Tom Hale"]), ["Tom", "Dr. Hale"])
    assert roster.speaker("Tom") != roster.speaker("Dr. Hale")


def test_a_numbered_label_that_meets_an_id_is_reported():
    with pytest.warns(C2Warning, match="has that id"):
        Roster(parse_cast([{"name": "Ana", "id": 1}]), ["0", "1"])


def test_a_crowd_of_like_names_gives_few_fits():
    roster = Roster([], [f"Student {n}" for n in range(2000)])
    assert roster.fits(parse_name("Student 7")) == {7: Fit.SAME}
    assert roster.fits(parse_name("Student")) == {}
