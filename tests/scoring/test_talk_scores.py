import importlib.util
import json
import sys
from dataclasses import replace

import pytest
from labelled_talk import talk_line
from spacy.lang.en import English

import spacy_c2
from spacy_c2 import annotations
from spacy_c2.annotations import Mention
from spacy_c2.annotations.gold import get_gold, set_gold
from spacy_c2.jobs.evaluation import compare_with_rules, score_table
from spacy_c2.scoring.scorer import score_examples
from spacy_c2.scoring.talk import score_talk_rules
from spacy_c2.training.convert import read_labelled
from spacy_c2.training.examples import make_example

CALL = talk_line(
    ("Ana", "Shall [we|GROUP *all] start? [Rudge|PERSON Raj], did [you|PERSON Raj] ask?"),
    ("Raj", "[I|PERSON Raj] did, [ya|GENERIC] see. [You|GENERIC] wait. [Our|GROUP Raj ?] turn."),
    ("Lee", "[Tom|PERSON Tom] says [he|PERSON Tom] likes [Java|NONE]. Ask [her|UNKNOWN]."),
)
ANSWERS = {
    "we": Mention(0, 0, "GROUP", is_everybody=True),
    "Rudge": Mention(0, 0, "PERSON", "Raj", 0.9),
    "you": Mention(0, 0, "PERSON", "Raj", 0.9),
    "I": Mention(0, 0, "PERSON", "Raj", 1.0),
    "You": Mention(0, 0, "PERSON", "Ana", 0.6),
    "Our": Mention(0, 0, "GROUP", members=(("Raj", 1.0), ("Lee", 0.7))),
    "he": Mention(0, 0, "PERSON", "Tom Hale", 0.8),
    "Java": Mention(0, 0, "PERSON", "Lee", 0.5),
    "her": Mention(0, 0, "PERSON", "Ana", 0.5),
}


@pytest.fixture
def answered(tmp_path):
    (tmp_path / "a.jsonl").write_text(CALL)
    (reference,) = read_labelled(English(), [tmp_path / "a.jsonl"])
    example = make_example(reference, given_mentions=True)
    doc = example.predicted
    mentions = [replace(ANSWERS[t.text], start=t.i, end=t.i + 1) for t in doc if t.text in ANSWERS]
    annotations.set_mentions(doc, mentions)
    return example


@pytest.fixture(scope="module")
def referee(data):
    spec = importlib.util.spec_from_file_location("talk_referee", data.parent / "talk_referee.py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_talk_scores_of_a_worked_example(answered):
    wanted = {
        "you_p": 1 / 2,
        "you_r": 1,
        "talk_third_f": 1,
        "called_p": 1 / 2,
        "we_p": 1 / 2,
        "we_r": 1,
        "talk": (3 * 2 / 3 + 1) / 4,
        "first": 1,
        "you_kind": 1 / 2,
        "generic_named": 1,
        "talk_ece": (0.1 + 0.6 + 0.2) / 3,
    }
    scores = score_examples([answered])
    assert {key: scores[key] for key in wanted} == pytest.approx(wanted)


def test_everybody_is_all_the_speakers_whatever_is_listed(answered):
    gold = get_gold(answered.reference)
    gold.marks[0] = replace(gold.marks[0], members=("Ana", "Gone"))
    set_gold(answered.reference, gold)
    scores = score_examples([answered])
    assert (scores["members_p"], scores["members_r"]) == (4 / 5, 1)


def test_a_mixed_dev_set_keeps_each_corpus_to_its_own_scores(answered, tmp_path):
    (tmp_path / "a.txt").write_text("Ana: Did {you|Ben} call?\nBen: I did.")
    other = make_example(*read_labelled(English(), [tmp_path / "a.txt"]), given_mentions=True)
    alone, both = score_examples([other]), score_examples([other, answered])
    assert "you_f" not in alone and alone.items() <= both.items()
    assert both["talk"] == score_examples([answered])["talk"]


def by_referee(referee, path, answer):
    rows = [
        (referee.task_of(talk, label), label, given, referee.judge(talk, label, given))
        for talk in map(json.loads, path.read_bytes().splitlines())
        for label, given in zip(talk["labels"], answer(talk), strict=True)
    ]
    return pytest.approx(referee.score(rows), abs=0.0501)


def in_percent(scores):
    return {key: 100 * value for key, value in scores.items() if key != "per_source"}


@pytest.mark.parametrize("name", ["dev", "ami-dev"])
def test_the_talk_rules_agree_with_the_referee(referee, data, name):
    path = data / "talk" / f"{name}.jsonl"
    ours = score_talk_rules(read_labelled(English(), [path]))
    assert in_percent(ours) == by_referee(referee, path, referee.answer_by_rules)


def test_a_model_s_talk_scores_agree_with_the_referee(referee, data, tmp_path):
    nlp, path = spacy_c2.load("fast"), tmp_path / "two.jsonl"
    path.write_bytes(b"\n".join((data / "talk/dev.jsonl").read_bytes().splitlines()[::13]))
    scores = compare_with_rules(nlp, read_labelled(nlp, [path]))
    wanted = by_referee(referee, path, lambda talk: referee.answer_by_pipeline(nlp, talk, 0, None))
    assert in_percent(scores["model"]) == wanted
    assert score_table(scores).splitlines()[1].startswith("talk")
