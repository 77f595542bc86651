"""What a word's spelling says about coreference: its pronoun class, stem and repeats."""

from collections.abc import Sequence

import numpy
from spacy.lang.en.stop_words import STOP_WORDS

from ..arrays import Ints, ints

_PRONOUNS = (
    "i me my mine myself",
    "we us our ours ourselves",
    "you your yours yourself yourselves",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them their theirs themselves",
    "this that these those",
)
_CLASS_OF = {word: row for row, words in enumerate(_PRONOUNS, start=1) for word in words.split()}
PRONOUN_CLASSES = len(_PRONOUNS) + 1
REPEATS = 10
_STEM = 5  # letters


def pronoun_classes(words: Sequence[str]) -> Ints:
    """0 for a word that is no pronoun."""
    return ints(_CLASS_OF.get(word.lower(), 0) for word in words)


def stems(words: Sequence[str]) -> Ints:
    """Equal for words that begin alike, and 0 for function words and punctuation."""
    numbers: dict[str, int] = {}
    return ints(
        numbers.setdefault(word[:_STEM], len(numbers) + 1)
        if word[0].isalnum() and word not in STOP_WORDS
        else 0
        for word in map(str.lower, words)
    )


def repeats(stems: Ints) -> Ints:
    """Whether a stem comes never, once or more often before each word, and after it."""
    counts, order = numpy.bincount(stems), stems.argsort(kind="stable")
    before = numpy.empty_like(stems)
    before[order] = numpy.arange(len(stems)) - (counts.cumsum() - counts)[stems[order]]
    after = counts[stems] - before - 1
    return numpy.where(stems > 0, 1 + 3 * before.clip(max=2) + after.clip(max=2), 0)
