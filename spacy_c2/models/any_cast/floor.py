"""Who holds the floor, past any "Mm-hmm" and "Yeah"."""

import numpy

from ..arrays import Bools, Events, Ints, bucket, bucket_if, ints, rank
from ..conversation import NOBODY

_BACKCHANNELS = frozenset(
    "mm hmm hm mhm uh huh um ah oh ooh yeah yep yes yup no okay ok kay right alright sure cool "
    "nice wow great good true exactly totally absolutely definitely interesting so well and but "
    "i see it that is 's".split()
)
_NEAR, _WIDE = 300, 1500  # tokens
_NEAR_HOLDS = 5
_SHARES = numpy.array([1e-9, 0.05, 0.15, 0.3, 0.5, 0.75, 0.999])


class Floor:
    """A hold is a run of one speaker's turns, with the others' backchannels among them."""

    def __init__(self, words: list[str], bounds: Ints, speakers: Ints) -> None:
        """`bounds` has the tokens of each turn, and `speakers` who says it."""
        holders: list[int] = []
        extents: list[list[int]] = []
        hold_of, murmurs = [], []
        for (start, end), who in zip(bounds.tolist(), speakers.tolist(), strict=True):
            if holders and holders[-1] == who:
                extents[-1][1] = end
            elif holders and _is_backchannel(words[start:end]):
                murmurs.append((who, len(holders) - 1, 1))
            else:
                holders.append(who)
                extents.append([start, end])
            hold_of.append(len(holders) - 1)
        self.hold_of, self.holder = ints(hold_of), ints(holders)
        self.start, self.end = numpy.array(extents, dtype=numpy.int64).T
        self.asks = numpy.array(["?" in words[max(a, b - 30) : b] for a, b in extents])
        self.held = Events(((who, at, 1) for at, who in enumerate(holders)), len(holders))
        self.murmured = Events(murmurs, len(holders))
        self._length = len(words)
        # Each spoken token, sorted by its speaker and then its place.
        spoken = zip(bounds.tolist(), speakers.tolist(), strict=True)
        runs = [numpy.arange(*edges) + who * self._length for edges, who in spoken]
        self._tokens = numpy.sort(numpy.concatenate(runs))

    def own_features(self, turn: Ints, token: Ints, speaker: Ints) -> dict[str, Ints]:
        """Of each mention: how much its speaker talks, and among how many."""
        hold = self.hold_of[turn]
        first = numpy.searchsorted(self.end, token - _WIDE)
        after = numpy.searchsorted(self.start, token + _WIDE)
        holders = self.holder.tolist()
        window = (token + _WIDE).clip(max=self._length) - (token - _WIDE).clip(min=0)
        return {
            "holders_near": ints(
                min(len(set(holders[a:b])), 7) for a, b in zip(first, after, strict=True)
            ),
            "own_share": _share(self._said(speaker, token - _WIDE, token + _WIDE), window),
            "from_hold_start": bucket((token - self.start[hold]) // 4),
            "to_hold_end": bucket((self.end[hold] - token) // 4),
            "hold_asks": self.asks[hold] + 2 * self.asks[hold - 1] * (hold > 0),
        }

    def relations(
        self, turn: Ints, token: Ints, speaker: Ints, candidates: Ints
    ) -> dict[str, Ints]:
        """Of each mention, as a column, to each candidate."""
        hold, is_other = self.hold_of[turn], candidates != speaker
        # Whoever murmurs within somebody's hold has that hold both before and after.
        is_aside = self.holder[hold] != speaker
        last, _ = self.held.before(candidates, hold + is_aside)
        next_, _ = self.held.after(candidates, hold - (is_aside & (self.end[hold] > token)))
        has_held, will_hold = last >= 0, next_ >= 0

        def among_others(start: Ints, end: Ints) -> Ints:
            said = self._said(candidates, start, end) * is_other
            return _share(said, said.sum(1, keepdims=True))

        return {
            "holds_since": bucket_if(has_held, hold - last),
            "holds_until": bucket_if(will_hold, next_ - hold),
            "rank_held": rank(hold - last, has_held & is_other),
            "rank_holds": rank(next_ - hold, will_hold & is_other),
            "tokens_since_held": bucket_if(has_held, (token - self.end[last]) // 6),
            "tokens_until_holds": bucket_if(will_hold, (self.start[next_] - token) // 6),
            "last_hold": self._describe(last, has_held),
            "next_hold": self._describe(next_, will_hold),
            "around": 2 * (has_held & (hold - last <= 1)) + (will_hold & (next_ - hold <= 1)),
            "share_before": among_others(self.start[hold] - _NEAR, token),
            "share_after": among_others(token, self.end[hold] + _NEAR),
            "share_wide": among_others(token - _WIDE, token + _WIDE),
            "murmurs": self.murmured.count(candidates, hold, hold + 1).clip(max=3),
            "hold_exchanges": exchanges(self.holder, hold, speaker, candidates, _NEAR_HOLDS),
        }

    def _describe(self, hold: Ints, exists: Bools) -> Ints:
        """One of five lengths, and whether it closes on a question."""
        length = numpy.searchsorted([8, 25, 80, 250], self.end[hold] - self.start[hold])
        return numpy.where(exists, 1 + 2 * length + self.asks[hold], 0)

    def _said(self, who: Ints, start: Ints, end: Ints) -> Ints:
        def place(token: Ints) -> Ints:
            key = who * self._length + token.clip(0, self._length)
            return numpy.searchsorted(self._tokens, key)

        return place(end) - place(start)


def exchanges(order: Ints, at: Ints, speaker: Ints, candidates: Ints, near: int) -> Ints:
    """How often, up to 5, the candidate comes right before or after the speaker nearby."""
    padded = numpy.pad(order, near, constant_values=NOBODY)
    around = padded[at + numpy.arange(2 * near + 1)]  # [mentions, places]
    first, second = around[:, :-1], around[:, 1:]
    partner = numpy.select([first == speaker, second == speaker], [second, first], NOBODY)
    return (partner[:, :, None] == candidates).sum(1).clip(max=5)


def _is_backchannel(words: list[str]) -> bool:
    said = [word.lower().strip("'") for word in words[:24] if word[-1].isalpha()]
    return len(words) < 24 and "?" not in words and sum(w not in _BACKCHANNELS for w in said) < 2


def _share(part: Ints, whole: Ints) -> Ints:
    return numpy.searchsorted(_SHARES, part / whole.clip(min=1), side="right")
