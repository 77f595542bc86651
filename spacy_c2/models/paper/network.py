"""C2 as published: equations 1 to 7."""

import math

import torch
from torch import Tensor, nn

from ..layers.basic import IMPOSSIBLE, earlier, feed_forward
from ..layers.mlsa import MLSA


class PaperNetwork(nn.Module):
    def __init__(
        self,
        width: int,
        speakers: int,
        classes: int,
        hidden: int,
        mlsa_layers: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.speakers = nn.Embedding(speakers, width)
        heads = math.gcd(width, 8)
        self.mlsa = MLSA(mlsa_layers, width, heads, 4 * width, dropout)
        self.mention_scorer = feed_forward(width, hidden, 1, dropout)
        self.pair_scorer = feed_forward(2 * width, hidden, 1, dropout)
        self.linker = feed_forward(width, hidden, classes, dropout)

    def represent(self, tokens: Tensor, spans: Tensor, speakers: Tensor) -> Tensor:
        """Equations 1 and 2."""
        initial = tokens[spans[:, 0]] + tokens[spans[:, 1] - 1] + self.speakers(speakers)
        return self.mlsa(initial)  # [mentions, width]

    def score_antecedents(self, mentions: Tensor) -> Tensor:
        """Equations 4 to 6. Column k is the mention k back, and column 0 the dummy."""
        index, exists = earlier(len(mentions), len(mentions), mentions.device)
        single = self.mention_scorer(mentions)[:, 0]  # [mentions]
        # The first layer on [g_i, g_j] is the sum of its two halves on g_i and on g_j.
        first = self.pair_scorer[0]
        assert isinstance(first, nn.Linear)
        left, right = first.weight.chunk(2, dim=1)
        hidden = (mentions @ left.T + first.bias)[:, None] + (mentions @ right.T)[index]
        pair = self.pair_scorer[1:](hidden)[..., 0]  # [mentions, antecedents]
        scores = (single[:, None] + single[index] + pair).masked_fill(~exists, IMPOSSIBLE)
        return torch.cat([scores.new_zeros(len(scores), 1), scores], dim=1)

    def score_characters(self, mentions: Tensor) -> Tensor:
        """Equation 7, before its softmax."""
        return self.linker(mentions)  # [mentions, classes]
