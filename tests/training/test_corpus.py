import json
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from spacy.lang.en import English

from spacy_c2 import C2Error
from spacy_c2.training import renaming as people
from spacy_c2.training import variations
from spacy_c2.training.convert import read_labelled
from spacy_c2.training.examples import create_varied_corpus
from spacy_c2.training.free_labels import with_pronouns
from spacy_c2.training.scenes import doc_to_scene

ASSETS = Path(__file__).parents[2] / "assets"


@pytest.fixture
def scene_of(tmp_path):
    def scene_of(text, name="talk.txt", **options):
        (tmp_path / name).write_text(text, encoding="utf8")
        return doc_to_scene(read_labelled(English(), [tmp_path / name], **options)[0])

    return scene_of


def labels(scene):
    return [
        (line.text[m.start : m.end], m.character or m.members or m.kind)
        for line in scene.lines
        for m in line.marks
    ]


def test_markup(scene_of):
    scene = scene_of(
        "# cast: Ana, Tom Hale\nAna: I met {Tom|Tom Hale} and a {vet|?v}. {We|Ana+Tom Hale} left.\n"
        "Raj: {You|*} never know, you know."
    )
    assert scene.cast == ("Ana", "Tom Hale")
    assert labels(scene) == [
        ("I", "Ana"),
        ("Tom", "Tom Hale"),
        ("vet", "PERSON"),
        ("We", ("Ana", "Tom Hale")),
        ("You", "GENERIC"),
        ("you", None),
    ]


def test_markup_for_everybody_and_for_no_mention(scene_of):
    scene = scene_of("Raj: {We|*all} did phase {I|-}.\nAna: Yes.\nAll: Yes.\nLee: {Lee|-} shore.")
    (mark,) = (mark for line in scene.lines for mark in line.marks)
    assert (mark.kind, mark.is_everybody, mark.members) == ("GROUP", True, ("Ana", "Lee", "Raj"))
    assert scene.lines[0].text == "We did phase I."


def test_a_stray_brace_is_refused_with_its_line(scene_of):
    with pytest.raises(C2Error, match="line 2"):
        scene_of("Ana: Hi.\nRaj: {he|Tom left.")


def test_the_assets_convert():
    assert (
        len(read_labelled(English(), [ASSETS / "conversations", ASSETS / "train", ASSETS / "dev"]))
        > 600
    )


def test_emory_seasons_and_lost_members(scene_of):
    def episode(name, speaker):
        utterance = {
            "speakers": [speaker],
            "transcript": "I'm sure we won.",
            "tokens": [["I", "'m", "sure", "we", "won", "."]],
            "character_entities": [[[0, 1, speaker], [3, 4, speaker, "#UNKNOWN#"]]],
        }
        return {"episode_id": name, "scenes": [{"utterances": [utterance]}]}

    text = json.dumps({"episodes": [episode("s01_e01", "Ana"), episode("s02_e01", "Raj")]})
    scene = scene_of(text, "show.json", seasons=[2])
    assert labels(scene) == [("I", "Raj"), ("we", ("Raj",))]
    assert not scene.lines[0].marks[1].all_members
    with pytest.raises(C2Error, match="schema"):
        scene_of("{}", "other.json")


def test_gum_speakers_and_names(scene_of):
    rows = [
        "# speaker = AnaSilva",
        "1 I I PRON _ _ 2 nsubj _ Entity=(1-person-new)",
        "2 met meet VERB _ _ 0 root _ _",
        "3 Tom Tom PROPN _ _ 2 obj _ Entity=(2-person-new",
        "4 Hale Hale PROPN _ _ 3 flat _ Entity=2)",
        "",
        "# speaker = Raj",
        "1 Him he PRON _ _ 0 root _ Entity=(2-person-giv)|SpaceAfter=No",
        "2 ? ? PUNCT _ _ 1 punct _ _",
    ]
    text = "\n".join(row if row.startswith("#") else row.replace(" ", "\t") for row in rows)
    scene = scene_of(text, "talk.conllu")
    assert [line.text for line in scene.lines] == ["I met Tom Hale", "Him?"]
    assert labels(scene) == [("I", "Ana Silva"), ("Tom Hale", "Tom Hale"), ("Him", "Tom Hale")]


def test_litbank(scene_of, tmp_path):
    (tmp_path / "book.txt").write_text("Miss Roy came , and she sat .\n")
    rows = [
        "MENTION T1 0 0 0 1 x PER PROP",
        "MENTION T2 0 5 0 5 x PER PRON",
        "COREF T1 a",
        "COREF T2 a",
    ]
    scene = scene_of("\n".join(rows).replace(" ", "\t"), "book.ann")
    assert labels(scene) == [("Miss Roy", "Miss Roy"), ("she", "Miss Roy")]


def test_variations_keep_the_labels_on_their_words(scene_of):
    scene = scene_of('Ana: "Well, {Tom}--{he|Tom} left!"\nTom: I did, {Ana}.')
    lower = variations.as_recognised(scene)
    assert [line.text for line in lower.lines] == ["well tom he left", "i did ana"]
    assert labels(lower) == [("tom", "Tom"), ("he", "Tom"), ("i", "Tom"), ("ana", "Ana")]
    other = people.renamed(scene, Random(0))
    (ana,), (tom,) = (line.speakers for line in other.lines)
    assert {ana, tom}.isdisjoint({"Ana", "Tom"}) and tom in people.name_pools()[-1]
    assert labels(other) == [(tom, tom), ("he", tom), ("I", tom), (ana, ana)]


def test_capitals_keep_the_labels_on_their_words(scene_of):
    scene = people.with_capital_labels(scene_of("Ana: Straße, {you|Tom} said.\nTom: I did."))
    loud = variations.in_capitals(scene)
    assert [line.speakers for line in loud.lines] == [("ANA",), ("TOM",)]
    assert labels(loud) == [("YOU", "TOM"), ("I", "TOM")]


@pytest.mark.parametrize(
    "said, wanted",
    [
        ("{Tom} was late, so I spoke to {Tom} today.", "He was late, so I spoke to him today."),
        ("I think {Tom} said no.", "I think he said no."),
        ("{Tom}, come here.", None),
        ("{Tom} did you see it?", None),
        ("I went with {Tom} and Bea.", None),
        ("I looked at {Tom}'s car.", None),
    ],
)
def test_a_repeated_name_becomes_a_pronoun_only_where_its_case_is_plain(scene_of, said, wanted):
    scene = scene_of(f"Ana: I spoke to {{Tom}}. {{He|Tom}} rang.\nRaj: {said}")
    varied = with_pronouns(scene)
    assert varied.lines[0] == scene.lines[0]
    assert varied.lines[1].text == (wanted or scene.lines[1].text)
    assert [who for _, who in labels(varied)] == [who for _, who in labels(scene)]
    assert all(m.is_name for m in varied.lines[1].marks if m.entity == "Tom") == (not wanted)


def test_joined_scenes_share_only_people_with_a_name(scene_of):
    scene = scene_of("Ana: {Tom} saw a {nurse|?nurse}. {She|?nurse} waved.")
    first, second = ([m.entity for m in x.marks] for x in variations.joined([scene] * 2).lines)
    assert first[0] == second[0] and first[1] == first[2] != second[1] == second[2]


def test_the_varied_stream_joins_scenes_that_fit(tiny_corpus):
    def turn_counts(**settings):
        stream = create_varied_corpus(tiny_corpus, 0, **settings)(English())
        return {len(eg.reference.spans["turns"]) for eg in islice(stream, 10)}

    assert turn_counts(join=1.0) == {4}
    assert turn_counts(join=0.0) == {2}
    assert max(turn_counts(join=1.0, max_words=11)) == 2


def test_splitting_loses_nothing(scene_of):
    scene = scene_of("Ana: " + "I told {Tom} that {he|Tom} was late. " * 60)
    pieces = variations.split(scene, 100, Random(0))
    assert len(pieces) > 3
    assert [label for piece in pieces for label in labels(piece)] == labels(scene)


def test_the_varied_stream_follows_its_seed(tiny_corpus):
    def texts(seed):
        return [eg.text for eg in islice(create_varied_corpus(tiny_corpus, seed)(English()), 30)]

    assert texts(0) == texts(0) != texts(1)
    assert len(set(texts(0))) > 5


def test_renaming_keeps_a_cast_of_entries(scene_of):
    scene = scene_of("Ana: {He|Tom Hale} left.", cast=[{"name": "Tom Hale"}])
    other = people.renamed(scene, Random(0))
    assert other.cast == (labels(other)[0][1],) != ("Tom Hale",)
