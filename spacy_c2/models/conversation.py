"""A Doc as the models see it: words, turns and speakers, in arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from .. import annotations
from ..annotations.gold import Gold
from ..errors import C2Error
from ..people.cast import Member, parse_cast
from ..people.roster import Roster
from ..readers.labels import split_label
from .turns import get_turns

Ints = NDArray[numpy.int64]
NOBODY = -1


@dataclass
class Conversation:
    doc: Doc
    words: list[str]
    turns: list[Span]  # in order of position
    roster: Roster
    speakers: list[list[int]]  # for each turn, indices into the roster
    speaker: Ints  # [turns], NOBODY unless exactly one known person speaks
    turn_of: Ints  # [tokens], the turn that a token is in, or else comes before
    in_turn: NDArray[numpy.bool_]  # [tokens]
    given: list[tuple[int, int]] | None
    gold: Gold | None = None

    @property
    def speaker_ids(self) -> list[str | None]:
        return [None if i == NOBODY else self.roster.characters[i].id for i in self.speaker]


def read_conversation(
    doc: Doc,
    cast: Sequence[Member] = (),
    turns: Sequence[Span] | None = None,
    *,
    is_cast_final: bool = False,
) -> Conversation:
    """Gather a Doc's input. Its own cast, where it has one, replaces a `cast` that is not final."""
    turns = sorted(get_turns(doc) if turns is None else turns, key=lambda turn: turn.start)
    labels = [annotations.turn_labels(turn) for turn in turns]
    own_cast: Any = None if is_cast_final else annotations.get_cast(doc)
    roster = Roster(
        cast if own_cast is None else parse_cast(own_cast),
        (label for names in labels for label in names),
        split_label,
    )
    speakers = [
        [index for label in names if (index := roster.speaker(label)) is not None]
        for names in labels
    ]
    sole = [
        known[0] if len(known) == len(names) == 1 else NOBODY
        for known, names in zip(speakers, labels, strict=True)
    ]
    in_turn = numpy.zeros(len(doc), dtype=bool)
    for turn in turns:
        if in_turn[turn.start : turn.end].any():
            raise C2Error(
                f'doc.spans["{annotations.TURNS}"] has turns that overlap at token {turn.start}. '
                "Give each token to one turn at most."
            )
        in_turn[turn.start : turn.end] = True
    ends = numpy.maximum.accumulate([turn.end for turn in turns] or [0])
    turn_of = numpy.searchsorted(ends, numpy.arange(len(doc)), side="right")
    return Conversation(
        doc=doc,
        words=[token.text for token in doc],
        turns=turns,
        roster=roster,
        speakers=speakers,
        speaker=numpy.array(sole, dtype=numpy.int64),
        turn_of=numpy.minimum(turn_of, len(ends) - 1),
        in_turn=in_turn,
        given=_given_mentions(doc),
    )


def _given_mentions(doc: Doc) -> list[tuple[int, int]] | None:
    spans = annotations.get_given_mentions(doc)
    if spans is None:
        return None
    if any(len(span) == 0 for span in spans):
        raise C2Error(f'doc.spans["{annotations.GIVEN_MENTIONS}"] holds an empty span. Remove it.')
    return sorted({(span.start, span.end) for span in spans})
