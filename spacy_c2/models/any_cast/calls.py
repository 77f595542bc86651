"""Which names call somebody, as in "Luc, can you start?", and whom each may sound like."""

import numpy

from ...people.lexicon import Form
from ..arrays import Bools, Events, Ints, ints
from .floor import Floor
from .mentions import MentionTable

_BEFORE_A_CALL = frozenset(
    "hey hi hello so okay ok and but well now oh um uh yeah thanks you please welcome ahead".split()
)
_AFTER_A_CALL = frozenset("you do can could would will are did have please what go um uh".split())
_LIKENESSES = numpy.array([0.45, 0.58, 0.68, 0.75, 0.82, 0.9, 0.999])
_IN_LABEL = len(_LIKENESSES) + 2


class Calls:
    def __init__(self, table: MentionTable, floor: Floor) -> None:
        self.table, self.hold = table, floor.hold_of[table.turn]
        self.is_call = numpy.array([_is_call(table, at) for at in range(len(table))], dtype=bool)
        owners = [
            (who, at, 1)
            for at in numpy.flatnonzero(self.is_call).tolist()
            for who in table.fits.get(at, ())
        ]
        self.called = Events(owners, len(table))
        calls = numpy.where(self.is_call & (table.form == Form.NAME), numpy.arange(len(table)), -1)
        self.latest = numpy.maximum.accumulate(calls)

    def own_features(self) -> dict[str, Ints]:
        index = numpy.arange(len(self.table))
        return {"is_call": ints(self.is_call), "any_call": self._before(self.latest, index)}

    def relations(self, index: Ints, candidates: Ints) -> dict[str, Ints | Bools]:
        """Of each mention, as a column, to each candidate."""
        table = self.table
        last, _ = self.called.before(candidates, index)
        next_, _ = self.called.after(candidates, index)
        ahead = table.sentence[next_] - table.sentence[index]
        is_later = (next_ < 0) | (self.hold[next_] != self.hold[index])
        heard = numpy.array([self._heard(at, candidates) for at in index[:, 0].tolist()])
        heard = heard.reshape(len(index), len(candidates)).astype(numpy.int64)
        is_best = (heard > 1) & (heard == heard.max(1, keepdims=True, initial=0))
        return {
            "called_before": self._before(last, index),
            "is_last_called": (last >= 0) & (last == self.latest[index]),
            "called_after": numpy.select([is_later, ahead == 0, ahead <= 2], [0, 1, 2], 3),
            "sounds_like": heard,
            "sounds_best": is_best,
        }

    def _before(self, call: Ints, index: Ints) -> Ints:
        """How long ago a call was, and whether this speaker made it."""
        table = self.table
        sentences = table.sentence[index] - table.sentence[call]
        holds, is_own = (
            self.hold[index] - self.hold[call],
            table.speaker[call] == table.speaker[index],
        )
        conditions = [
            call < 0,
            sentences == 0,
            is_own & (sentences <= 2),
            is_own & (holds == 0),
            is_own & (holds <= 2),
            is_own & (holds <= 6),
            holds <= 1,
            holds <= 4,
        ]
        return numpy.select(conditions, range(len(conditions)), len(conditions))

    def _heard(self, at: int, candidates: Ints) -> Ints:
        """How like each candidate's name a name is, or that a word stands in their label."""
        table, heard = self.table, numpy.zeros(len(candidates), dtype=numpy.int64)
        if table.form[at] > Form.NAME:
            return heard
        if at in table.likeness:
            likeness = [table.likeness[at].get(who, 0) for who in candidates.tolist()]
            heard = 1 + numpy.searchsorted(_LIKENESSES, likeness, side="right")
        last_word = table.conversation.words[table.spans[at, 1] - 1]
        described = table.conversation.roster.described_as(last_word)
        return numpy.where(numpy.isin(candidates, described) & (heard < 6), _IN_LABEL, heard)


def _is_call(table: MentionTable, at: int) -> bool:
    if table.form[at] > Form.NAME:
        return False
    words, (start, end) = table.conversation.words, table.spans[at]
    first, after = table.turn_bounds[table.turn[at]]
    before = words[start - 1].lower() if start > first else "."
    following = words[end].lower() if end < after else "."
    is_set_off = following[0] in ",.?!…:-—"
    if before[-1] in ",.?!…-—":
        return is_set_off or following in _AFTER_A_CALL
    return before in _BEFORE_A_CALL and (is_set_off or following == "you")
