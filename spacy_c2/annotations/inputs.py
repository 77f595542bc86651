"""What a user may set on a Doc besides its turns."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from .extensions import install_extensions
from .keys import GENRE, GIVEN_MENTIONS
from .retokenizing import moved_by_retokenizing


def get_given_mentions(doc: Doc) -> list[Span] | None:
    if GIVEN_MENTIONS not in doc.spans:
        return None
    if (moved := moved_by_retokenizing(doc, GIVEN_MENTIONS)) is None:
        return list(doc.spans[GIVEN_MENTIONS])
    return [doc.char_span(*place, alignment_mode="expand") or doc[0:0] for _, place in moved]


def get_cast(doc: Doc) -> Any:
    install_extensions()
    return doc._.cast


def set_cast(doc: Doc, cast: Iterable[Any]) -> None:
    install_extensions()
    doc._.cast = list(cast) or None


def get_genre(doc: Doc) -> str:
    return str(doc.user_data.get(GENRE) or "")
