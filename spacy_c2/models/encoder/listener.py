"""Checks that a listener hears a transformer, and the one that its head was trained on.

An encoder's last step is a layer norm: each vector is `scale * z + shift`, where z has mean 0
and variance 1. No two trained encoders share a scale and a shift, so undoing them tells from
the vectors alone which encoder made them.
"""

from collections.abc import Iterable
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy_transformers import Transformer, TransformerData
from spacy_transformers.layers import TransformerListener
from thinc.api import Model, to_numpy

from ...errors import C2Error

Fingerprint = dict[str, list[float]]


def listener_in(model: Model[Any, Any]) -> TransformerListener | None:
    return next((node for node in model.walk() if isinstance(node, TransformerListener)), None)


def upstream_of(listener: TransformerListener | None, nlp: Language) -> Any:
    """The model of the transformer component that a listener is linked to, or None."""
    pipes = (pipe for _, pipe in reversed(nlp.components) if isinstance(pipe, Transformer))
    return next((pipe.model for pipe in pipes if listener in pipe.listeners), None)


def take_fingerprint(model: Any) -> Fingerprint | None:
    """None for an encoder that does not end in a layer norm."""
    encoder = model.transformer
    norms = [module for module in encoder.modules() if isinstance(module, torch.nn.LayerNorm)]
    if not norms or norms[-1].weight is None:
        return None
    scale, shift = norms[-1].weight, norms[-1].bias
    fingerprint = {
        "scale": scale.tolist(),
        "shift": (0 * scale if shift is None else shift).tolist(),
    }
    with torch.no_grad():
        probe = model.tokenizer("Who is it?", return_tensors="pt").to(encoder.device)
        vectors = encoder(**probe).last_hidden_state[0].cpu().numpy()
    return fingerprint if _fits(vectors, fingerprint) else None


def check_heard(docs: Iterable[Doc], fingerprint: Fingerprint | None, name: str) -> None:
    for doc in docs:
        data = doc._.trf_data if Doc.has_extension("trf_data") else None
        if not isinstance(data, TransformerData) or "last_hidden_state" not in data.model_output:
            raise C2Error(
                f"{name} listens to a spacy-transformers `transformer`, and none has run on this "
                "Doc. Enable it, or give the component its own copy with nlp.replace_listeners."
            )
        if len(data.align) != len(doc):
            raise C2Error(
                f"The Doc was retokenized between the transformer and {name}. "
                "Move components such as merge_entities before the transformer."
            )
        vectors = to_numpy(data.model_output["last_hidden_state"][0, :2])
        if fingerprint is not None and not _fits(vectors, fingerprint):
            raise C2Error(
                f"{name} was trained on another transformer than the one that ran last. "
                "Put its own right before it, or give it a copy with nlp.replace_listeners."
            )


def _fits(vectors: Any, fingerprint: Fingerprint) -> bool:
    if vectors.shape[-1] != len(fingerprint["scale"]):
        return False
    with numpy.errstate(all="ignore"):
        normal = (vectors - fingerprint["shift"]) / fingerprint["scale"]
    return bool(abs(normal.mean(-1)).max() < 1e-4 and abs(normal.var(-1) - 1).max() < 1e-2)
