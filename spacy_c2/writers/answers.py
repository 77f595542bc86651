"""What the formats share: each answer in its place, and how its parts read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations import TURNS, Mention, get_mentions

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


def word_end(text: str, end: int) -> int:
    """Where the written word ends: after "I'm", for a mention that ends after "I"."""
    rest = _REST_OF_WORD.match(text, end)
    return rest.end() if rest else end
