"""Joins linked Docs into one."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import C2Error
from .extensions import install_extensions
from .mentions import cluster_keys, get_mentions, written_keys
from .records import is_mention_key


def join_docs(docs: Sequence[Doc]) -> Doc:
    """As `Doc.from_docs`, but the clusters are renumbered, so each Doc's people stay apart."""
    if len(keys := set(map(written_keys, docs))) != 1:
        raise C2Error("Give one or more Docs, all linked with the same output keys.")
    install_extensions()
    ((_, prefix),) = keys
    for doc in docs:
        get_mentions(doc)  # refuses one that is not linked, or was retokenized
    joined = Doc.from_docs(list(docs))
    for name in cluster_keys(joined, prefix):
        del joined.spans[name]
    number = offset = 0
    for doc in docs:
        for name in cluster_keys(doc, prefix):
            number += 1
            joined.spans[f"{prefix}_{number}"] = [
                Span(joined, s.start + offset, s.end + offset, s.label, kb_id=s.kb_id)
                for s in doc.spans[name]
            ]
        key: Any
        for key, record in doc.user_data.items():
            if is_mention_key(key) and record and "attended" in record:
                shift = joined[offset].idx
                moved: Any = (*key[:2], key[2] + shift, key[3] + shift)
                joined.user_data[moved]["attended"] = [
                    [start + shift, end + shift, weight]
                    for start, end, weight in record["attended"]
                ]
        offset += len(doc)
    return joined
