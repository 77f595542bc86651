"""A frozen encoder as an input layer, with a cache on disk so that many runs pay for it once."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model
from thinc.types import Floats2d

from ...errors import C2Error
from .pooling import pool_tokens
from .torch_private import has_bfloat16
from .transformer import build_transformer


@registry.architectures("spacy_c2.FrozenTransformer.v1")
def build_frozen_transformer(
    name: str,
    layers: list[int] | None = None,
    window: int = 320,
    overlap: int = 48,
    cache: str | None = None,
) -> Model[list[Doc], list[Floats2d]]:
    """The normalised mean of an encoder's `layers`, counted from 1, or else its last layer.

    The encoder never changes, so it is loaded by name and not saved with the pipeline.
    """
    if layers is not None and min(layers, default=0) < 1:
        raise C2Error(f"The encoder layers are {layers}. List at least one, counting from 1.")
    layer = _Layer((name, tuple(layers or ()), window, overlap), Path(cache) if cache else None)
    return Model("frozen_transformer", layer.forward, init=layer.initialize, dims={"nO": None})


class _Layer:
    """Holds the settings, because a Model's attrs would be saved over those of the config."""

    def __init__(self, settings: tuple[str, tuple[int, ...], int, int], cache: Path | None) -> None:
        self.settings, self.cache = settings, cache
        self.is_in_training = False

    def initialize(self, model: Model[Any, Any], X: Any = None, Y: Any = None) -> None:
        self.is_in_training = True
        model.set_dim("nO", self.vectors(Doc(Vocab(), words=["who"])).shape[1])

    def forward(
        self, model: Model[Any, Any], docs: list[Doc], is_train: bool
    ) -> tuple[list[Floats2d], Callable[..., Any]]:
        return [model.ops.asarray2f(self.vectors(doc)) for doc in docs], lambda _: []

    def vectors(self, doc: Doc) -> Any:
        if self.cache is None:
            return _encode(doc, *self.settings)
        key = repr((self.settings, doc.text, doc.to_array("IDX").tolist()))
        path = self.cache / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npy"
        if not path.exists():
            # A trained pipeline still names the cache, and must not fill it with users' texts.
            if not self.is_in_training:
                return _encode(doc, *self.settings)
            vectors = _encode(doc, *self.settings)
            self.cache.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=self.cache, suffix=".part", delete=False) as file:
                numpy.save(file, vectors)
            os.replace(file.name, path)
        return numpy.load(path)


@cache
def _load(name: str, top: int, window: int, overlap: int) -> Any:
    """The encoder without its layers above `top`."""
    # Loading must not use up random numbers, or a run would depend on the state of the cache.
    with torch.random.fork_rng(devices=[]):
        model = build_transformer(name, window, overlap).initialize()
    if top > (depth := model.transformer.config.num_hidden_layers):
        raise C2Error(f"{name} has {depth} layers, and `layers` asks for {top}. Lower it.")
    for module in list(model.transformer.modules()):
        if isinstance(module, torch.nn.ModuleList) and len(module) == depth:
            del module[top or depth :]
    return model


def _encode(
    doc: Doc, name: str, layers: tuple[int, ...], window: int, overlap: int
) -> NDArray[numpy.float16]:
    model = _load(name, max(layers, default=0), window, overlap)
    encoder = model.transformer.eval()

    def mean_of_layers(ids: torch.Tensor) -> torch.Tensor:
        states = encoder(input_ids=ids[None], output_hidden_states=True).hidden_states
        return torch.stack([states[layer][0].float() for layer in layers or (-1,)]).mean(0)

    with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
        vectors = pool_tokens(model, doc, lambda ids: torch.cat(list(map(mean_of_layers, ids))))
    # A few dimensions of most encoders are huge, and would drown the rest.
    vectors = (vectors / vectors.abs().mean(1, keepdim=True).clamp(min=1e-6)).clamp(-6, 6)
    return vectors.cpu().numpy().astype(numpy.float16)
