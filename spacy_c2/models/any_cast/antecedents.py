"""Scores each mention's recent antecedents."""

import torch
from torch import Tensor, nn

from ..layers.basic import IMPOSSIBLE, Features, earlier, pair_scorer
from .inputs import PAIR_FEATURES, REACH, Chunk


class AntecedentScorer(nn.Module):
    def __init__(self, inputs: int, width: int, passes: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(dropout), nn.Linear(inputs, 4 * width))
        self.features = Features(list(PAIR_FEATURES.values()), width)
        self.gender = nn.Parameter(torch.randn(width) * 0.5)
        self.agreement = nn.Parameter(torch.randn(passes, width) * 0.5)
        self.scorer = pair_scorer(width, 1)
        self.dummy = nn.Linear(inputs, 1)

    def describe(self, mentions: Tensor, genders: Tensor, chunk: Chunk) -> Tensor:
        """The evidence about each pair that all passes share."""
        index, _ = earlier(len(mentions), REACH, mentions.device)
        own, other, query, key = self.project(mentions).chunk(4, dim=-1)
        rows = torch.arange(len(mentions), device=mentions.device)[:, None]
        pairs = nn.functional.embedding(index, other)  # [mentions, antecedents, width]
        pairs += own[:, None]
        pairs += self.features(chunk.pairs[rows, index])
        pairs.addcmul_(query[:, None], nn.functional.embedding(index, key))
        return pairs.addcmul_((genders[:, None] * genders[index])[..., None], self.gender)

    def forward(
        self, mentions: Tensor, pairs: Tensor, chunk: Chunk, step: int, linked: Tensor | None
    ) -> Tensor:
        """Column k is the mention k back, and column 0 the dummy."""
        index, exists = earlier(len(mentions), REACH, mentions.device)
        if linked is not None:
            same = (linked @ linked.T).gather(1, index)  # how likely both are one character
            pairs = pairs.addcmul(same[..., None], self.agreement[step])
        allowed = exists & chunk.may_corefer.gather(1, index)
        scores = self.scorer(pairs)[..., 0].masked_fill(~allowed, IMPOSSIBLE)
        return torch.cat([self.dummy(mentions), scores], dim=1)  # [mentions, 1 + antecedents]
