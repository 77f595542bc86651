"""Whether a name can stand in a pronoun's place. Every doubt is answered with no."""

import re
from collections.abc import Callable
from enum import Enum, auto
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from . import english as en

_TOKEN = re.compile(r"\w+(?:['-]\w+)*|\.{2,}|\S|\n")
# Part of a stutter, a compound, an address or "he/she".
_GLUED_BEFORE = re.compile(r"\w[-/'.]?$|[/@#]$")
_GLUED_AFTER = re.compile(r"\w|[-/'.@]\w|/|-(?!-)")
_SENTENCE_ENDS = frozenset(".?!")
_CLAUSE_ENDS = _SENTENCE_ENDS | {"", ",", ";", ":", ")", "]", "”"}


class Role(Enum):
    PERSON = auto()  # "Ana"
    OWNER = auto()  # "Ana's"


class Context(NamedTuple):
    """A pronoun, the text of its turn on each side, and its Penn Treebank tag if it has one."""

    before: str
    word: str
    after: str
    tag: str = ""


class _Sentence:
    """The lower-case words and marks around a pronoun. Past either end, a word is ""."""

    def __init__(self, before: str, word: str, after: str, tag: str) -> None:
        self.word, self.tag = word, tag
        self.before = [token for token in _TOKEN.findall(before.lower()) if token != "\n"]
        self.after = _TOKEN.findall(after.lower())
        self.earlier, self.previous = ["", "", *self.before][-2:]
        self.next, self.later = [*self.after, "", ""][:2]

    def rest(self) -> list[str]:
        return list(takewhile(lambda token: token not in _SENTENCE_ENDS, self.after))


def role_of(context: Context, name: str) -> Role | None:
    """The form in which the name fits, or None if the pronoun had better stay."""
    before, word, after = (part.replace("’", "'") for part in context[:3])
    word = word.lower()
    if word in ("he", "she") and re.match(r"'s\b", after) and not name.endswith(("s", "x", "z")):
        after = " is" + after[2:]
    if word not in _RULES or _GLUED_BEFORE.search(before[-2:]) or _GLUED_AFTER.match(after):
        return None
    sentence = _Sentence(before, word, after, context.tag)
    if _is_fixed(sentence) or sentence.next in name.lower().split():  # "call me Ana"
        return None
    role = _RULES[word](sentence)
    if role is Role.OWNER and (_is_fixed_owner(sentence) or name.endswith(("'s", "’s"))):
        return None
    return role


def _is_fixed(s: _Sentence) -> bool:
    """Set phrases, stutters and "he or she"."""
    pairs = (f"{s.previous} {s.word}", f"{s.word} {s.next}")
    if s.word in (s.previous, s.next) or not en.SET_PHRASES.isdisjoint(pairs):
        return True
    other = en.OTHER_GENDER.get(s.word, ())
    return (s.next == "or" and s.later in other) or (s.previous == "or" and s.earlier in other)


def _is_fixed_owner(s: _Sentence) -> bool:
    return s.next == "own" and s.previous in ("on", "of")


def _owner(s: _Sentence) -> Role | None:
    return Role.OWNER


def _determiner(s: _Sentence) -> Role | None:
    """My, your and their need a noun, which "Oh my!" and "my, uh" lack."""
    return Role.OWNER if s.next[:1].isalnum() or s.next in ('"', "“", "$") else None


def _object(s: _Sentence) -> Role | None:
    return None if _is_echoed(s) else Role.PERSON


def _he_or_she(s: _Sentence) -> Role | None:
    """The verb already agrees. A name cannot end a tag question, or "here he is"."""
    is_fronted = s.previous in ("here", "there", "off") and not _is_word(s.earlier)
    if is_fronted or s.next == "who" or _is_tag(s.earlier, s.previous, s.next, s.later):
        return None
    return Role.PERSON


def _subject(s: _Sentence) -> Role | None:
    """I, you or they, where the verb is the same for a name: a modal or a past tense."""
    if s.previous in en.AGREEING or _is_tag(s.earlier, s.previous, s.next, s.later):
        return None
    verb = _skip_adverbs(s.after)
    if verb in en.AGREEING - {"do", "have"} or verb in en.GROUP_WORDS or _is_echoed(s):
        return None
    opens_clause = not _is_word(s.earlier) or s.earlier in en.CLAUSE_OPENERS
    is_question = s.previous in en.INVARIANT and opens_clause and _is_word(s.next)
    if is_question or (_is_invariant(verb) and not _has_second_verb(s)):
        return Role.PERSON
    return None


def _you(s: _Sentence) -> Role | None:
    follows_governor = s.previous in en.PREPOSITIONS or s.previous in en.TAKES_A_PERSON
    is_partitive = s.previous == "of" and s.earlier in en.QUANTIFIERS
    # Anything else may be a verb ("what it's for you know") or a noun ("to you people").
    ends_phrase = s.next in _CLAUSE_ENDS or s.next in en.AFTER_AN_OBJECT
    if follows_governor and ends_phrase and not is_partitive:
        return _object(s)
    return _subject(s)


def _her(s: _Sentence) -> Role | None:
    if s.next == "own":
        return Role.OWNER
    if s.next == "," and (s.later in en.FILLERS or s.later == "her"):
        return None
    if s.next in _CLAUSE_ENDS or s.next in en.AFTER_AN_OBJECT or s.next in en.NEVER_OWNED:
        may_be_adjective = s.next == "later" and _is_word(s.later)
        return None if may_be_adjective else Role.PERSON
    if not _is_word(s.next) or s.next in en.FILLERS:
        return None
    if s.tag in ("PRP", "PRP$"):
        return Role.OWNER if s.tag == "PRP$" else Role.PERSON
    return _her_before_open_word(s)


def _her_before_open_word(s: _Sentence) -> Role | None:
    """Without a tagger, only word lists tell "let her go" from "let her dog out"."""
    if not _is_word(s.previous):
        return Role.OWNER
    if s.previous in en.TAKES_A_VERB and s.next in en.PLAIN_VERBS:
        return Role.PERSON
    if s.next == "back" and s.previous in en.BEFORE_A_BACK:
        return Role.OWNER
    if _has_particle(s):
        return Role.PERSON
    if s.next in ("last", "next", "every") and s.later in en.PERIODS:
        return None if s.previous in en.PREPOSITIONS | en.AUXILIARIES else Role.PERSON
    if s.next in en.OWNED:
        return Role.OWNER
    if s.next.endswith("ly") and s.later in _CLAUSE_ENDS and s.next not in en.NOUNS_IN_LY:
        return Role.PERSON
    is_doubtful = (
        s.previous in en.TAKES_TWO_OBJECTS
        or s.previous in en.TAKES_A_VERB
        or s.next in en.OWNED_OR_NOT
        or s.next.endswith(("ly", "ing", "ed"))
        or s.next[0].isdigit()
    )
    return None if is_doubtful else Role.OWNER


def _has_particle(s: _Sentence) -> bool:
    """Whether the next word belongs to the verb: "ring her back", but not "her back door"."""
    if s.next == "right":
        return s.later in ("back", "now", "away") and s.previous in en.NOT_OWNED_AFTER["back"]
    ends_phrase = (
        not _is_word(s.later)
        or s.later in en.AFTER_AN_OBJECT | en.NEVER_OWNED | en.ENDS_AFTER_AN_OBJECT
        or s.later in ("first", "last", "next", "right", "please", "home")
        or s.later.endswith("ly")
    )
    if s.next in en.ENDS_AFTER_AN_OBJECT:
        return ends_phrase and s.previous not in en.PREPOSITIONS
    return ends_phrase and s.previous in en.NOT_OWNED_AFTER.get(s.next, ())


def _is_tag(earlier: str, verb: str, next: str, later: str) -> bool:
    """Whether a pronoun with these neighbours ends a tag such as ", isn't he?"."""
    if verb not in en.AUXILIARIES or _is_word(later if next == "not" else next):
        return False
    return not _is_word(earlier) or (verb.endswith("n't") and earlier != "why")


def _is_echoed(s: _Sentence) -> bool:
    """Whether a later word needs the pronoun: "I did it myself", "You called, didn't you?"."""
    rest = s.rest()
    reflexives, possessive = en.ECHOES.get(s.word, ((), ""))
    if any(word in reflexives for word in rest) or (possessive, "own") in pairwise(rest):
        return True
    words = ["", "", *rest, "", ""]
    return any(
        _is_tag(words[i - 2], words[i - 1], words[i + 1], words[i + 2])
        for i, word in enumerate(words)
        if word == s.word
    )


def _has_second_verb(s: _Sentence) -> bool:
    """Whether the subject may also govern a present tense, as in "I left and feel fine"."""
    rest = s.rest()
    joined = (_skip_adverbs(rest[i + 1 :]) for i, w in enumerate(rest) if w in ("and", "but", "or"))
    return any(
        _is_word(word) and not _is_invariant(word) and word.split("'")[0] not in en.STARTS_A_NOUN
        for word in joined
    )


def _is_invariant(verb: str) -> bool:
    is_regular_past = verb.endswith("ed") and not verb.endswith("eed") and verb.isalpha()
    return verb in en.INVARIANT or verb in en.PAST or (is_regular_past and verb not in en.NOT_PAST)


def _skip_adverbs(words: list[str]) -> str:
    return next(dropwhile(en.ADVERBS.__contains__, words), "")


def _is_word(token: str) -> bool:
    return token[:1].isalnum()


_RULES: dict[str, Callable[[_Sentence], Role | None]] = {
    **dict.fromkeys(("i", "they"), _subject),
    **dict.fromkeys(("he", "she"), _he_or_she),
    **dict.fromkeys(("me", "him", "them"), _object),
    **dict.fromkeys(("my", "your", "their"), _determiner),
    **dict.fromkeys(("mine", "yours", "his", "hers", "theirs"), _owner),
    "you": _you,
    "her": _her,
}
