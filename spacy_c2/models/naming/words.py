"""A turn's words, and what is known of each: how common it is, and whether it is a name."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

_WORD = re.compile(r"[^\W_]+(?:(?:['’]|-(?=[A-Z])|\.(?=[a-z]{2}))[^\W_]+)*|\.\.\.|--|[.,?!:;…—]")
_CLITIC = re.compile(r"['’](?:s|ll|d|ve|re|m)$")
_ABBREVIATION = re.compile(
    r"\b((?i:mr|mrs|ms|mx|dr|prof|st)|(?<=[a-z] )[A-HJ-Z](?=\. [A-Z]))\.(?= )"
)
SENTENCE_ENDS = frozenset((".", "?", "!", "...", "…"))


class Entry(NamedTuple):
    """Each is a grade from 0. A word that the lexicon lacks has 0 for all."""

    common: int = 0  # up to 3, by the number of recordings that have it in lower case
    first_name: int = 0  # 1 in a few countries, 2 in English or in many
    surname: int = 0
    countries: int = 0  # by the number in which it is a first name


Lexicon = Mapping[int, Entry]  # by the code of a word's key


class Word(NamedTuple):
    text: str  # as written, without "'s" or "'ll"
    key: str  # the same, folded
    whole: str  # folded with its ending, so that "I'm" and "im" are one


def split_words(text: str) -> list[Word]:
    """Words, and the punctuation that marks a pause."""
    return [_word(found) for found in _WORD.findall(_prepared(text))]


def word_places(text: str) -> list[tuple[int, int]]:
    """The characters that each of `split_words` covers."""
    return [found.span() for found in _WORD.finditer(_prepared(text))]


def fold(text: str) -> str:
    """In lower case, without accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ł", "l"))
    return "".join(c for c in letters if c not in "'’" and not unicodedata.combining(c))


@lru_cache(maxsize=65536)
def code_of(text: str) -> int:
    """The weights hold these codes, and no words."""
    return crc32(text.encode())


def _prepared(text: str) -> str:
    """The stop in "Dr." ends no sentence."""
    return _ABBREVIATION.sub(r"\1 ", unicodedata.normalize("NFC", text))


@lru_cache(maxsize=65536)
def _word(text: str) -> Word:
    bare = _CLITIC.sub("", text)
    return Word(bare, fold(bare), fold(text))
