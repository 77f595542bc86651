"""A BERT or RoBERTa whose windows share each matrix product, without padding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, scaled_dot_product_attention

from .linears import Linear

# From a layer's index, and some of its linear maps that read one input, to their joint product.
MakeLinear = Callable[[int, Sequence[torch.nn.Linear]], Linear]


def is_bert(encoder: Any) -> bool:
    config = encoder.config
    return (
        config.model_type in ("bert", "roberta")
        and config.hidden_act == "gelu"
        and not config.is_decoder
    )


def drop_layers_above(encoder: Any, count: int) -> None:
    del encoder.encoder.layer[count:]
    encoder.config.num_hidden_layers = len(encoder.encoder.layer)


def joined(parts: Sequence[torch.nn.Linear]) -> tuple[Tensor, Tensor]:
    """A copy of the weights and the biases, as those of one map."""
    weights, biases = zip(
        *((part.weight.detach(), part.bias.detach()) for part in parts), strict=True
    )
    return torch.cat(weights), torch.cat(biases)


def linears_of(layer: Any) -> dict[str, list[torch.nn.Linear]]:
    """The maps of one of transformers' layers, by the names that a `Layer` has for them."""
    attention = layer.attention.self
    return {
        "project": [attention.query, attention.key, attention.value],
        "merge": [layer.attention.output.dense],
        "widen": [layer.intermediate.dense],
        "narrow": [layer.output.dense],
    }


def norms_of(layer: Any) -> dict[str, Any]:
    return {"first_norm": layer.attention.output.LayerNorm, "second_norm": layer.output.LayerNorm}


def through(layers: Sequence["Layer"], windows: Sequence[Tensor]) -> Tensor:  # [wordpieces, width]
    """The last layer's vectors, from each window's embeddings."""
    vectors = torch.cat(list(windows))
    for layer in layers:
        vectors = layer(vectors, [len(window) for window in windows])
    return vectors


class PackedBert:
    """Shares the encoder's embeddings and norms."""

    def __init__(self, encoder: Any, make: MakeLinear) -> None:
        self.embeddings = encoder.embeddings
        self.layers = [
            Layer(
                heads=layer.attention.self.num_attention_heads,
                dropout=layer.output.dropout.p,
                **{name: make(at, parts) for name, parts in linears_of(layer).items()},
                **norms_of(layer),
            )
            for at, layer in enumerate(encoder.encoder.layer)
        ]

    def __call__(self, windows: Sequence[Tensor]) -> Tensor:
        return through(self.layers, [self.embeddings(input_ids=ids[None])[0] for ids in windows])


@dataclass
class Layer:
    """Sums and norms stay in float32."""

    heads: int
    dropout: float
    project: Linear
    merge: Linear
    first_norm: Linear
    widen: Linear
    narrow: Linear
    second_norm: Linear

    def __call__(self, vectors: Tensor, lengths: list[int]) -> Tensor:
        attended = torch.cat(
            [self._attend(window) for window in self.project(vectors).split(lengths)]
        )
        vectors = self.first_norm(vectors + self._drop(self.merge(attended)))
        return self.second_norm(vectors + self._drop(self.narrow(gelu(self.widen(vectors)))))

    def _attend(self, window: Tensor) -> Tensor:
        query, key, value = window.unflatten(1, (3, self.heads, -1)).permute(1, 2, 0, 3).unbind()
        if window.requires_grad:  # on a CPU, the fused kernel's gradient takes twice as long
            attended = ((query * key.shape[-1] ** -0.5) @ key.mT).softmax(-1) @ value
        else:
            attended = scaled_dot_product_attention(query[None], key[None], value[None])[0]
        return attended.transpose(0, 1).flatten(1)

    def _drop(self, values: Tensor) -> Tensor:
        """Dropout from random bytes, which a CPU draws several times faster than floats."""
        if not values.requires_grad:
            return values
        words = torch.empty(-(-values.numel() // 8), dtype=torch.int64, device=values.device)
        noise = words.random_(-(2**63), None).view(torch.uint8)[: values.numel()]
        cut = min(round(256 * self.dropout), 255)
        return values * ((noise >= cut).view(values.shape).to(values.dtype) * (256 / (256 - cut)))
