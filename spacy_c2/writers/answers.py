"""What the formats share: each answer in its place, and how its parts read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations import TURNS, Mention, get_mentions
from ..people.lexicon import Form, pronoun_form
from . import english

_REST_OF_WORD = re.compile(r"(?:['’]?[^\W_]){0,20}")


class Answer(NamedTuple):
    """A mention, its span, and its turn, which is the whole Doc for a mention outside any."""

    mention: Mention
    span: Span
    turn: Span


def answers(doc: Doc) -> Iterator[Answer]:
    """The Doc's answers in reading order, an outer mention before those inside it."""
    mentions, turns = get_mentions(doc), list(doc.spans.get(TURNS, ()))
    for mention in sorted(mentions, key=lambda m: (m.start, -m.end)):
        turn = doc[:] if mention.turn is None else turns[mention.turn]
        yield Answer(mention, doc[mention.start : mention.end], turn)


def form_of(words: str) -> Form | None:
    """The form of a pronoun, or of a phrase such as "you guys" or "let's"."""
    words = words.lower()
    if words in english.PRONOUN_PHRASES:
        return Form.SECOND
    return Form.WE if words in ("'s", "’s", "let's", "let’s") else pronoun_form(words)


def word_end(text: str, end: int) -> int:
    """Where the written word ends: after "I'm", for a mention that ends after "I"."""
    rest = _REST_OF_WORD.match(text, end)
    return rest.end() if rest else end


def clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
