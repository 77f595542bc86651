"""What was said to and about people: the sentences that mention them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from ...readers.scoped_labels import scoped
from ...turns import JOINT
from .directory import Directory, Person
from .recording import Recording, Reference

_REACH = 160  # characters, on each side of a mention
_LONGEST = 600
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[DM][rs])(?<!\bMrs)[.?!]+[\"”)]*(?=\s|$)")


@dataclass
class Passage:
    """`marks` are the mentions' places in `text`."""

    person: Person
    relation: str
    source: str
    turn: int
    time: float | None
    speaker: str | None
    text: str
    marks: list[tuple[int, int]]

    @property
    def label(self) -> str:
        """The speaker, for use under the recording's name, which need not be said again."""
        return (self.speaker or "?").replace(scoped(self.source, ""), "")

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The whole text, and whether each piece is a mention."""
        cuts = [0, *(offset for mark in self.marks for offset in mark), len(self.text)]
        return [(self.text[cuts[i] : cuts[i + 1]], i % 2 == 1) for i in range(len(cuts) - 1)]


def find_passages(
    directory: Directory, recordings: Iterable[Recording], only: Person | None = None
) -> Iterator[Passage]:
    """In the order of the recordings, and then of their turns."""
    for recording in recordings:
        people = directory.by_id(recording)
        for turn, references in groupby(recording.references, lambda reference: reference.turn):
            line = recording.lines[turn]
            speakers = list(dict.fromkeys(people[id] for id in line.speakers.values()))
            speaker = JOINT.join(person.id for person in speakers) or None
            wanted = [
                (people[reference.who], reference)
                for reference in references
                if people[reference.who] not in speakers and only in (None, people[reference.who])
            ]
            for person, run in _runs(line.text, wanted):
                text, marks = _excerpt(line.text, run)
                relation, time = run[0].relation, line.time_at(run[0].start)
                yield Passage(person, relation, recording.source, turn, time, speaker, text, marks)


def _runs(
    text: str, references: list[tuple[Person, Reference]]
) -> list[tuple[Person, list[Reference]]]:
    """A person's mentions in the same or neighbouring sentences make one passage."""
    runs: list[tuple[Person, list[Reference]]] = []
    latest: dict[tuple[Person, str], list[Reference]] = {}
    for person, new in references:
        run = latest.get((person, new.relation))
        if run and new.start < run[-1].end:  # it lies within the last
            continue
        is_near = run and _start(text, new.start) <= _end(text, run[-1].end) + 1
        if not run or not is_near or new.end - run[0].start > _LONGEST:
            run = latest[person, new.relation] = []
            runs.append((person, run))
        run.append(new)
    return runs


def _excerpt(text: str, run: list[Reference]) -> tuple[str, list[tuple[int, int]]]:
    start, end = _start(text, run[0].start), _end(text, run[-1].end)
    opening = "…" * (start > 0 and not _SENTENCE_END.search(text[max(start - 6, 0) : start][-5:]))
    closing = "…" * (end < len(text) and text[end - 1] not in '.?!"”)…')
    shift = len(opening) - start
    return opening + text[start:end] + closing, [(r.start + shift, r.end + shift) for r in run]


def _start(text: str, offset: int) -> int:
    """Where the sentence begins, or a word does if that is too far back."""
    first = max(offset - _REACH, 0)
    if ends := list(_SENTENCE_END.finditer(text, first, offset)):
        return min(ends[-1].end() + 1, offset)
    return first and (text.find(" ", first, offset) + 1 or first)


def _end(text: str, offset: int) -> int:
    last = offset + _REACH
    if (end := _SENTENCE_END.search(text, offset, last + 2)) and end.end() <= last:
        return end.end()
    return len(text) if last >= len(text) else max(text.rfind(" ", offset, last), offset)
