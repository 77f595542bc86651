"""Whose words a speaker takes up, as in "you said that the case is rubber"."""

from collections.abc import Iterable, Iterator

import numpy
from spacy.lang.en.stop_words import STOP_WORDS

from ..arrays import Events, Ints
from .mentions import MentionTable

_FILLERS = frozenset(
    "yeah okay like think know mean thing things want going gonna wanna right maybe actually "
    "kind sort good sure said".split()
)
_STEM = 5  # letters
_NEAR, _FAR = 150, 2000  # tokens to the other use of a word
_BEFORE, _AFTER = 8, 20  # tokens around a mention


class Echoes:
    def __init__(self, table: MentionTable) -> None:
        self.table, conversation = table, table.conversation
        speakers = table.turn_speaker[conversation.turn_of].tolist()
        uses = [
            (token, word[:_STEM], speakers[token])
            for token, word in enumerate(map(str.lower, conversation.words))
            if len(word) > 3 and word not in STOP_WORDS and word not in _FILLERS
            if conversation.in_turn[token]
        ]
        earlier, later = list(_others_before(uses)), list(_others_before(reversed(uses)))

        def within(found: list[tuple[int, int, int]], least: int, most: int) -> Events:
            return Events((use for use in found if least <= use[2] < most), len(speakers))

        self._events = {
            "said_just_now": within(earlier, 0, _NEAR),
            "said_earlier": within(earlier, _NEAR, _FAR),
            "says_back": within(later, 0, _NEAR),
        }

    def relations(self, index: Ints, candidates: Ints) -> dict[str, Ints]:
        """How many of the words around each mention, as a column, each candidate uses too."""
        token, bounds = self.table.start[index], self.table.turn_bounds[self.table.turn[index]]
        start = numpy.maximum(token - _BEFORE, bounds[..., 0])
        end = numpy.minimum(token + _AFTER, bounds[..., 1]).clip(min=start)
        return {
            name: events.count(candidates, start, end).clip(max=3)
            for name, events in self._events.items()
        }


def _others_before(uses: Iterable[tuple[int, str, int]]) -> Iterator[tuple[int, int, int]]:
    """For each use of a word: the other speaker who last used it, the token, and the distance."""
    last: dict[str, tuple[int, int]] = {}
    last_by_another: dict[str, tuple[int, int]] = {}
    for token, stem, who in uses:
        if stem in last and last[stem][0] != who:
            last_by_another[stem] = last[stem]
        last[stem] = who, token
        if stem in last_by_another:
            other, place = last_by_another[stem]
            yield other, token, abs(token - place)
