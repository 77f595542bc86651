"""Tells a name, however it was heard, from a title or a description."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from ...people.lexicon import ROLES, TITLES, pronoun_form

_DESCRIBING = frozenset({*ROLES, *TITLES}) | frozenset(
    """
    a an the this that my your our his her their of for and s first deputy chief vice co head lead
    senior honor honour honourable right minister secretary cabinet commissioner chairman
    chairwoman member speaker counsel general inspector clerk leader project marketing industrial
    user interface designer expert advisor adviser analyst artist author maintainer creator founder
    engineer developer producer editor mentor intern trainee panelist panellist colleague coworker
    champion hero fan visitor character individual person somebody someone anybody nobody mate
    fellow chap lad partner wife husband daughter child cousin neighbor neighbour landlord
    soldier ceo cto pm mc
    """.split()
)
# "photos" is 0.55 like "Potuz", and "landlady" 0.33 like "Marta".
_LEAST_LIKENESS = 0.4


def is_heard_name(words: str, spellings: Iterable[str]) -> bool:
    """Whether words that stand for a named person are their name.

    `spellings` are the other ways in which the conversation writes that name. A recogniser may
    put a common word in a name's place, so words in lower case count if they are like one.
    """
    parts = _words(words)
    said = "".join(parts)
    known = [word for spelling in spellings for word in _words(spelling)]
    if pronoun_form(words) or _DESCRIBING.issuperset(parts):
        return False
    if not words.islower() or not said.isalpha():
        return True
    return any(SequenceMatcher(None, said, word).ratio() >= _LEAST_LIKENESS for word in known)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
