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
        mlsa_expansion: int = 4,
    ) -> None:
        super().__init__()
        self.speakers = nn.Embedding(speakers, width)
        heads = math.gcd(width, 8)
        self.mlsa = MLSA(mlsa_layers, width, heads, mlsa_expansion * width, dropout)
        self.mention_scorer = feed_forward(width, hidden, 1, dropout)
        self.pair_scorer = feed_forward(2 * width, hidden, 1, dropout)
        self.linker = feed_forward(width, hidden, classes, dropout)

    @torch.no_grad()
    def start_as_distance(self) -> None:
        """Start the pair scorer as minus a distance between its two mentions.

        From random weights, a layer on a concatenation is slow to learn that two vectors agree.
        """
        first, last = self.pair_scorer[0], self.pair_scorer[-1]
        assert isinstance(first, nn.Linear) and isinstance(last, nn.Linear)
        left, right = first.weight.chunk(2, dim=1)
        left.mul_(math.sqrt(2))  # the usual scale for a layer on one mention
        right.copy_(-left)
        first.bias.zero_()
        last.weight.fill_(-8 / last.in_features)
        last.bias.fill_(2)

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
        hidden = (mentions @ left.T + first.bias)[:, None] + mentions @ right.T
        pair = self.pair_scorer[1:](hidden)[..., 0].gather(1, index)  # [mentions, antecedents]
        scores = (single[:, None] + single[index] + pair).masked_fill(~exists, IMPOSSIBLE)
        return torch.cat([scores.new_zeros(len(scores), 1), scores], dim=1)

    def score_characters(self, mentions: Tensor) -> Tensor:
        """Equation 7, before its softmax."""
        return self.linker(mentions)  # [mentions, classes]
