"""Groups that are spelt out, as "Raj and I" and "Omar and Bea" are."""

import numpy

from ...people.lexicon import Form
from ..arrays import Events, Ints
from ..conversation import NOBODY
from .mentions import MentionTable

# After any other word, a name may end one clause and "and I" begin the next.
_OPENS_SUBJECT = frozenset("so but well yeah oh then when while because since that if".split())
_LOOK_BACK = 8  # mentions


class Pairs:
    """Names that "and" joins to another person."""

    def __init__(self, table: MentionTable) -> None:
        self.table, words = table, table.conversation.words
        is_paired = numpy.zeros(len(table), dtype=bool)
        for at in range(len(table) - 1):
            between = words[table.spans[at, 1] : table.start[at + 1]]
            if between in (["and"], [",", "and"], ["&"]) and Form.NAME in table.form[at : at + 2]:
                is_paired[at : at + 2] = True
        places = numpy.flatnonzero(is_paired).tolist()
        self.named = Events(
            ((w, at, 1) for at in places for w in table.fits.get(at, ())), len(table)
        )
        self.latest = numpy.maximum.accumulate(numpy.where(is_paired, numpy.arange(len(table)), -1))

    def own_features(self) -> dict[str, Ints]:
        return {"after_a_pair": self._ago(self.latest, numpy.arange(len(self.table)))}

    def relations(self, index: Ints, candidates: Ints) -> dict[str, Ints]:
        return {"in_a_pair": self._ago(self.named.before(candidates, index)[0], index)}

    def _ago(self, pair: Ints, index: Ints) -> Ints:
        sentences = self.table.sentence[index] - self.table.sentence[pair]
        return numpy.select([pair < 0, sentences == 0, sentences == 1, sentences <= 5], range(4), 0)


def spelt_out(table: MentionTable, index: int) -> set[int] | None:
    """The people in a "Raj and I" that this or the sentence before has for its subject."""
    if table.form[index] != Form.WE or table.speaker[index] == NOBODY or table.quoted[index]:
        return None
    pair = subject_pair(table, index, {Form.NAME, Form.FIRST})
    named = (who for at in pair or () for who in table.fits.get(at, ()))
    return {int(table.speaker[index]), *named} if pair else None


def subject_pair(table: MentionTable, index: int, forms: set[Form]) -> tuple[int, int] | None:
    """The two mentions of those forms that "and" joins as this or the last sentence's subject."""
    for second in range(index - 1, max(index - _LOOK_BACK, 0), -1):
        first = second - 1
        is_near = table.sentence[index] - table.sentence[first] <= 1
        if not is_near or table.turn[first] != table.turn[index] or table.quoted[first]:
            break
        if {table.form[first], table.form[second]} == forms and _is_pair(table, first, second):
            return first, second
    return None


def _is_pair(table: MentionTable, first: int, second: int) -> bool:
    words = table.conversation.words
    start, end = table.spans[first]
    before = [word.lower() for word in words[max(start - 2, 0) : start] if word != ","]
    return (
        words[end : table.start[second]] == ["and"]
        and words[table.start[second]].lower() != "my"
        and words[table.spans[second, 1] : table.spans[second, 1] + 1] not in (["and"], ["'s"])
        and (
            start == table.turn_bounds[table.turn[first], 0]
            or words[start - 1][0] in ".?!"
            or bool(before and before[-1] in _OPENS_SUBJECT)
        )
    )
