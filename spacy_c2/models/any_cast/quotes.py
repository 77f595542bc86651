"""Who says each quotation in prose, by its tag or by the quotations taking turns."""

import numpy

from ...people.lexicon import Form
from ..arrays import Ints
from .mentions import MentionTable

_TAG_REACH = 4  # tokens between a quotation and the name in its tag
NONE, TAGGED, NAMED_NEAR, IN_TURN, THE_OTHER = range(5)


class Quotes:
    def __init__(self, table: MentionTable) -> None:
        self.table = table
        breaks = numpy.cumsum(["\n" in word for word in table.conversation.words])
        # For each quotation, the mention that names who says it (or -1), how that is known,
        # and the mention that names the other party.
        self.sayers: list[tuple[int, int, int]] = []
        exchange: list[int] = []  # who has spoken, with no repeats
        last_paragraph = -9
        for start, end in table.quotations:
            paragraph = breaks[start]
            if paragraph - last_paragraph > 3:
                exchange = []
            sayer, how = self._named_with(start, end, breaks)
            if sayer < 0 and exchange:
                back = 1 if paragraph == last_paragraph else 2
                sayer, how = (exchange[-back] if len(exchange) >= back else -1), IN_TURN
            if not exchange or not self._is_same(sayer, exchange[-1]):
                exchange.append(sayer)
            self.sayers.append((sayer, how, exchange[-2] if len(exchange) > 1 else -1))
            last_paragraph = paragraph
        self._starts = numpy.array([start for start, _ in table.quotations])

    def relations(self, rows: slice, candidates: Ints) -> dict[str, Ints]:
        table = self.table
        says = numpy.zeros((rows.stop - rows.start, len(candidates)), dtype=numpy.int64)
        for row in numpy.flatnonzero(table.quoted[rows]).tolist():
            number = numpy.searchsorted(self._starts, table.start[rows.start + row], side="right")
            sayer, how, other = self.sayers[number - 1]
            for naming, value in ((other, THE_OTHER), (sayer, how)):
                says[row, numpy.isin(candidates, list(table.fits.get(naming, ())))] = value
        return {"says_quotation": says}

    def _named_with(self, start: int, end: int, breaks: Ints) -> tuple[int, int]:
        """The name in the tag after or before, or else the subject of the sentence before."""
        table, words = self.table, self.table.conversation.words
        before, after = numpy.searchsorted(table.start, [start, end]).tolist()

        def is_narrated_name(at: int) -> bool:
            return (
                0 <= at < len(table)
                and table.form[at] == Form.NAME
                and not table.quoted[at]
                and breaks[table.start[at]] == breaks[start]
            )

        follows = is_narrated_name(after) and table.start[after] - end < _TAG_REACH
        if follows and words[end - 2] != ".":
            return after, TAGGED
        earlier = [at for at in range(before - 4, before) if is_narrated_name(at)]
        if earlier:
            sentence = table.sentence[earlier[-1]]
            subject = next(at for at in earlier if table.sentence[at] == sentence)
            return subject, TAGGED if words[start - 1] in ",:" else NAMED_NEAR
        return (after, NAMED_NEAR) if follows else (-1, NONE)

    def _is_same(self, one: int, other: int) -> bool:
        fits = self.table.fits
        return not set(fits.get(one, ())).isdisjoint(fits.get(other, ()))
