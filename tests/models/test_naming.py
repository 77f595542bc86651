import pytest
import spacy

import spacy_c2
from spacy_c2 import C2Error, C2Warning
from spacy_c2.models.naming.speakers import _new_members
from spacy_c2.people.cast import parse_cast
from spacy_c2.people.roster import Roster

CALL = """\
SPEAKER_00: Good morning, everyone. I'm Laura Vance, and I run the garden project. Priya, could you start us off?
SPEAKER_01: Sure. The seedlings arrived on Monday, and Gideon from the council dropped off the soil. He can't come today.
SPEAKER_00: Thanks, Priya. Gideon said that he would send the invoice too. Marcus, what about the fence?
SPEAKER_02: It's half done. I need another weekend and a dry one, and then we can paint it.
SPEAKER_00: Thank you, Marcus. Anything else?
SPEAKER_03: Only that the tap by the shed still leaks, and somebody should look at it soon.
"""  # noqa: E501
NAMES = {"SPEAKER_00": "Laura Vance", "SPEAKER_01": "Priya", "SPEAKER_02": "Marcus"}


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.fixture
def names(blank):
    def names(text, cast=None):
        doc = spacy_c2.make_doc(blank, [turn(line) for line in text.splitlines()])
        doc._.cast = cast
        return {e["aliases"][-1]: e.get("id", e["name"]) for e in spacy_c2.find_cast(doc)}

    return names


def turn(line):
    label, _, words = line.partition(": ")
    return spacy_c2.Turn((label,), words)


def test_speakers_are_named_and_the_absent_are_not(blank):
    found = spacy_c2.find_cast(blank(CALL))
    assert {entry["aliases"][0]: entry["name"] for entry in found} == NAMES
    assert all(set(e) == {"name", "aliases", "score"} and 0.5 <= e["score"] <= 1 for e in found)
    assert [member.id for member in parse_cast(found)] == list(NAMES.values())


def test_a_name_that_no_lexicon_has(names):
    assert names(CALL.replace("Priya", "Oluwakemisola"))["SPEAKER_01"] == "Oluwakemisola"


def test_text_without_capitals_or_punctuation(names):
    text = (
        "SPEAKER_00: hi everyone im dana and i look after the accounts here\n"
        "SPEAKER_01: hello my name is victor and i joined the team last week"
    )
    assert names(text) == {"SPEAKER_00": "Dana", "SPEAKER_01": "Victor"}


@pytest.mark.parametrize("text", ["", "Nobody speaks here, said Tom.", "SPEAKER_00: Hello there."])
def test_nothing_to_go_on(blank, text):
    assert spacy_c2.find_cast(blank(text)) == []


def test_text_is_not_a_doc():
    with pytest.raises(C2Error, match="needs a Doc"):
        spacy_c2.find_cast(CALL)


def test_a_role_is_named_and_a_name_is_kept(names):
    text = CALL.replace("SPEAKER_00", "Host").replace("SPEAKER_02", "Mark Judge")
    assert names(text) == {"Host": "Laura Vance", "SPEAKER_01": "Priya"}


def test_a_labelled_speaker_s_name_goes_to_nobody_else(names):
    assert "SPEAKER_01" not in names(CALL.replace("SPEAKER_03", "Priya Nair | Acme"))


def test_the_user_s_cast_wins(names):
    cast = [{"name": "Joan", "aliases": ["SPEAKER_01"]}]
    assert names(CALL, cast) == NAMES | {"SPEAKER_01": "Joan"}


def test_labels_are_matched_to_attendees_however_they_are_spelt(names):
    cast = ["Markus Oyelaran", {"name": "Preeya Nair", "id": "pn"}, "Laura Vance", "Gideon Roth"]
    assert names(CALL, cast) == NAMES | {"SPEAKER_01": "pn", "SPEAKER_02": "Markus Oyelaran"}


def test_the_last_attendee_is_the_last_speaker(names):
    assert names(CALL, [*NAMES.values(), "Wen Zhao"])["SPEAKER_03"] == "Wen Zhao"
    assert "SPEAKER_03" not in names(CALL, [*NAMES.values(), "Wen Zhao", "Ida Berg"])


def test_a_surname_tells_attendees_apart(names):
    found = names(CALL, ["Laura Chen", "Laura Vance", "Marcus Bell", "Marcus Webb"])
    assert found == {"SPEAKER_00": "Laura Vance", "SPEAKER_01": "Priya"}


@pytest.mark.parametrize(
    "first, second",
    [
        ("Hi, I'm Sam.", "Hi, I'm Sam too."),
        ("Hello, my name is Sam Lee.", "Funny, I'm Sam too. Sam Okafor."),
        ("I'm Sam and I work on billing.", "My name is also Sam, and I run the help desk."),
    ],
)
def test_two_who_introduce_themselves_by_one_name_both_get_it(names, first, second):
    found = names(f"SPEAKER_00: {first}\nSPEAKER_01: {second}\nSPEAKER_00: Nice to meet you.")
    assert [name.split()[0] for name in set(found.values())] == ["Sam", "Sam"]


def test_a_name_that_only_may_be_another_s_is_given_once(names):
    text = (
        "SPEAKER_00: Sam, can you go first?\nSPEAKER_01: Sure, I fixed the build.\n"
        "SPEAKER_02: I can look too.\nSPEAKER_00: Thanks, Sam."
    )
    assert names(text) == {"SPEAKER_01": "Sam"}


def test_namesakes_get_an_id_each():
    members = _new_members(
        {0: "Sam", 1: "Ida", 2: "Sam"}, parse_cast([{"name": "X", "id": "Sam 1"}])
    )
    assert [member.id for member in members.values()] == ["Sam 2", "Ida", "Sam 3"]


def test_a_cast_may_hold_namesakes_with_ids():
    cast = parse_cast([{"name": "Sam", "id": f"Sam {n}", "aliases": [f"S{n}"]} for n in (1, 2)])
    with pytest.warns(C2Warning, match="'Sam 1' or 'Sam 2'"):
        roster = Roster(cast, ["Sam"])
    assert roster.characters[roster.speaker("Sam")].id == "Sam"


def test_the_setting_makes_names_the_ids():
    nlp = spacy.blank("en")
    nlp.add_pipe("c2_coref_linker", config={"model": {"name": "fast"}, "name_speakers": True})
    doc = nlp.make_doc(CALL)
    doc._.cast = cast = [{"name": "Joan", "aliases": ["SPEAKER_02"]}]
    first_person = [m._.character for m in nlp(doc).spans["mentions"] if m.text == "I"]
    assert first_person == ["Laura Vance", "Laura Vance", "Joan"]
    assert doc.spans["turns"][-1]._.speaker == "SPEAKER_03"
    assert doc._.cast == cast
