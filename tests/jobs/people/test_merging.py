"""Who is one person across recordings, and what counts for them."""

import gc
import random
import weakref

import pytest
from marked_calls import directory, recordings, speaking

from spacy_c2.errors import C2Error, C2Warning
from spacy_c2.jobs.people.directory import Directory
from spacy_c2.jobs.people.passages import find_passages
from spacy_c2.jobs.people.vocatives import is_vocative


def by_id(*calls, **options):
    return {person.id: person for person in directory(*calls, **options).people}


def doubts(people):
    return {
        id: sorted(o.id for o in person.doubts) for id, person in people.items() if person.doubts
    }


@pytest.mark.parametrize(
    "id, labels",
    [
        ("Ines Rocha", ["Ines Rocha | Acme", "ines", "Ines Rocha (she/her)", "INES ROCHA"]),
        ("Inês Rocha", ["Ines Rocha - Acme", "Inês Rocha (Globex)", "Ines’s iPhone"]),
        ("Robert Hale", ["Rob Hale", "Robert Hale", "Robert H.", "rhale", "Dr. Hale"]),
        ("Ines Rocha", ["Ines (Acme)", "Ines Rocha | Acme", "Ines (guest)"]),
        ("李明", ["李明", "李明 (Acme)"]),
    ],
)
def test_spellings_of_one_person_are_merged(id, labels):
    (person,) = directory(*map(speaking, labels)).people
    assert (person.id, len(person.sources), person.words) == (id, len(labels), 2 * len(labels))
    assert {id, *person.aliases} >= set(labels)


@pytest.mark.parametrize(
    "one, other",
    [
        ("Maria Costa", "Mario Costa"),
        ("Ian Hale", "John Hale"),
        ("Mrs. Hale", "Tom Hale"),
        ("Tom Hale", "Tom Hale Jr"),
        ("Kit (Acme)", "Kit (Globex)"),
        ("Kit | Acme", "Kit Hale"),
        ("Kit (he/him)", "Kit (she/her)"),
        ("Thomas", "Kit Thomas"),
        ("Mike", "Michael Hale"),
    ],
)
def test_a_doubtful_merge_is_listed_and_not_made(one, other):
    first, second = directory(speaking(one), speaking(other)).people
    assert second in first.doubts or first in second.doubts


def test_labels_that_speak_together_stay_apart_unless_the_full_name_is_the_same():
    assert doubts(by_id(speaking("Kit", "Kit Hale"))) == {"Kit": ["Kit Hale"]}
    assert len(by_id(speaking("Kit Hale (Acme)", "Kit Hale (Globex)"))) == 2
    assert list(by_id(speaking("Kit Hale (Acme)", "Kit Hale (iPhone)"))) == ["Kit Hale"]


def test_two_namesakes_stay_two_and_their_first_name_is_neithers():
    people = by_id(
        "Omar Reyes (Acme): Hello.\nAna: Thanks, {Omar|Omar Reyes (Acme)}.",
        speaking("Omar Lind"),
        "Ana: I asked {Omar|Omar}.",
        speaking("Omar | Acme"),
    )
    assert doubts(people) == {"Omar": ["Omar Lind", "Omar Reyes"]}
    assert people["Omar Reyes"].sources == ["0.txt", "3.txt"]
    assert people["Omar Reyes"].addressed == people["Omar"].talked_about == 1
    assert "Omar" not in people["Omar Reyes"].aliases


def test_a_name_with_no_rival_is_one_person_wherever_it_is_said():
    people = by_id(
        "Ana: I saw {Priya|Priya}, and {she|Priya} waved at {Tom|Tom}.",
        "Priya Nair: I am back.\nAna: Hello, {Preeya|Priya Nair}. {Tom Hale|Tom Hale} left.",
    )
    assert {id: (p.aliases, p.talked_about) for id, p in people.items() if id != "Ana"} == {
        "Priya Nair": (["Priya", "Preeya"], 2),
        "Tom Hale": (["Tom"], 2),
    }


def test_a_misheard_surname_is_no_rival():
    people = by_id(speaking("Priya Nair"), "Ana: {Priya Nayar|Priya Nayar}.", "Ana: {Priya|Priya}.")
    assert people["Priya Nair"].sources == ["0.txt", "2.txt"]
    assert doubts(people) == {"Priya Nayar": ["Priya Nair"]}


def heard(label, said):
    return f"{label}: Hello.\nAna: Thanks, {{{said}|{label}}}."


@pytest.mark.parametrize("label, said", [("Terence", "Terrence"), ("Anushka Rao", "Anu")])
def test_a_name_that_stands_for_a_speaker_in_two_recordings_is_theirs_in_others(label, said):
    calls = [f"Ana: I saw {{{said}|{said}}}.", heard(label, said)]
    assert doubts(by_id(*calls)) == {said: [label]}
    people = by_id(*calls, heard(label, said))
    assert said not in people and people[label].talked_about == 1


def test_such_a_name_stays_doubtful_if_it_may_be_another_speakers():
    calls = ["Ana: I saw {Matt|Matt}.", speaking("Matthew Roe"), *[heard("Matteo", "Matt")] * 2]
    assert doubts(by_id(*calls)) == {"Matt": ["Matteo", "Matthew Roe"]}


def test_a_misheard_name_that_is_nearer_to_somebody_elses_is_no_alias():
    assert by_id(heard("Justin", "Destin"))["Justin"].aliases == ["Destin"]
    assert by_id(heard("Justin", "Destin"), speaking("Dustin"))["Justin"].aliases == []


PRODUCT = "Ana: I asked {Zorla|Zorla}. We run Zorla, test Zorla and ship Zorla."


def test_a_name_that_linking_mostly_passes_over_is_a_thing():
    found = directory(PRODUCT, "Ana: Ask {Will|Will}. Will it? Will we? Will they?")
    assert [person.id for person in found.everybody] == ["Ana", "Will"]
    assert found.things == [found.find("zorla")]


def test_speaking_the_cast_or_he_and_she_make_it_a_person():
    assert "Zorla" in by_id(PRODUCT, speaking("Zorla"))
    assert "Zorla" in by_id(PRODUCT, cast=["Zorla"])
    assert "Zorla" in by_id(PRODUCT + " {She|Zorla} knows {her|Zorla} job.")


def test_a_slip_of_the_recogniser_becomes_no_alias():
    people = by_id(
        speaking("Nico", "Ana"),
        "Nico: Hi.\nKim: {Nicole|Nico}, {Ana Nico|Ana Nico}.",
        "Nico: Hi.\nKim: {Zed Nico|Nico}.",
    )
    assert people["Nico"].aliases == people["Ana"].aliases == []


@pytest.mark.parametrize("label", ["SPEAKER_00", "Speaker 1", "B", "Guest", "Caller 2", "iPhone"])
def test_a_label_without_a_name_holds_for_one_recording(label):
    people = by_id(speaking(label, "Unknown Speaker"), speaking(label))
    assert list(people) == [f"0.txt::{label}", f"1.txt::{label}"]


def test_the_cast_settles_ids_and_doubts():
    cast = [{"name": "Omar Reyes", "id": "u7", "aliases": ["Omar"]}, "Omar Lind", "Absent Person"]
    people = by_id(speaking("omar", "Omar Lind"), speaking("Omar Reyes | Acme"), cast=cast)
    assert {id: p.sources for id, p in people.items()} == {
        "u7": ["0.txt", "1.txt"],
        "Omar Lind": ["0.txt"],
    }


def test_ids_depend_on_neither_the_order_nor_the_number_of_recordings():
    labels = "kit,Kit Hale,KIT HALE,Kit Roe | Acme,Kit (Acme),Kit (Globex),khale,Al,al (he/him)"
    calls, chance = [speaking(label) for label in labels.split(",")], random.Random(0)
    expected = {id: person.aliases for id, person in by_id(*calls).items()}
    for _ in range(20):
        calls.append(chance.choice(calls))
        chance.shuffle(calls)
        assert {id: person.aliases for id, person in by_id(*calls).items()} == expected


def test_being_addressed_and_being_talked_about_are_counted_apart():
    people = by_id(
        "Ana: {Ben|Ben}, did {you|Ben} ring? {We|Ben} should. {I|Ana} am {Ana|Ana}.\n"
        "Ben: {I|Ben} did - twice.\n"
        "Kim: {Ben|Ben} says {he|Ben} did, and {he|Ben|0.3} said {I|Ben} will.\n"
        "Ana & Kim: Good."
    )
    counts = {id: (p.words, p.addressed, p.talked_about) for id, p in people.items()}
    assert counts == {"Ana": (10, 0, 0), "Ben": (3, 2, 2), "Kim": (10, 0, 0)}
    assert people["Ben"].heard_from == {"to": {people["Ana"]: 2}, "about": {people["Kim"]: 2}}


CALLS = """Thanks, Ben.|Thanks Ben|Ben?|Okay Ben do you have it|Over to you, Ben.|Is it done, Ben?
Yes, Ben, that is right.|Ben and Kim, could you stay?|Thank you, Dr. Ben.|Ben, is it done?
Thanks for the note on Slack, Ben.|Thanks for that, Ben and Kim.|Okay, Ben and then Kim?"""
TALK = """Thanks to Ben.|I met Ben.|Ben is late.|Ben's plan|Ask Kim, Ben, and Tom.
Ben, Kim and Tom left.
My boss, Ben, said no.|And Ben, who left, agreed.|Ben and Kim agreed.|Thanks, Ben will do it."""


@pytest.mark.parametrize("texts, expected", [(CALLS, True), (TALK, False)])
def test_a_name_calls_or_tells(texts, expected):
    for text in texts.replace("\n", "|").split("|"):
        start = text.index("Ben")
        assert is_vocative(text, start, start + 3, is_present=True) == expected, text


def test_passages_are_the_sentences_round_the_mentions():
    filler = "and so on " * 40
    calls = recordings(
        "Ana: No. I saw Dr. {Tom|Tom}. {He|Tom} waved. It rained. Ask {him|Tom}!\n"
        f"Ben: {filler}{{he|Tom}} {filler}"
    )
    first, second, cut = find_passages(Directory(calls), calls)
    assert (first.text, second.text) == ("I saw Dr. Tom. He waved.", "Ask him!")
    assert [text for text, is_mention in first.pieces if is_mention] == ["Tom", "He"]
    assert cut.text[0] == cut.text[-1] == "…" and len(cut.text) < 330
    assert cut.pieces[1] == ("he", True) and cut.speaker == "Ben"


def test_a_passage_gives_a_label_without_its_recording():
    calls = recordings("SPEAKER_00: I saw {Tom|Tom}.")
    (passage,) = find_passages(Directory(calls), calls)
    assert (passage.speaker, passage.label) == ("0.txt::SPEAKER_00", "SPEAKER_00")


def test_a_person_is_found_by_any_name_that_is_theirs_alone():
    found = directory(speaking("Omar Reyes | Acme", "Omar Lind", "Kit Hale", "Kit", "SPEAKER_00"))
    assert {found.find(name).id for name in ("reyes", "omar reyes | acme")} == {"Omar Reyes"}
    assert found.find("speaker_00").id == "0.txt::SPEAKER_00"
    with pytest.raises(C2Error, match="could be 'Omar Lind' or 'Omar Reyes'"):
        found.find("Omar")
    with pytest.raises(C2Error, match="Try 'Omar Lind'"):
        found.find("Omar Lynd")
    with pytest.warns(C2Warning, match="may be 'Kit Hale'"):
        found.find("Kit")


def test_no_recording_is_kept():
    alive = []

    class Stream:
        def __iter__(self):
            for _ in range(5):
                (recording,) = recordings("Ana: I saw {Tom|Tom}.")
                alive.append(weakref.ref(recording.lines[0].turn))
                yield recording

    found = Directory(Stream())
    gc.collect()
    assert found.find("Tom").talked_about == 5
    assert not any(reference() for reference in alive)
