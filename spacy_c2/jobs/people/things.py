"""Tells a product or a place from a person: linking takes it for somebody only now and then."""

import re
from collections import Counter
from collections.abc import Iterable

from ...people.lexicon import is_title
from .recording import Recording

_WORD = re.compile(r"\w+(?:['’][A-Z]\w+)?")
_SENTENCE_ENDS = (".", "?", "!", "…", ":", '"', "“")
_LEAST_PASSED_OVER = 3


class NameUses:
    """How often the first word of each of these names is in a mention, and how often it is not."""

    def __init__(self, names: Iterable[str]) -> None:
        self._words = {word for word in map(_first_word, names) if word != word.lower()}
        self._taken: Counter[str] = Counter()
        self._passed_over: Counter[str] = Counter()

    def add(self, recording: Recording) -> None:
        for turn, line in enumerate(recording.lines):
            text, places = line.text, recording.named_places.get(turn, ())
            for word in _WORD.finditer(text):
                if word[0] not in self._words:
                    continue
                if any(start <= word.start() < end for start, end in places):
                    self._taken[word[0]] += 1
                elif not _opens_sentence(text, word.start()):  # "Will it?" says nothing of Will
                    self._passed_over[word[0]] += 1

    def is_thing(self, name: str) -> bool:
        word = _first_word(name)
        return self._passed_over[word] >= max(_LEAST_PASSED_OVER, self._taken[word])


def _first_word(name: str) -> str:
    words = _WORD.findall(name)
    return next((word for word in words if not is_title(word)), "")


def _opens_sentence(text: str, offset: int) -> bool:
    before = text[max(offset - 3, 0) : offset].rstrip()
    return not before or before.endswith(_SENTENCE_ENDS)
