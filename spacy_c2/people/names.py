"""How well one name fits another: "Rach", "Rachel", "Ms. Green" and "Rachel Green"."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from .lexicon import TITLES
from .sounds import full_forms, likeness, sound_of

_POSSESSIVE = re.compile(r"(?: ?['’](?:s|ll|d|ve)|\W)+$", re.IGNORECASE)


class Fit(IntEnum):
    """How a name that is said fits somebody's name. From PART up, it is theirs."""

    NONE = 0
    LIKE = 1  # Pheebs, Phoebe
    SURNAME = 2  # Mr. Hale, Tom Hale
    LONGER = 3  # Tom Hale, Tom
    SHORT = 4  # Rach, Rachel
    PART = 5  # Tom, Tom Hale
    SAME = 6


@dataclass(frozen=True)
class Name:
    words: tuple[str, ...]
    title: str

    @property
    def gender(self) -> int:
        return TITLES.get(self.title, 0)

    @property
    def index_keys(self) -> set[str]:
        """Two names that fit at all share one of these."""
        words = {*self.words, *(full for word in self.words for full in full_forms(word))}
        return {key for word in words for key in (word[:2], f"={word}")}

    @property
    def sound_key(self) -> str:
        """Two names that are heard alike mostly share this."""
        return f"~{sound_of(self.words[0])[:2]}" if self.words else "~"


def tidy_name(text: str) -> str:
    """A name as it is written, without a possessive ending or closing punctuation."""
    text = " ".join(text.split())
    # Only the tail is searched, which keeps the time linear.
    return text[:-12] + _POSSESSIVE.sub("", text[-12:]) or text


@lru_cache(maxsize=65536)
def parse_name(text: str) -> Name:
    letters = unicodedata.normalize(
        "NFKD", tidy_name(text).casefold().replace("ł", "l").replace("ø", "o")
    )
    words = re.findall(r"\w+(?:'\w+)?", "".join(c for c in letters if not unicodedata.combining(c)))
    has_title = len(words) > 1 and words[0] in TITLES
    return Name(tuple(words[has_title:]), words[0] if has_title else "")


def fit(said: Name, name: Name) -> Fit:
    if not said.words or not name.words or said.gender * name.gender < 0:
        return Fit.NONE
    if said == name:
        return Fit.SAME
    if set(said.words) <= set(name.words):
        # Mrs. Hale may be Tom Hale's mother.
        is_surname = said.gender and not name.gender and said.words[0] != name.words[0]
        return Fit.SURNAME if is_surname else Fit.PART
    if set(name.words) < set(said.words):
        return Fit.LONGER
    if len(said.words) > 1 and said.words[-1] != name.words[-1]:
        return Fit.NONE
    return _first_name_fit(said.words[0], name.words[0])


def heard_as(said: Name, name: Name) -> float:
    """How like a name, or its first name or the start of that, another sounds, from 0 to 1."""
    if not said.words or not name.words:
        return 0.0
    first, whole = said.words[0], likeness("".join(said.words), "".join(name.words))
    if len(said.words) > 1 and len(name.words) > 1:
        return min(whole, likeness(said.words[-1], name.words[-1]) + 0.1)
    shortened = likeness(first, name.words[0][: len(first) + 1]) - 0.08
    return max(whole, shortened, likeness(first, name.words[0]))


def _first_name_fit(said: str, name: str) -> Fit:
    stem = re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(?:ie|ey|[yse])$", "", said))
    if name in full_forms(said) or (len(stem) > 2 and name.startswith(stem)):
        return Fit.SHORT
    if said in full_forms(name) or (len(name) > 2 and said.startswith(name)):
        return Fit.LIKE
    if said[:2] == name[:2] and (len(said) == 2 or _skeleton(stem) == _skeleton(name)):
        return Fit.LIKE
    return Fit.NONE


def _skeleton(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", re.sub("[aeiouy]", "", word))
