"""Cuts Docs into overlapping windows by their true length in wordpieces."""

from collections.abc import Iterable
from math import ceil
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

_BLOCK = 2048  # tokens handed to the tokenizer at once


class Text:
    """A Doc's characters, read once: a Span builds its text anew from its tokens each time."""

    def __init__(self, doc: Doc) -> None:
        self.whole = doc.text
        self.starts = doc.to_array("IDX").astype(numpy.int64)
        self.ends = self.starts + doc.to_array("LENGTH").astype(numpy.int64)

    def of(self, start: int, end: int) -> str:
        return self.whole[self.starts[start] : self.ends[end - 1]]


def piece_owners(
    text: Text, span: Span, offsets: list[tuple[int, int]]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Pairs of a wordpiece and a token of the span that share a character."""
    starts = text.starts[span.start : span.end] - span.start_char
    ends = text.ends[span.start : span.end] - span.start_char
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

    def windows(self, doc: Doc, text: Text | None = None) -> list[Span]:
        if not len(doc):
            return []
        before = numpy.concatenate([[0], numpy.cumsum(self._lengths(text or Text(doc)))])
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

    def _lengths(self, text: Text) -> NDArray[Any]:
        lengths = []
        for start in range(0, len(text.starts), _BLOCK):
            starts = text.starts[start : start + _BLOCK] - text.starts[start]
            encoded = self.transformer.tokenizer(
                text.of(start, start + len(starts)),
                add_special_tokens=False,
                return_offsets_mapping=True,
                verbose=False,
            )
            last_chars = [max(end - 1, 0) for _, end in encoded["offset_mapping"]]
            owners = numpy.searchsorted(starts, last_chars, side="right") - 1
            lengths.append(numpy.bincount(owners, minlength=len(starts)))
        return numpy.concatenate(lengths)
