"""One linked recording, as far as it tells who speaks, who is addressed and who is talked about."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...people.cast import Member, parse_cast
from ...people.lexicon import Form
from ...people.roster import Roster
from ...readers.labels import split_label
from ...turns import Turn
from ...writers.english import form_of
from .vocatives import is_vocative

TO, ABOUT = "to", "about"
_LEAST_SCORE = 0.5
_SPOKEN = re.compile(r"\S*\w\S*")


class Reference(NamedTuple):
    """Somebody else's mention of a person. Offsets count characters of the turn's text."""

    who: str
    relation: str
    turn: int
    start: int
    end: int


class Line(NamedTuple):
    """A turn, with the ID of each of its labels that stands for one person."""

    turn: Turn
    speakers: dict[str, str]

    @property
    def text(self) -> str:
        return self.turn.text.strip()

    @property
    def words(self) -> int:
        return len(_SPOKEN.findall(self.turn.text))

    def time_at(self, offset: int) -> float | None:
        cues = self.turn.cues
        offset += len(self.turn.text) - len(self.turn.text.lstrip())
        after = bisect_right(cues, offset, key=lambda cue: cue.start)
        return cues[after - 1].time if after else self.turn.time


class Guess(NamedTuple):
    """Who a label such as SPEAKER_00 is, from what is said, with the line that best shows it."""

    label: str
    member: Member
    score: float
    quote: str


@dataclass
class Recording:
    """People go by the IDs that linking gave them, which hold in this recording only.

    named_places: By turn, the offsets of every mention that was linked to somebody.
    """

    source: str
    cast: list[Member]
    lines: list[Line]
    references: list[Reference] = field(default_factory=list)
    named_places: dict[int, list[tuple[int, int]]] = field(default_factory=dict)
    guesses: Sequence[Guess] = ()


def make_recording(
    source: str, turns: Sequence[Turn], cast: Sequence[Any], rows: Iterable[dict[str, Any]]
) -> Recording:
    """`rows` are those of the `jsonl` output, which numbers only the turns that have words."""
    turns, members = [turn for turn in turns if turn.text.strip()], parse_cast(cast)
    roster = Roster(members, (label for turn in turns for label in turn.speakers), split_label)
    ids = {
        label: roster.characters[index].id
        for label in {label for turn in turns for label in turn.speakers}
        if (index := roster.speaker(label)) is not None
    }
    rows = [row for row in rows if row["turn"] is not None]
    for row in rows:  # linking may have known more of a label than the cast alone tells
        if row["speaker"] and len(labels := turns[row["turn"]].speakers) == 1:
            ids[labels[0]] = row["speaker"]
    lines = [Line(t, {label: ids[label] for label in t.speakers if label in ids}) for t in turns]
    recording, present = Recording(source, members, lines), set(ids.values())
    for row in rows:
        line, who = lines[row["turn"]], row["character"]
        place = row["start"], row["end"]
        if who:
            recording.named_places.setdefault(row["turn"], []).append(place)
        if not who or who in line.speakers.values() or (row["score"] or 0) < _LEAST_SCORE:
            continue
        if relation := _relation(line.text, *place, is_present=who in present):
            recording.references.append(Reference(who, relation, row["turn"], *place))
    return recording


def _relation(text: str, start: int, end: int, is_present: bool) -> str | None:
    """None for "we", and for an "I" that is somebody else's, which is a quotation."""
    form = form_of(text[start:end])
    if form is None:
        return TO if is_vocative(text, start, end, is_present) else ABOUT
    return {Form.SECOND: TO, Form.FIRST: None, Form.WE: None}.get(form, ABOUT)
