"""Notices span groups that retokenizing has left on the wrong tokens."""

import struct
from typing import Any

import srsly
from spacy.tokens import Doc


def moved_by_retokenizing(doc: Doc, key: str) -> list[tuple[str, tuple[int, int]]] | None:
    """Each span's label and characters, if retokenizing has left the group on the wrong tokens.

    The spans still hold their character offsets, which only their serialized form shows.
    """
    packed: Any = srsly.msgpack_loads(doc.spans[key].to_bytes())
    rows = [struct.unpack(">QQQllll", span)[2:] for span in packed["spans"]]
    if all(
        end <= len(doc)
        and (start == end or [doc[start].idx, doc[end - 1].idx + len(doc[end - 1])] == chars)
        for _, start, end, *chars in rows
    ):
        return None
    rows.sort(key=lambda row: row[1])
    return [(doc.vocab.strings[label], (start, end)) for label, _, _, start, end in rows]
