"""What the conversation calls somebody whom it never names: "Gideon's sister", "the vet"."""

import re
from collections.abc import Mapping, Sequence

from spacy.tokens import Span

from ..annotations import PERSON
from ..people.lexicon import pronoun_form
from . import english as en
from .answers import Answer
from .escaping import printable

_MOST_MODIFIERS = 2
_POSSESSIVE = re.compile(r"['’]s?", re.IGNORECASE)


def describe_clusters(found: Sequence[Answer], names: Mapping[str, str]) -> dict[int, str]:
    """By cluster, the first description of each person who has one and no name."""
    named = {mention.cluster for mention, _, _ in found if mention.character}
    owners = owners_in(found, names)
    descriptions: dict[int, str] = {}
    for answer in found:
        cluster = answer.mention.cluster
        is_wanted = cluster not in named and cluster not in descriptions
        if is_wanted and cluster is not None and (description := describe(answer, owners)):
            descriptions[cluster] = description
    return descriptions


def owners_in(found: Sequence[Answer], names: Mapping[str, str]) -> dict[int, str]:
    """By the index of its last token, the name of each mention that has one."""
    return {m.end - 1: names[m.character] for m, _, _ in found if m.character}


def describe(answer: Answer, owners: Mapping[int, str]) -> str | None:
    """A mention is only the head noun, so this reaches back to its article or its owner."""
    mention, span, turn = answer
    if mention.kind != PERSON or pronoun_form(span.text):
        return None
    doc, opener = span.doc, span.start
    while opener >= max(turn.start, span.start - _MOST_MODIFIERS - 1):
        word, rest = doc[opener].lower_, doc[opener + 1 : span.end]
        if word in en.DETERMINERS and len(rest):
            return _phrase("the", rest)
        if word in en.POSSESSIVES and len(rest):
            return _phrase(f"{owners[opener]}'s" if opener in owners else word, rest)
        if _POSSESSIVE.fullmatch(word) and opener - 1 in owners and len(rest):
            is_verb = pronoun_form(doc[opener - 1].text)  # "she's manager now"
            return None if is_verb else _phrase(f"{owners[opener - 1]}'s", rest)
        if opener < span.start and (not word.isalpha() or word in en.NO_MODIFIERS):
            break
        opener -= 1
    return None


def _phrase(opener: str, rest: Span) -> str:
    return printable(f"{opener} {rest.text}")
