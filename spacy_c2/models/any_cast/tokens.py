"""What the detector knows of a token besides its vector, and the mentions its tags make."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress

import numpy
from numpy.typing import NDArray

from ...people.lexicon import (
    NAME_PARTICLES,
    PRONOUNS,
    TERMS_OF_ADDRESS,
    Form,
    bare_word,
    is_title,
    pronoun_form,
)
from ...people.names import parse_name
from ..arrays import Ints, ints
from ..conversation import Conversation
from .detector import Tag

Span = tuple[int, int]
_ALWAYS_PEOPLE = frozenset("i me my myself you your yours yourself he him his she her".split())
_SHORT_TITLES = frozenset("mr mrs ms mx dr prof".split())
_JOINS_PEOPLE = frozenset(["and", "or", "&", "'s", "’s"])
_NO_NAMES = frozenset([*PRONOUNS, "the"])
_LONGEST_NAME = 8
_LIKENESSES = (0.6, 0.68, 0.75, 0.82, 0.9)
_LOWER_CASE_NAME = len(_LIKENESSES) + 1
_SURELY_NOBODY = 0.8


def token_features(words: Sequence[str]) -> Ints:
    return numpy.array([_describe(word) for word in words], dtype=numpy.int64).reshape(-1, 2)


def sounds_known(conversation: Conversation) -> Ints:
    """How like the name of a speaker or of somebody in the cast each token is."""
    roster = conversation.roster
    known = (c for c in roster.characters[: roster.known_size] if c.has_proper_name)
    names = {word for character in known for name in character.names for word in name.words}
    names -= _NO_NAMES

    def grade(word: str) -> int:
        if len(word) < 3 or not word.isalpha() or word.lower() in _NO_NAMES:
            return 0
        if word.islower():
            return _LOWER_CASE_NAME * (word in names)
        said = parse_name(word)
        if names.intersection(said.words):
            return _LOWER_CASE_NAME + 1
        return bisect_right(_LIKENESSES, max(roster.sound_alikes(said).values(), default=0))

    grades = {word: grade(word) for word in set(conversation.words)}
    return ints(grades[word] for word in conversation.words)


def find_mentions(
    conversation: Conversation, tags: NDArray[numpy.float32]
) -> tuple[list[Span], list[bool]]:
    """The mentions that tag probabilities mark, and which of them are names."""
    words, turn_of = conversation.words, conversation.turn_of
    is_certain = numpy.array([word.lower() in _ALWAYS_PEOPLE for word in words])
    # Only a sure detector overrules them, as for the "I" of "I/O" and of "World War I".
    is_certain &= tags[:, Tag.OUTSIDE] < _SURELY_NOBODY
    _join_hyphenated(conversation, tags)
    for index in _known_names(conversation):
        if tags[index, Tag.OUTSIDE] >= 0.5:
            tags[index] = numpy.arange(len(Tag)) == Tag.NAME
    is_mention = ((tags[:, Tag.OUTSIDE] < 0.5) | is_certain) & conversation.in_turn
    spans: list[Span] = []
    names: list[bool] = []
    for index in numpy.flatnonzero(is_mention).tolist():
        is_name = _is_name(words[index], tags[index])
        continues = (
            is_name
            and bool(spans and names[-1])
            and spans[-1][1] == index
            and turn_of[index - 1] == turn_of[index]
            and index - spans[-1][0] < _LONGEST_NAME
            and tags[index, Tag.MORE_NAME] > tags[index, Tag.NAME]
        )
        if continues and _breaks_case(words[index - 1], words[index]):
            continue
        if continues:
            spans[-1] = (spans[-1][0], index + 1)
        elif any(letter.isalpha() for letter in words[index]):
            start = with_title(conversation, index) if is_name else index
            while spans and spans[-1][1] > start:
                start = min(start, spans.pop()[0])
                names.pop()
            spans.append((start, index + 1))
            names.append(is_name)
    spans = [_without_closing_marks(words, span) for span in spans]
    # A title alone, as in "thank you, Doctor", is not a name.
    is_bare = [
        end - start == 1 and bare_word(words[start]) in TERMS_OF_ADDRESS for start, end in spans
    ]
    return spans, [name and not bare for name, bare in zip(names, is_bare, strict=True)]


def given_with_names(
    conversation: Conversation, given: Sequence[Span], tags: NDArray[numpy.float32]
) -> tuple[list[Span], list[bool]]:
    """The given mentions, and the names that they leave out: a given "he" needs its "Tom"."""
    is_name = dict(zip(given, _which_are_names(conversation.words, given, tags), strict=True))
    taken = numpy.zeros(len(conversation.words), dtype=bool)
    for start, end in given:
        taken[start:end] = True
    names = compress(*find_mentions(conversation, tags))
    left_out = [(start, end) for start, end in names if not taken[start:end].any()]
    # Whoever gives more names and nouns than that has already said which of them are people.
    if len(left_out) >= sum(not pronoun_form(conversation.doc[a:b].text) for a, b in given):
        is_name |= dict.fromkeys(left_out, True)
    spans = sorted(is_name)
    return spans, [is_name[span] for span in spans]


def _which_are_names(
    words: Sequence[str], spans: Sequence[Span], tags: NDArray[numpy.float32]
) -> list[bool]:
    """Given spans may be whole phrases, and "a friend of Tom" is not a name."""

    def is_name(start: int, end: int) -> bool:
        spelt = [index for index in range(start, end) if words[index][0].isalpha()]
        named = [
            index
            for index in spelt
            if _is_name(words[index], tags[index]) and words[index].lower() not in TERMS_OF_ADDRESS
        ]
        others = [words[index] for index in spelt if index not in named]
        return (
            bool(named)
            and all(w[0].isupper() or is_title(w) or w in NAME_PARTICLES for w in others)
            and not _JOINS_PEOPLE.intersection(words[start : end - 1])
        )

    return [is_name(start, end) for start, end in spans]


def with_title(conversation: Conversation, start: int) -> int:
    """Where a name starts, once a title before it is counted in."""
    words = conversation.words
    before = start - 1
    if before > 0 and words[before] == "." and words[before - 1].lower() in _SHORT_TITLES:
        before -= 1
    if before < 0 or not conversation.in_turn[before] or not is_title(words[before]):
        return start
    # "I miss Tom" and "the doctor Tom saw" have no title.
    is_written_as_title = words[before][0].isupper() or words[before].rstrip(".") in _SHORT_TITLES
    is_same_turn = conversation.turn_of[before] == conversation.turn_of[start]
    return before if is_written_as_title and is_same_turn else start


def _known_names(conversation: Conversation) -> Iterator[int]:
    """Tokens capitalised as the first name or alias of a speaker or a member of the cast."""
    words = conversation.words
    characters = (c for c in conversation.roster.characters if c.has_proper_name)
    names = (name for character in characters for name in character.names)
    known = {word for name in names for word in name.words[:1] if len(word) > 2} - _NO_NAMES
    for index, word in enumerate(words):
        if conversation.roster.alias_ending_in(word):
            yield index
        elif word[0].isupper() and not word.isupper() and word.casefold() in known:
            # "Will you?" has its capital from opening the sentence.
            before = words[index - 1] if index else "."
            if before[0].isalpha() or before == "," or words[index + 1 : index + 2] == [","]:
                yield index


def _join_hyphenated(conversation: Conversation, tags: NDArray[numpy.float32]) -> None:
    """ "Anne-Sophie" is one name, and the stutter "Ra-Rachel" is not."""
    words, doc = conversation.words, conversation.doc
    for index in (at for at in range(1, len(words) - 1) if words[at] == "-"):
        first, second = words[index - 1], words[index + 1]
        if (
            all(
                tags[at, Tag.OUTSIDE] < 0.5 and _is_name(words[at], tags[at])
                for at in (index - 1, index + 1)
            )
            and not (doc[index - 1].whitespace_ or doc[index].whitespace_)
            and not second.startswith(first)
        ):
            tags[index : index + 2] = numpy.arange(len(Tag)) == Tag.MORE_NAME


def _breaks_case(before: str, word: str) -> bool:
    return before[0].isupper() and word.islower() and word not in NAME_PARTICLES


def _is_name(word: str, tags: NDArray[numpy.float32]) -> bool:
    return pronoun_form(word) is None and tags[Tag.NAME] + tags[Tag.MORE_NAME] > tags[Tag.OTHER]


def _without_closing_marks(words: Sequence[str], span: Span) -> Span:
    start, end = span
    while end - start > 1 and not words[end - 1][0].isalnum():
        end -= 1
    return start, end


@lru_cache(maxsize=65536)
def _describe(word: str) -> tuple[int, int]:
    case = 4 if not word[0].isalpha() else 3 if word.isupper() else 2 if word[0].isupper() else 1
    if word.isspace():
        case = 0
    if is_title(word):
        return case, Form.NAME
    return case, pronoun_form(word) or (len(Form) if bare_word(word) in TERMS_OF_ADDRESS else 0)
