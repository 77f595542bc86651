"""A small trained top for a frozen encoder, which stands in for tuning it."""

import torch
from torch import Tensor, nn

from ..layers.mlsa import MLSA

_REACH = 5  # turns; any that are further apart count as so far
# What each head starts by attending to: the turn, counted from its own, how fast the score falls
# for each turn away from that one, and what it adds for a speaker's label.
_HEADS = (
    (0, 3, 2),
    (0, 3, -2),
    (-1, 3, 2),
    (-1, 3, -2),
    (-2, 3, 2),
    (1, 3, 2),
    (-1.5, 0.7, -2),
    (2, 1, 2),
)
# Adam moves a weight by about the rate a step, which is too slow for an attention score.
_BIAS_SCALE = 5


class Adapter(nn.Module):
    """Narrows the vectors of the mentions' tokens and of the speakers' labels, and lets them
    attend to each other by distance in turns.

    A tuned encoder learns to tell a "you" who spoke before it. A frozen one hardly does.
    """

    def __init__(
        self, inputs: int, width: int, layers: int, input_dropout: float, dropout: float
    ) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.Dropout(input_dropout), nn.Linear(inputs, width))
        self.layers = MLSA(layers, width, len(_HEADS), width, dropout)
        turn, slope, label = torch.tensor(_HEADS).T[..., None]  # each [heads, 1]
        nearness = -slope * (torch.arange(-_REACH, _REACH + 1) - turn).abs()
        start = torch.stack([nearness, nearness + label], dim=-1)  # [heads, distances, 2]
        self.bias = nn.Parameter(start.flatten(1) / _BIAS_SCALE)

    def forward(
        self,
        vectors: Tensor,  # [rows, inputs]
        turns: Tensor,  # [rows]
        is_label: Tensor,  # [rows]
    ) -> Tensor:
        distance = (turns - turns[:, None]).clamp(-_REACH, _REACH) + _REACH
        kinds = 2 * distance + is_label  # [rows, rows]
        bias = (_BIAS_SCALE * self.bias).index_select(1, kinds.flatten()).unflatten(1, kinds.shape)
        return self.layers(self.narrow(vectors), bias)  # [rows, width]
