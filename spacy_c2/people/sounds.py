"""How alike two words are to the ear and the eye, and which are nicknames of which."""

import re
from functools import cache, lru_cache

from jellyfish import metaphone
from nicknames import NickNamer
from rapidfuzz.distance import Indel, JaroWinkler

# Metaphone reads English. These spellings sound otherwise in the names of other languages.
_RESPELLINGS = ((r"^(?:[jy]|gi(?=[aou]))", "j"), ("ch", "k"), ("w", "v"), ("th", "t"))
# What a recogniser confuses: a consonant with and without voice, and the two nasals.
_CONFUSED = str.maketrans("BNX", "PMS")


@lru_cache(maxsize=65536)
def likeness(one: str, other: str) -> float:
    """From 0 to 1, for words in lower case. "yoakim" and "joachim" have about 0.85."""
    if one == other:
        return 1.0
    by_ear = Indel.normalized_similarity(sound_of(one), sound_of(other)) if sound_of(one) else 0
    return (by_ear + JaroWinkler.similarity(_respelt(one), _respelt(other), prefix_weight=0.05)) / 2


@lru_cache(maxsize=65536)
def sound_of(word: str) -> str:
    """The consonants that are heard, after a mark for an opening vowel."""
    return re.sub("^[AEIOU]", "A", metaphone(_respelt(word))).translate(_CONFUSED)


@lru_cache(maxsize=65536)
def full_forms(nickname: str) -> frozenset[str]:
    """The first names that a word may be short for: "kate" is short for several."""
    return frozenset(_nicknames().canonicals_of(nickname))


@lru_cache(maxsize=65536)
def is_first_name(word: str) -> bool:
    """Whether a word is among the common English first names, which have nicknames."""
    return bool(full_forms(word) or _nicknames().nicknames_of(word))


@lru_cache(maxsize=65536)
def _respelt(word: str) -> str:
    for spelling, sound in _RESPELLINGS:
        word = re.sub(spelling, sound, word)
    return word


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
