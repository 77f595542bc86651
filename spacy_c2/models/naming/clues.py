"""Describes a candidate by the words around it, and a speaker by how they stand to it.

No clue holds the name itself, so what is learned holds for any name.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, islice

from .candidates import BEFORE_A_NAME, Candidate, CandidateFinder
from .words import SENTENCE_ENDS

_REACH = 12  # turns
_NEAREST = 3  # speakers, on each side
_BACKCHANNEL = 6  # words and punctuation
_MOST_NAMES = 50  # on each side, so that one endless turn takes linear time
_FLOOR = 250  # words


def grade(count: float) -> int:
    return min(int(count).bit_length(), 9)


class Clues:
    """`speakers` has a number for each turn, or None where no one known person speaks."""

    def __init__(
        self,
        finder: CandidateFinder,
        candidates: Sequence[Candidate],
        speakers: Sequence[int | None],
    ) -> None:
        self.finder, self.speakers = finder, speakers
        self.words = [[word.whole for word in turn] for turn in finder.turns]
        self.offsets = [0, *accumulate(map(len, self.words))]
        self.people: dict[int, list[Candidate]] = defaultdict(list)
        for found in candidates:
            entry = finder.entry(found.keys[0])
            is_person = bool(entry.first_name or found.title)
            if is_person or not entry.common:
                mask = ["<name>" if is_person else "<word>"] * (found.end - found.start)
                self.words[found.turn][found.start : found.end] = mask
            if is_person:
                self.people[found.turn].append(found)
        self.first_turns: dict[int, int] = {}
        self.sizes: Counter[int] = Counter()
        for turn, speaker in enumerate(speakers):
            if speaker is not None:
                self.first_turns.setdefault(speaker, turn)
                self.sizes[speaker] += len(self.words[turn])
        self._around: dict[int, dict[int, list[str]]] = {}

    def of_candidate(self, found: Candidate) -> list[str]:
        words, written = self.words[found.turn], self.finder.turns[found.turn]
        start = found.start - bool(found.title)
        left = [*reversed(words[max(start - 30, 0) : start]), "^", "^", "^"]
        right = [*words[found.end : found.end + 60], "$", "$", "$"]
        # "I'm also Sam" and "I'm Sam too" say what "I'm Sam" does.
        left, right = left[left[0] == "also" :], right[right[0] == "too" :]
        opening, closing = _to_sentence_end(left), _to_sentence_end(right)
        following = right[len(closing) :] or ["$"]
        last, entry = written[found.end - 1], self.finder.entry(found.keys[0])
        others = self.people[found.turn]
        place = bisect_left(others, found)
        later = {other.keys[0] for other in others[place : place + _MOST_NAMES]}
        earlier = {other.keys[0] for other in others[max(place - _MOST_NAMES, 0) : place]}
        return [
            *(f"l{i} {left[i]}" for i in range(3)),
            *(f"r{i} {right[i]}" for i in range(3)),
            f"ll {left[1]} {left[0]}",
            f"lll {left[2]} {left[1]} {left[0]}",
            f"ll. {left[2]} {left[1]}",
            f"rr {right[0]} {right[1]}",
            f"rrr {right[0]} {right[1]} {right[2]}",
            f".rr {right[1]} {right[2]}",
            f"lr {left[0]} {right[0]}",
            *(f"before {word}" for word in dict.fromkeys(opening[:10])),
            *(f"after {word}" for word in dict.fromkeys(closing[:10])),
            f"closes {closing[-1]}",
            f"then {' '.join(following[:2])}",
            f"you {'you' in opening} {'you' in closing or 'your' in closing}",
            f"third {not {'he', 'she', 'his', 'her', 'him'}.isdisjoint(right[:25])}",
            f"from start {grade(start)}",
            f"to end {grade(len(words) - found.end)}",
            f"turn ends {words[-1]}",
            f"into recording {grade((self.offsets[found.turn] + start) / 50)}",
            f"out of recording {grade((self.offsets[-1] - self.offsets[found.turn + 1]) / 50)}",
            f"size {len(found.keys)} {bool(found.title)}",
            f"ending {last.whole.removeprefix(last.key)}",
            f"case {written[found.start].text.islower()} {self.finder.is_caseless}",
            f"lexicon {entry.common} {entry.first_name}",
            f"later names {min(len(later - {found.keys[0]}), 3)}",
            f"earlier names {min(len(earlier - {found.keys[0]}), 3)}",
            f"speakers {grade(len(self.sizes) - 1)}",
        ]

    def of_speakers(self, turn: int) -> dict[int, list[str]]:
        """The speakers who have anything to do with a turn."""
        if turn not in self._around:
            self._around[turn] = self._find_around(turn)
        return self._around[turn]

    def _find_around(self, turn: int) -> dict[int, list[str]]:
        clues: dict[int, list[str]] = defaultdict(list)
        for side, step in (("next", 1), ("last", -1)):
            self._add_side(clues, turn, side, step)
        newcomers = (speaker for speaker, first in self.first_turns.items() if first > turn)
        for rank, speaker in enumerate(islice(newcomers, _NEAREST + 1)):
            wait = self.offsets[self.first_turns[speaker]] - self.offsets[turn + 1]
            if wait < 8 * _FLOOR:
                clues[speaker].append(f"newcomer {rank}")
        for speaker, own in clues.items():
            own.append(f"heard before {self.first_turns[speaker] < turn}")
            own.append(f"share {grade(2 * len(self.sizes) * self.share(speaker))}")
            own.append(f"among {grade(len(self.sizes) - 1)}")
        if (sayer := self.speakers[turn]) is not None:
            clues[sayer] = ["says it", f"says it first {self.first_turns[sayer] == turn}"]
        return clues

    def share(self, speaker: int) -> float:
        return self.sizes[speaker] / max(self.offsets[-1], 1)

    def _add_side(self, clues: dict[int, list[str]], turn: int, side: str, step: int) -> None:
        heard: list[int] = []
        contributors: list[int] = []
        floor: Counter[int] = Counter()
        gap = 0
        for other in range(turn + step, turn + step * _REACH, step):
            if not 0 <= other < len(self.words) or gap > 3 * _FLOOR:
                break
            speaker, words = self.speakers[other], self.words[other]
            if speaker is not None and speaker != self.speakers[turn]:
                if speaker not in heard and len(heard) < _NEAREST:
                    own = clues[speaker]
                    own += [f"{side} {len(heard)}", f"{side} gap {grade(gap / 4)}"]
                    own.append(f"{side} size {min(len(heard), 1)} {grade(len(words) / 2)}")
                    if gap < 40:
                        own += self._of_neighbour(other, side)
                    heard.append(speaker)
                if speaker in heard:
                    floor[speaker] += max(min(len(words), _FLOOR - gap), 0)
                    if len(words) > _BACKCHANNEL and speaker not in contributors:
                        clues[speaker].append(f"{side} contributor {len(contributors)}")
                        contributors.append(speaker)
            gap += len(words)
        for speaker, size in floor.most_common(1):
            clues[speaker].append(f"{side} floor {grade(size / 16)}")

    def _of_neighbour(self, turn: int, side: str) -> list[str]:
        words = self.words[turn]
        if side == "last":
            return [f"last ends {' '.join(words[-1:])}", f"last names {'<name>' in words[-12:]}"]
        opening = [word for word in words[:10] if word[0].isalpha()][:5]
        return [
            f"reply opens {' '.join(opening[:1])}",
            f"reply names {'<name>' in words[:8]}",
            f"reply is first {self.first_turns[self.speakers[turn] or 0] == turn}",
            *(f"reply {word}" for word in dict.fromkeys(opening)),
        ]


def only_talked_about(names: Sequence[str], contexts: Sequence[list[str]]) -> set[str]:
    """The names that are never called or introduced, and mostly go on with "he" or "she"."""
    direct = {f"r0 {sign}" for sign in (*SENTENCE_ENDS, ",", "$")}
    direct |= {f"l0 {word}" for word in BEFORE_A_NAME}
    balance: Counter[str] = Counter()
    called = set()
    for name, clues in zip(names, contexts, strict=True):
        balance[name] += 1 if "third True" in clues else -1
        if not direct.isdisjoint(clues):
            called.add(name)
    return {name for name, lead in balance.items() if lead >= 0} - called


def _to_sentence_end(words: list[str]) -> list[str]:
    ends = (at for at, word in enumerate(words) if word in SENTENCE_ENDS or word in "^$")
    return words[: next(ends, len(words)) + 1]
