"""What the second version knows besides: the floor, calls, roles, echoes and quotations."""

import numpy

from ...people.lexicon import Form
from ..arrays import Ints, ints, stack
from .calls import Calls
from .echoes import Echoes
from .floor import Floor
from .groups import Pairs, spelt_out
from .inputs import TALK_CANDIDATE_FEATURES, TALK_MENTION_FEATURES
from .mentions import MentionTable
from .quotes import Quotes
from .roles import Roles


class TalkFeatures:
    def __init__(self, table: MentionTable) -> None:
        self.table = table
        self.floor = Floor(table.conversation.words, table.turn_bounds, table.turn_speaker)
        self.calls, self.quotes = Calls(table, self.floor), Quotes(table)
        self.echoes = Echoes(table)
        self.roles, self.pairs = Roles(table, self.floor, self.calls.is_call), Pairs(table)

    def of_mentions(self) -> Ints:  # [mentions, TALK_MENTION_FEATURES]
        table = self.table
        is_spelt_out = numpy.zeros(len(table), dtype=bool)
        plural = numpy.flatnonzero(table.form == Form.WE).tolist()
        is_spelt_out[plural] = [spelt_out(table, at) is not None for at in plural]
        return stack(
            TALK_MENTION_FEATURES,
            spelt_out=is_spelt_out,
            **self.floor.own_features(table.turn, table.start, table.speaker),
            **self.calls.own_features(),
            **self.roles.own_features(),
            **self.pairs.own_features(),
        )

    def of_pairs(self, rows: slice, candidates: Ints) -> Ints:
        """[mentions, candidates, TALK_CANDIDATE_FEATURES]"""
        table, index = self.table, ints(range(rows.start, rows.stop))[:, None]
        return stack(
            TALK_CANDIDATE_FEATURES,
            **self.floor.relations(
                table.turn[index], table.start[index], table.speaker[index], candidates
            ),
            **self.calls.relations(index, candidates),
            **self.roles.relations(index, candidates),
            **self.echoes.relations(index, candidates),
            **self.pairs.relations(index, candidates),
            **self.quotes.relations(rows, candidates),
        )
