"""Finds mentions by tagging tokens, and guesses the gender that a word suggests."""

from enum import IntEnum

from torch import Tensor, nn

from ..layers.basic import Features, pair_scorer
from .inputs import TOKEN_FEATURES


class Tag(IntEnum):
    OUTSIDE = 0
    NAME = 1
    MORE_NAME = 2
    OTHER = 3  # a pronoun or a head noun


class Detector(nn.Module):
    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(dropout / 2), nn.Linear(inputs, width))
        self.features = Features(list(TOKEN_FEATURES.values()), width)
        self.scorer = pair_scorer(width, len(Tag) + 1)

    def forward(self, tokens: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.scorer(self.project(tokens.float()) + self.features(features))
        return scores[:, :-1], scores[:, -1]  # tags [tokens, Tag], and gender [tokens]
