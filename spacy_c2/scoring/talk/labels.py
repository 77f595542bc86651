"""A reference Doc as the questions that the talk scores ask."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from spacy.tokens import Doc, Span

from ... import annotations
from ...annotations.gold import Mark, get_gold
from ...models.turns import get_turns
from ...people.lexicon import PRONOUNS, Form

_TASKS = {
    Form.FIRST: "first",
    Form.SECOND: "you",
    Form.HE: "third",
    Form.SHE: "third",
    Form.WE: "we",
    Form.THEY: "they",
}
# "ya" is as often "yeah".
_TASK_OF_WORD = {word: _TASKS[form] for word, form in PRONOUNS.items() if word != "ya"}
_NO_MENTION = "NONE"
_NOT_NAMES = frozenset("mr mrs ms dr the justice".split())


@dataclass(frozen=True)
class Label:
    mark: Mark
    words: str
    turn: int

    @property
    def task(self) -> str:
        """Whatever is not a pronoun is a way to call somebody."""
        return _TASK_OF_WORD.get(self.words.casefold(), "called")

    @property
    def named(self) -> tuple[str, ...]:
        return (self.mark.character,) if self.mark.character else self.mark.members


@dataclass(frozen=True)
class Answer:
    kind: str = annotations.GENERIC
    who: tuple[str, ...] = ()  # speakers go by their labels
    score: float | None = None

    @property
    def person(self) -> str | None:
        return self.who[0] if self.kind == annotations.PERSON and self.who else None


@dataclass(frozen=True)
class Talk:
    source: str | None
    turns: list[Span]
    labels: list[Label]

    @cached_property
    def speakers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(turn.label_ for turn in self.turns if turn.label_))


def is_talk(
    reference: Doc, key: str = annotations.MENTIONS, prefix: str = annotations.CLUSTER_PREFIX
) -> bool:
    """Whether a reference was converted from the talk format."""
    return get_gold(reference, key, prefix).source is not None


def read_reference(reference: Doc, key: str, prefix: str) -> Talk:
    gold, text = get_gold(reference, key, prefix), reference.text
    turns = sorted(get_turns(reference), key=lambda turn: turn.start)
    starts = [turn.start_char for turn in turns]
    marks = [*gold.marks, *(Mark(m.start, m.end, _NO_MENTION) for m in gold.non_mentions)]
    labels = [
        Label(mark, text[mark.start : mark.end], bisect_right(starts, mark.start) - 1)
        for mark in sorted(marks, key=lambda mark: mark.start)
        if mark.kind or text[mark.start : mark.end].casefold() not in PRONOUNS
    ]
    return Talk(gold.source, turns, [label for label in labels if label.turn >= 0])


def name_words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", name.casefold())) - _NOT_NAMES
