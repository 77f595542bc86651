"""Cuts Docs into overlapping windows by their true length in wordpieces."""

from collections.abc import Iterable
from math import ceil
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

_BLOCK = 2048  # tokens handed to the tokenizer at once


def piece_owners(span: Span, offsets: list[tuple[int, int]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Pairs of a wordpiece and a token of the span that share a character."""
    starts = numpy.array([token.idx for token in span]) - span.start_char
    ends = starts + [len(token) for token in span]
    first_char, end_char = numpy.array(offsets, dtype=numpy.int64).reshape(-1, 2).T
    first = numpy.searchsorted(ends, first_char, side="right")
    counts = (numpy.searchsorted(starts, end_char) - first).clip(min=0) * (end_char > first_char)
    pieces = numpy.repeat(numpy.arange(len(first)), counts)
    within = numpy.arange(len(pieces)) - numpy.repeat(numpy.cumsum(counts) - counts, counts)
    return pieces, first[pieces] + within


class WordpieceWindows:
    """A span getter. Those that count tokens let the encoder cut URLs and CJK text short."""

    def __init__(self, size: int, overlap: int) -> None:
        self.size, self.overlap = size, overlap
        self.transformer: Any = None  # the model whose tokenizer does the counting

    def __call__(self, docs: Iterable[Doc]) -> list[list[Span]]:
        return [self.windows(doc) for doc in docs]

    def windows(self, doc: Doc) -> list[Span]:
        if not len(doc):
            return []
        before = numpy.concatenate([[0], numpy.cumsum(self._lengths(doc))])
        total = int(before[-1])
        limit = min(self.size, self.transformer.tokenizer.model_max_length - 8)
        overlap = min(self.overlap, limit // 2)
        # Windows of one length waste no padding, and leave no short one without context.
        count = max(ceil((total - overlap) / (limit - overlap)), 1)
        size = min(ceil((total - overlap) / count) + overlap + 2 * count, limit)
        spans, start, end = [], 0, 0
        while end < len(doc):
            fits = int(numpy.searchsorted(before, before[start] + size, side="right")) - 1
            if fits <= end:  # the next token is too long to share a window with the overlap
                start, fits = end, end + 1
            spans.append(doc[start:fits])
            end = fits
            start = max(int(numpy.searchsorted(before, before[end] - overlap)), start + 1)
        return spans

    def _lengths(self, doc: Doc) -> NDArray[Any]:
        lengths = []
        for start in range(0, len(doc), _BLOCK):
            span = doc[start : start + _BLOCK]
            encoded = self.transformer.tokenizer(
                span.text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
            )
            starts = [token.idx - span.start_char for token in span]
            last_chars = [max(end - 1, 0) for _, end in encoded["offset_mapping"]]
            owners = numpy.searchsorted(starts, last_chars, side="right") - 1
            lengths.append(numpy.bincount(owners, minlength=len(span)))
        return numpy.concatenate(lengths)
