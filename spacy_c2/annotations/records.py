"""What is kept about a span, in doc.user_data."""

from typing import Any

from spacy.tokens import Span

# Stored formats. They are span extensions, keyed by character offsets, so that they
# outlive retokenizing and Doc.from_docs.
MENTION_RECORD = "c2_mention_v1"
TURN_RECORD = "c2_turn_v1"


def stored(span: Span, name: str) -> dict[str, Any]:
    return span.doc.user_data.get(_storage_key(span, name)) or {}


def store(span: Span, name: str, record: dict[str, Any]) -> None:
    span.doc.user_data[_storage_key(span, name)] = record


def is_mention_key(key: Any) -> bool:
    return isinstance(key, tuple) and key[:2] == ("._.", MENTION_RECORD)


def _storage_key(span: Span, name: str) -> Any:
    """Where spaCy keeps a span extension's value in doc.user_data."""
    return ("._.", name, span.start_char, span.end_char)
