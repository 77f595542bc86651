"""A BERT or RoBERTa that only predicts, in one file that opens without transformers' models.

Importing those takes seconds, and each would keep its matrices beside the prepared ones.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from spacy.tokens import Doc
from thinc.types import Floats2d
from tokenizers import Tokenizer
from torch import Tensor

from ..memory import give_back_memory
from . import linears
from .bert import Layer, joined, linears_of, norms_of, through
from .pooling import pool_windows
from .windows import WordpieceWindows

Tensors = dict[str, Tensor]
_LONG_DOC = 32_768  # tokens


def take_apart(model: Any) -> tuple[Tensors, dict[str, str]]:
    """A TransformerModel's encoder, as the tensors and the metadata of a safetensors file."""
    encoder, windows = model.transformer, model.attrs["get_spans"]
    config = encoder.config
    tensors = {f"embeddings.{k}": v for k, v in encoder.embeddings.state_dict().items()}
    for at, layer in enumerate(encoder.encoder.layer):
        parts = {name: joined(maps) for name, maps in linears_of(layer).items()}
        parts |= {name: (norm.weight, norm.bias) for name, norm in norms_of(layer).items()}
        for name, (weight, bias) in parts.items():
            tensors |= {f"{at}.{name}.weight": weight.detach(), f"{at}.{name}.bias": bias.detach()}
    settings = {
        "layers": len(encoder.encoder.layer),
        "heads": config.num_attention_heads,
        "epsilon": config.layer_norm_eps,
        "padding_id": config.pad_token_id if config.model_type == "roberta" else None,
        "longest": model.tokenizer.model_max_length,
        "window": windows.size,
        "overlap": windows.overlap,
    }
    tokenizer = model.tokenizer.backend_tokenizer.to_str()
    return tensors, {"settings": json.dumps(settings), "tokenizer": tokenizer}


class ReadyEncoder:
    """Gives the vectors that the encoder it was taken from gives, in one of `linears.MAKERS`."""

    def __init__(self, tensors: Tensors, metadata: dict[str, str], format: str) -> None:
        settings = json.loads(metadata["settings"])
        tokenizer = _Tokenizer(metadata["tokenizer"], settings["longest"])
        self.windows = WordpieceWindows(settings["window"], settings["overlap"])
        self.windows.transformer = SimpleNamespace(tokenizer=tokenizer)
        self.padding_id = settings["padding_id"]
        self.words, self.positions, self.types = (
            tensors[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )

        def linear(name: str) -> linears.Linear:
            return linears.MAKERS[format](tensors[f"{name}.weight"], tensors[f"{name}.bias"])

        def norm(name: str) -> linears.Linear:
            weight, bias = tensors[f"{name}.weight"].clone(), tensors[f"{name}.bias"].clone()
            sizes = {"normalized_shape": weight.shape, "eps": settings["epsilon"]}
            return partial(torch.nn.functional.layer_norm, weight=weight, bias=bias, **sizes)

        self.norm = norm("embeddings.LayerNorm")
        self.layers = [
            Layer(
                heads=settings["heads"],
                **{n: linear(f"{at}.{n}") for n in ("project", "merge", "widen", "narrow")},
                **{n: norm(f"{at}.{n}") for n in ("first_norm", "second_norm")},
                dropout=0.0,
            )
            for at in range(settings["layers"])
        ]

    @classmethod
    def open(cls, path: Path, format: str) -> "ReadyEncoder":
        with safe_open(path, "pt") as file:
            metadata, names = file.metadata(), file.keys()
            tables = {name: file.get_tensor(name) for name in names if "_embeddings" in name}
        # The tables stay mapped. The layers are copied from a second mapping, which then closes.
        return cls(load_file(path) | tables, metadata, format)

    def __call__(self, doc: Doc) -> Floats2d:
        # A long Doc's vectors are most of the memory in use.
        dtype = torch.float16 if len(doc) > _LONG_DOC else torch.float32
        sums = self.words.new_zeros(len(doc), self.words.shape[1], dtype=dtype)
        return pool_windows(self.windows, doc, self._run, sums).numpy()  # type: ignore[return-value]

    def _run(self, windows: Sequence[Tensor]) -> Tensor:
        return through(self.layers, [self._embed(ids) for ids in windows])

    def _embed(self, ids: Tensor) -> Tensor:
        if self.padding_id is None:
            places = torch.arange(len(ids), device=ids.device)
        else:  # RoBERTa counts on from its padding's row, and passes over padding
            is_text = ids != self.padding_id
            places = is_text.cumsum(0) * is_text + self.padding_id
        return self.norm(self.words[ids] + self.types[0] + self.positions[places])


class ReadyForward:
    """The forward function of a tok2vec layer that only predicts."""

    def __init__(self, open_encoder: Callable[[], ReadyEncoder]) -> None:
        self.open_encoder = open_encoder
        self.encoder: ReadyEncoder | None = open_encoder()

    def __call__(self, model: Any, docs: Sequence[Doc], is_train: bool) -> Any:
        self.encoder = self.encoder or self.open_encoder()
        vectors = list(map(self.encoder, docs))
        # After a long Doc the head needs the room, and opening again is quick beside encoding it.
        if any(len(doc) > _LONG_DOC for doc in docs):
            self.encoder = None
            give_back_memory()
        return vectors, lambda _: []


class _Tokenizer:
    """The part of a transformers tokenizer's interface that windows and pooling call."""

    def __init__(self, saved: str, longest: int) -> None:
        self.backend, self.model_max_length = Tokenizer.from_str(saved), longest
        self.backend.no_padding()
        self.backend.no_truncation()

    def __call__(
        self, text: str, add_special_tokens: bool = True, truncation: bool = False, **_: Any
    ) -> dict[str, list[Any]]:
        encoded = self.backend.encode(text, add_special_tokens=add_special_tokens)
        ids, offsets = encoded.ids, encoded.offsets
        if truncation:  # the closing mark stays
            del ids[self.model_max_length - 1 : -1], offsets[self.model_max_length - 1 : -1]
        return {"input_ids": ids, "offset_mapping": offsets}
