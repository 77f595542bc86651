"""Adds verdicts up. docs/evaluation.md defines each key."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from ...annotations.gold import check_same_text
from ...annotations.keys import CLUSTER_PREFIX, GENERIC, GROUP, MENTIONS, PERSON
from ..metrics import calibration_error, flattened, prf
from .answers import answers_by_rule, answers_in
from .labels import Answer, Label, Talk, read_reference
from .verdicts import Judge, Verdict

_TASKS = ("you", "third", "called", "we")


class _Row(NamedTuple):
    label: Label
    answer: Answer
    verdict: Verdict


def score_talk(
    examples: Iterable[Example], key: str = MENTIONS, prefix: str = CLUSTER_PREFIX
) -> dict[str, Any]:
    """Fractions, for Docs in which a pipeline found the mentions itself."""
    answered = []
    for example in examples:
        check_same_text(example.predicted, example.reference)
        talk = read_reference(example.reference, key, prefix)
        answered.append((talk, answers_in(example.predicted, talk, key, prefix)))
    return _with_sources(answered)


def score_talk_rules(references: Iterable[Doc]) -> dict[str, Any]:
    talks = (read_reference(doc, MENTIONS, CLUSTER_PREFIX) for doc in references)
    return _with_sources([(talk, answers_by_rule(talk)) for talk in talks])


def _with_sources(answered: list[tuple[Talk, list[Answer]]]) -> dict[str, Any]:
    by_source = defaultdict(list)
    for talk, answers in answered:
        judge = Judge(talk)
        for label, answer in zip(talk.labels, answers, strict=True):
            by_source[talk.source or "other"].append(
                _Row(label, answer, judge.verdict(label, answer))
            )
    scores: dict[str, Any] = _scores([row for rows in by_source.values() for row in rows])
    if len(by_source) > 1:
        scores["per_source"] = {name: _scores(by_source[name]) for name in sorted(by_source)}
    return scores


def _scores(rows: list[_Row]) -> dict[str, float]:
    """A score with nothing to count is left out."""
    by_task = defaultdict(list)
    for row in rows:
        by_task[row.label.task].append(row)
    tasks = {
        task: prf(*map(sum, zip(*(row.verdict for row in by_task[task]), strict=True)))
        for task in _TASKS
        if any(row.verdict.is_due for row in by_task[task])
    }
    you = [row for row in by_task["you"] if row.label.mark.kind in (PERSON, GROUP, GENERIC)]
    shares = {
        "first": [row.verdict.is_right for row in by_task["first"] if row.verdict.is_due],
        "you_kind": [row.label.mark.kind == row.answer.kind for row in you],
        "generic_named": [bool(row.answer.person) for row in you if row.label.mark.kind == GENERIC],
    }
    links = [
        (answer.score, verdict.is_right)
        for _, answer, verdict in by_task["you"] + by_task["third"]
        if verdict.is_given and answer.score is not None
    ]
    scores = {"talk": fmean(s.f for s in tasks.values())} if len(tasks) == len(_TASKS) else {}
    scores |= flattened(**tasks) | {name: fmean(found) for name, found in shares.items() if found}
    if links:
        scores["ece"] = calibration_error(*zip(*links, strict=True))
    return scores
