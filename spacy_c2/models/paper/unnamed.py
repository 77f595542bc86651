"""Keeps the speakers' names out of the text that the encoder reads."""

from collections.abc import Callable
from typing import Any

import numpy
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ...errors import C2Error
from ..arrays import Ints
from ..encoder.listener import listener_in
from ..turns import get_turns

Tok2Vec = Model[list[Doc], list[Floats2d]]


def without_names(tok2vec: Tok2Vec) -> Tok2Vec:
    """The layer reads only the turns and the line breaks. Other tokens get zeros."""
    if listener_in(tok2vec) is not None:
        raise C2Error(
            "`speaker_names` cannot hide names from a shared transformer. Set it to true, or make "
            "the tok2vec a spacy_c2.FrozenTransformer.v1 or a spacy_c2.Tok2VecTransformer.v1."
        )
    return Model("without_names", _forward, init=_initialize, layers=[tok2vec])


def _initialize(model: Tok2Vec, X: list[Doc] | None = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X)


def _forward(
    model: Tok2Vec, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[..., Any]]:
    kept = [_spoken(doc) for doc in docs]
    parts, backprop = model.layers[0](list(map(_only, docs, kept)), is_train)
    vectors: list[Any] = []
    for doc, rows, part in zip(docs, kept, parts, strict=True):
        vectors.append(model.ops.alloc2f(len(doc), part.shape[1]))
        vectors[-1][rows] = part
    return vectors, lambda grads: backprop([g[rows] for g, rows in zip(grads, kept, strict=True)])


def _spoken(doc: Doc) -> Ints:
    is_kept = doc.to_array("IS_SPACE").astype(bool)
    for turn in get_turns(doc):
        is_kept[turn.start : turn.end] = True
    return numpy.flatnonzero(is_kept)


def _only(doc: Doc, rows: Ints) -> Doc:
    tokens = [doc[row] for row in rows.tolist()]
    words, spaces = [t.text for t in tokens], [bool(t.whitespace_) for t in tokens]
    return Doc(doc.vocab, words=words, spaces=spaces)
