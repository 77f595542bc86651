"""The names that each speaker may have, with what tells a right one from a misheard one.

The network finds what a speaker is called. That can be a team, or "Otis" for Potuz, so each option
is checked once more: by how often it is said, how usual it is, how garbled the others are, and what
else it may mean.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import log, log1p
from typing import NamedTuple

from ...people.sounds import likeness
from .evidence import Evidence, are_alike, is_short_for

_NEGLIGIBLE = 0.002
_LEAST_BELIEF = 0.03
_SHORT_RECORDING = 1500  # words and punctuation


class Beliefs(NamedTuple):
    """The networks' probabilities, in the order of the evidence's lists."""

    pairs: Sequence[float] = ()
    cells: Sequence[float] = ()
    forms: Sequence[float] = ()


@dataclass(frozen=True)
class Option:
    speaker: int
    name: str
    spellings: frozenset[str]  # with the speaker's other names that may be the same person's
    claim: float  # the belief that the speaker gives this name as their own
    features: tuple[float, ...]


class Findings:
    """The beliefs, by speaker."""

    def __init__(self, evidence: Evidence, beliefs: Beliefs) -> None:
        self.evidence = evidence
        self.names: dict[int, dict[str, float]] = defaultdict(dict)
        self.forms: dict[int, dict[tuple[str, ...], float]] = defaultdict(dict)
        self.pairs: dict[int, dict[int, float]] = defaultdict(dict)
        # How many times each name is thought to mean each speaker.
        self.calls: dict[int, dict[str, float]] = defaultdict(partial(defaultdict, float))
        self._claims: dict[tuple[str, int], float] = defaultdict(float)
        self._uses = Counter(found.keys[0] for found in evidence.candidates)
        for (name, speaker), belief in zip(evidence.cells, beliefs.cells, strict=True):
            if belief > _NEGLIGIBLE and name not in evidence.absent:
                self.names[speaker][name] = belief
        for (keys, speaker), belief in zip(evidence.forms, beliefs.forms, strict=True):
            self.forms[speaker][keys] = belief
        for (candidate, speaker), belief in zip(evidence.pairs, beliefs.pairs, strict=True):
            self.pairs[speaker][candidate] = belief
            found = evidence.candidates[candidate]
            self.calls[speaker][found.keys[0]] += belief
            if evidence.speakers[found.turn] == speaker:
                key = found.keys[0], speaker
                self._claims[key] = max(self._claims[key], belief)

    def options(self) -> list[Option]:
        garble, oddness = self._garble(), self._oddness()
        return [
            self._option(speaker, name, garble, oddness)
            for speaker, names in self.names.items()
            for name, belief in names.items()
            if belief > _LEAST_BELIEF
        ]

    def _option(self, speaker: int, name: str, garble: float, oddness: float) -> Option:
        names, calls, entry = self.names[speaker], self.calls[speaker], self.evidence.entries[name]
        forms = {keys: p for keys, p in self.forms[speaker].items() if name in (keys[0], keys[-1])}
        ends = {word for keys in forms for word in (keys[0], keys[-1])}
        spellings = [other for other in names if other in ends or are_alike(other, name)]
        belief = sum(names[other] for other in spellings)
        called = sum(calls[other] for other in spellings)
        claim = max(self._claims[other, speaker] for other in spellings)
        # The networks let speakers compete for a name, even two who each give it as their own.
        is_shared = sum(self._claims[name, other] > 0.5 for other in self.names) > 1
        sureness = max(belief, claim) if is_shared else belief
        odds = log((sureness + 0.01) / (1.01 - sureness)) / 2
        near = sum(
            n for other, n in calls.items() if other != name and likeness(other, name) > 0.55
        )
        pace = log1p(self.evidence.sizes.total() / len(self.evidence.sizes)) - 7
        features = (
            odds,
            odds * garble,
            odds * oddness,
            oddness,
            oddness * entry.countries / 3,
            pace,
            pace * odds,
            near / (near + calls[name] + 0.1),
            float(any(other != name and is_short_for(other, name) for other in spellings)),
            names[name] / belief,
            calls[name] / (called + 0.01),
            log(calls[name] + 0.1),
            log1p(called),
            log1p(max(sum(calls.values()) - called, 0)),
            max(forms.values(), default=0.0),
            float(entry.first_name > 1),
            entry.countries / 3,
            entry.common / 3,
            float(entry.surname),
            min(len(name), 8) / 4,
            log1p(self.evidence.sizes[speaker]) / 4,
            log(len(self.evidence.sizes)),
            garble,
            garble * entry.countries / 3,
            garble * log(calls[name] + 0.1),
            claim,
            *self._rivalry(speaker, spellings, called, claim),
        )
        # These tell little in a minute of talk, where the networks mostly have the last word.
        length = 1 - _SHORT_RECORDING / (self.evidence.sizes.total() + _SHORT_RECORDING)
        by_length = (length * feature for feature in (*features, 1))
        return Option(speaker, name, frozenset(spellings), claim, (odds, claim, *by_length))

    def _rivalry(
        self, speaker: int, spellings: Sequence[str], called: float, claim: float
    ) -> tuple[float, ...]:
        """How far the name means anything else, and the speaker may have another."""

        def of_others(table: dict[int, dict[str, float]]) -> list[float]:
            rows = (row for other, row in table.items() if other != speaker)
            # A namesake casts no doubt on somebody who introduces themself.
            return [(1 - claim) * sum(row.get(name, 0) for name in spellings) for row in rows]

        uses = sum(self._uses[name] for name in spellings)
        return (
            called / (uses + 0.5),
            log(uses),
            max(of_others(self.names), default=0),
            log1p(sum(of_others(self.calls))),
            max((p for name, p in self.names[speaker].items() if name not in spellings), default=0),
        )

    def _garble(self) -> float:
        """The share of the calls that are not by a speaker's usual name."""
        total = sum(sum(calls.values()) for calls in self.calls.values())
        usual = sum(max(calls.values(), default=0) for calls in self.calls.values())
        return 2 * (total - usual) / (total + 1)

    def _oddness(self) -> float:
        """The share of the speakers' names that are not usual first names."""
        names = [pair for names in self.names.values() for pair in names.items()]
        odd = sum(belief for name, belief in names if self.evidence.entries[name].first_name < 2)
        return 2 * odd / (sum(belief for _, belief in names) + 1)
