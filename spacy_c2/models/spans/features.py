"""Candidate spans, and what the span-ranking model knows of them besides their vectors."""

from collections.abc import Sequence

import numpy
import torch

from ..arrays import Ints, bucket, ints, stack
from ..conversation import Conversation
from .network import HEAD_FEATURES, SPAN_FEATURES, SpanInputs
from .syntax import read_tree
from .word_reader import LETTERS

_SENTENCE_ENDS = frozenset(".?!")
_NO_EDGES = frozenset(",;:")


def candidate_spans(conversation: Conversation, max_width: int) -> Ints:
    """Every run of up to `max_width` tokens within a sentence and a turn, in order: [spans, 2]."""
    words = conversation.words
    opens = numpy.array([False, *(word in _SENTENCE_ENDS for word in words[:-1])])
    opens[1:] |= conversation.turn_of[1:] != conversation.turn_of[:-1]
    sentence = numpy.cumsum(opens)
    is_edge = conversation.in_turn & [not (w.isspace() or w in _NO_EDGES) for w in words]
    starts = numpy.repeat(numpy.flatnonzero(is_edge), max_width)
    lasts = starts + numpy.arange(len(starts)) % max_width
    starts, lasts = starts[lasts < len(words)], lasts[lasts < len(words)]
    is_candidate = is_edge[lasts] & (sentence[starts] == sentence[lasts])
    return numpy.stack([starts, lasts + 1], axis=1)[is_candidate]


def span_inputs(
    conversation: Conversation, spans: Ints, genre: int, syntax: bool, device: torch.device
) -> SpanInputs:
    starts, ends = spans.T
    heads, roots, whole = ends - 1, ints([0]), ints([0])
    head_features = numpy.zeros((len(conversation.words), len(HEAD_FEATURES)), dtype=numpy.int64)
    if syntax:
        tree = read_tree(conversation.doc)
        heads, roots, whole = tree.describe_spans(starts, ends)
        head_features = tree.features
    distinct, spelling_of = _numbered(conversation.words)
    _, words = _numbered([word.lower() for word in conversation.words])
    speakers = conversation.speaker if conversation.turns else ints([-1])
    arrays = {
        "starts": starts,
        "ends": ends,
        "features": stack(
            SPAN_FEATURES, width=bucket(ends - starts), roots=roots, whole_subtree=whole
        ),
        "heads": heads,
        "texts": _text_hashes(words, starts, ends),
        "head_features": head_features,
        "words": words,
        "speakers": speakers[conversation.turn_of],
        "spellings": numpy.array([_spelling(word) for word in distinct], dtype=numpy.int64),
        "spelling_of": spelling_of,
    }
    tensors = {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}
    return SpanInputs(genre=genre, **tensors)


def _numbered(words: Sequence[str]) -> tuple[list[str], Ints]:
    numbers: dict[str, int] = {}
    found = ints(numbers.setdefault(word, len(numbers)) for word in words)
    return list(numbers), found


def _spelling(word: str) -> list[int]:
    return list(f" {word} ".encode(errors="replace")[:LETTERS].ljust(LETTERS, b"\0"))


def _text_hashes(words: Ints, starts: Ints, ends: Ints) -> Ints:
    hashes = numpy.zeros(len(starts), dtype=numpy.int64)
    for offset in range(int((ends - starts).max())):
        longer = starts + offset < ends
        hashes[longer] = hashes[longer] * 1_000_003 + words[starts[longer] + offset] + 1
    return hashes
