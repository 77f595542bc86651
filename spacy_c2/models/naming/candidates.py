"""Finds the words that may be somebody's name. The network rejects those that are not."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ...people.lexicon import NAME_PARTICLES, ROLES, TITLES
from .words import SENTENCE_ENDS, Entry, Lexicon, Word, code_of

_MOST_WORDS = 3
_UNKNOWN = Entry()
# Without capitals, only these make a name of "mark", or of a word that the lexicon lacks.
BEFORE_A_NAME = frozenset("im am is names thanks you hi hey hello welcome ahead with".split())
_NEVER_NAMES = ROLES | frozenset(TITLES) | frozenset("i ok mm hmm uh um".split())


class Candidate(NamedTuple):
    turn: int
    start: int  # in the turn's words, after any title
    end: int
    keys: tuple[str, ...]
    text: str
    title: str


class CandidateFinder:
    """`expected` holds words that are known to be names here, such as those of a cast."""

    def __init__(
        self, turns: Sequence[Sequence[Word]], lexicon: Lexicon, expected: Collection[str] = ()
    ) -> None:
        self.turns, self.lexicon, self.expected = turns, lexicon, expected
        self.lower_case = {word.key for turn in turns for word in turn if word.text.islower()}
        self.capitalised = {
            word.key
            for turn in turns
            for before, word in zip(turn, turn[1:], strict=False)
            if word.text[0].isupper() and before.text not in SENTENCE_ENDS
        } - {"i"}
        self.is_caseless = len(self.capitalised) * 200 <= len(self.lower_case)

    def entry(self, key: str) -> Entry:
        entry = self.lexicon.get(code_of(key), _UNKNOWN)
        return entry._replace(first_name=2) if key in self.expected else entry

    def __iter__(self) -> Iterator[Candidate]:
        for number, words in enumerate(self.turns):
            end = 0
            for start in range(len(words)):
                if start < end or not self._opens_name(words, start):
                    continue
                end = self._end_of_name(words, start)
                yield Candidate(
                    number,
                    start,
                    end,
                    tuple(word.key for word in words[start:end]),
                    " ".join(_as_name(word, i > 0) for i, word in enumerate(words[start:end])),
                    _as_name(words[start - 1]) if self._follows_title(words, start) else "",
                )

    def _follows_title(self, words: Sequence[Word], at: int) -> bool:
        if not at or words[at - 1].whole not in TITLES:
            return False
        return words[at - 1].text[0].isupper() or words[at - 1].key in ("mr", "mrs", "ms", "dr")

    def _opens_name(self, words: Sequence[Word], at: int) -> bool:
        word = words[at]
        entry = self.entry(word.key)
        if (entry.common == 3 and not entry.first_name and word.text.islower()) or not _fits(word):
            return False
        if self._follows_title(words, at):
            return word.text[0].isupper() or self.is_caseless
        if word.text.islower():
            if entry.first_name and not entry.common:
                return True
            if not self.is_caseless:
                return False
            is_cued = at > 0 and words[at - 1].whole in BEFORE_A_NAME
            if entry.first_name == 2:
                return is_cued or entry.common < 3
            return is_cued and not entry.common
        if word.text.isupper() and len(word.text) > 2 and not entry.first_name:
            return False
        if entry.common < 2:
            return True
        is_called = entry.first_name == 2 and at + 1 < len(words) and words[at + 1].text in ",?"
        return bool(entry.first_name) and (is_called or word.key in self.capitalised)

    def _end_of_name(self, words: Sequence[Word], start: int) -> int:
        end, size = start + 1, 1
        is_shouted = words[start].text.isupper() and len(words[start].text) > 2
        for at in range(start + 1, min(start + 5, len(words))):
            word, before = words[at], words[at - 1]
            if size == _MOST_WORDS or before.key != before.whole:
                break
            if word.text in NAME_PARTICLES or word.text == "St" or _is_initial(word):
                continue
            if self.is_caseless and word.text.islower():
                entry = self.entry(word.key)
                goes_on = not entry.common or (entry.common < 3 and entry.surname > 0)
            else:
                goes_on = word.text[0].isupper() and word.text.isupper() == is_shouted
            if not goes_on or not _fits(word) or word.key == before.key:
                break
            end, size = at + 1, size + 1
        return end


def _is_initial(word: Word) -> bool:
    return len(word.text) == 1 and word.text.isupper() and word.text != "I"


def _fits(word: Word) -> bool:
    letters = word.key.replace("-", "")
    return 1 < len(letters) < 30 and letters.isalpha() and word.key not in _NEVER_NAMES


def _as_name(word: Word, may_be_particle: bool = False) -> str:
    if may_be_particle and word.text in NAME_PARTICLES:
        return word.text
    has_one_case = word.text.islower() or (word.text.isupper() and len(word.text) > 2)
    return word.text.title() if has_one_case else word.text
