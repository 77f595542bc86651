"""Fits a trained any-cast head to an encoder other than its own."""

import re
from collections.abc import Sequence
from typing import Any

import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import pad

from ..models.encoder.bert import is_bert
from ..models.encoder.pooling import pool_tokens
from ..models.encoder.quick import runner
from .weights import Tensors

_READERS = ("detector.project.1", "span", "turn.0", "turn_ends", "name")
_PEOPLE = "network.people.weight"
_SECOND_VERSION = re.compile(r"\.(scopes|voices|turn_ends|detector\.direct)\.")
_OPTIONAL = re.compile(rf"\.pointer\.|{_SECOND_VERSION.pattern}")
_DOCS = 60
_RIDGE = 0.02


def refit_inputs(head: Tensors, old_encoder: Any, new_encoder: Any, docs: Sequence[Doc]) -> Tensors:
    """The head, reading a least-squares guess at its old vectors from the new ones."""
    old, new = (_vectors(encoder, docs[:_DOCS]) for encoder in (old_encoder, new_encoder))
    has_pieces = old.any(1) & new.any(1)
    old, new = old[has_pieces], new[has_pieces]
    if is_bert(new_encoder.transformer):
        new = _standardise(new_encoder.transformer, new, old.std(0).mean())
    old_mean, new_mean = old.mean(0), new.mean(0)
    old, new = old - old_mean, new - new_mean
    products = new.T @ new
    products += _RIDGE * products.diag().diag()
    guess = torch.linalg.solve(products, new.T @ old)  # [new, old]
    guess, shift = guess.cpu(), (old_mean - new_mean @ guess).cpu()
    refitted = dict(head)
    for reader in (f"network.{name}" for name in _READERS if f"network.{name}.bias" in head):
        weights = head[f"{reader}.weight"].unflatten(1, (-1, old.shape[1]))
        refitted[f"{reader}.weight"] = (weights @ guess.T).flatten(1)
        refitted[f"{reader}.bias"] = head[f"{reader}.bias"] + weights.sum(1) @ shift
    return refitted


def with_regulars(head: Tensors, old: Sequence[str], new: Sequence[str]) -> Tensors:
    """Those who were no regulars before start as nobody in particular, which is row 0."""
    rows = [old.index(name) + 1 if name in old else 0 for name in new]
    return head | {_PEOPLE: head[_PEOPLE][[0, *rows]]}


def in_version_of(head: Tensors, own: Tensors) -> Tensors:
    """The head for a network of the other version, or with a pointer that it lacks.

    The second version's features are rows at the end of each table, which start at zero.
    """
    fitted = {key: own[key] for key in own if _OPTIONAL.search(key)}
    for key in head.keys() & own.keys():
        rows = len(own[key]) - len(head[key]) if key.endswith(".table") else 0
        fitted[key] = pad(head[key], (0, 0, 0, rows)) if rows else head[key]
    return fitted | {
        k: v for k, v in head.items() if k not in own and not _SECOND_VERSION.search(k)
    }


def _vectors(encoder: Any, docs: Sequence[Doc]) -> Tensor:
    run = runner(encoder.transformer, "int8")
    return torch.cat([pool_tokens(encoder, doc, run) for doc in docs])


@torch.no_grad()
def _standardise(encoder: Any, vectors: Tensor, spread: Tensor) -> Tensor:
    """Rescale the last norm: a few of RoBERTa's dimensions would drown the rest under dropout."""
    norm = encoder.encoder.layer[-1].output.LayerNorm
    mean, scale = vectors.mean(0), spread / vectors.std(0)
    norm.weight.mul_(scale)
    norm.bias.sub_(mean).mul_(scale)
    return (vectors - mean) * scale
