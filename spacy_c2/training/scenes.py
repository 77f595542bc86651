"""A labelled conversation in plain Python, which is easy to build and to vary."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from .. import annotations
from ..annotations.gold import Gold, Mark, genders_of, get_gold, set_gold
from ..models.turns import get_turns
from ..turns import JOINT, Turn


@dataclass(frozen=True)
class Line:
    """A turn. The marks' offsets count from the start of its text."""

    speakers: tuple[str, ...]
    text: str
    marks: tuple[Mark, ...] = ()
    non_mentions: tuple[Mark, ...] = ()  # for scoring only

    def edited(self, edits: Sequence[tuple[int, int, str]]) -> "Line":
        """With each (start, end, new text) applied. Edits are in order and do not overlap."""
        pieces, ends, shifts, position = [], [], [0], 0
        for start, end, new in edits:
            pieces += [self.text[position:start], new]
            ends.append(end)
            shifts.append(shifts[-1] + len(new) - (end - start))
            position = end
        text = "".join([*pieces, self.text[position:]])
        indent, text = len(text) - len(text.lstrip()), text.strip()

        def moved(offset: int) -> int:
            return min(max(offset + shifts[bisect_right(ends, offset)] - indent, 0), len(text))

        def kept(marks: Sequence[Mark]) -> tuple[Mark, ...]:
            placed = (mark.moved(moved(mark.start), moved(mark.end)) for mark in marks)
            return tuple(mark for mark in placed if mark.start < mark.end)

        return replace(
            self, text=text, marks=kept(self.marks), non_mentions=kept(self.non_mentions)
        )


@dataclass(frozen=True)
class Scene:
    lines: tuple[Line, ...]
    cast: tuple[Any, ...] = ()
    genders: dict[str, int] = field(default_factory=dict)
    source: str | None = None  # the kind of recording, for the talk format

    @property
    def word_count(self) -> int:
        return sum(len(line.text.split()) for line in self.lines)


def genders_in(lines: Sequence[Line]) -> dict[str, int]:
    text, marks = "", []
    for line in lines:
        marks += [mark.moved(mark.start + len(text), mark.end + len(text)) for mark in line.marks]
        text += line.text
    return genders_of(text, marks)


def scene_to_doc(nlp: Language, scene: Scene, labels_in_text: bool = True) -> Doc:
    lines = [line for line in scene.lines if line.text.strip()]
    turns = [Turn(line.speakers if labels_in_text else (), line.text) for line in lines]
    doc = annotations.make_doc(nlp, turns)
    spans = list(doc.spans[annotations.TURNS])
    if not labels_in_text:
        doc.spans[annotations.TURNS] = [
            Span(doc, span.start, span.end, label=JOINT.join(line.speakers))
            for span, line in zip(spans, lines, strict=True)
        ]
    gold = Gold([], scene.genders, scene.source)
    for line, span in zip(lines, spans, strict=True):
        gold.marks += _shifted(line.marks, span.start_char)
        gold.non_mentions += _shifted(line.non_mentions, span.start_char)
    set_gold(doc, gold)
    doc._.cast = list(scene.cast) or None
    return doc


def doc_to_scene(doc: Doc) -> Scene:
    gold = get_gold(doc)
    ordered = sorted(gold.marks, key=lambda mark: mark.start)
    starts = [mark.start for mark in ordered]
    lines = []
    for turn in get_turns(doc):
        start, end = turn.start_char, turn.end_char
        marks = [
            m
            for m in ordered[bisect_left(starts, start) : bisect_left(starts, end)]
            if m.end <= end
        ]
        others = [mark for mark in gold.non_mentions if start <= mark.start < end]
        own = _shifted(marks, -start), _shifted(others, -start)
        lines.append(Line(annotations.turn_labels(turn), turn.text, *own).edited([]))
    return Scene(tuple(lines), tuple(annotations.get_cast(doc) or ()), gold.genders, gold.source)


def _shifted(marks: Sequence[Mark], by: int) -> tuple[Mark, ...]:
    return tuple(mark.moved(mark.start + by, mark.end + by) for mark in marks)
