"""The part that somebody plays: a chair calls on people, a host asks, a guest says "we"."""

import numpy

from ...people.lexicon import Form
from ..arrays import Bools, Events, Ints, bucket, rank
from .floor import Floor
from .mentions import MentionTable

_MENTIONS, _HOLDS = 80, 12  # to each side


class Roles:
    def __init__(self, table: MentionTable, floor: Floor, is_call: Bools) -> None:
        self.table, self.floor = table, floor
        self._we = _events(table.speaker, table.form == Form.WE)
        self._you = _events(table.speaker, table.form == Form.SECOND)
        self._calls = _events(table.speaker, is_call & (table.form == Form.NAME))
        self._questions = _events(floor.holder, floor.asks)

    def own_features(self) -> dict[str, Ints]:
        index = numpy.arange(len(self.table))
        return {f"own_{k}": v for k, v in self._of(self.table.speaker, index).items()}

    def relations(self, index: Ints, candidates: Ints) -> dict[str, Ints]:
        hold = self.floor.hold_of[self.table.turn[index]]
        holds = self.floor.held.count(candidates, hold - _HOLDS, hold + _HOLDS)
        return self._of(candidates, index) | {"rank_by_holds": rank(-holds, holds > 0)}

    def _of(self, who: Ints, index: Ints) -> dict[str, Ints]:
        hold = self.floor.hold_of[self.table.turn[index]]
        near = index - _MENTIONS, index + _MENTIONS
        return {
            "says_we": bucket(self._we.count(who, *near) // 2),
            "says_you": bucket(self._you.count(who, *near) // 2),
            "calls": self._calls.count(who, *near).clip(max=4),
            "questions": self._questions.count(who, hold - _HOLDS, hold + _HOLDS).clip(max=4),
        }


def _events(who: Ints, happens: Bools) -> Events:
    return Events(((who[at], at, 1) for at in numpy.flatnonzero(happens).tolist()), len(who))
