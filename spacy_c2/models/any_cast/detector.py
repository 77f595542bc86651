"""Finds mentions by tagging tokens, and guesses the gender that a word suggests."""

from enum import IntEnum

from torch import Tensor, nn

from ..layers.basic import Features, pair_scorer
from .inputs import TALK_TOKEN_FEATURES, TOKEN_FEATURES

_DIRECT_SCALE = 12


class Tag(IntEnum):
    OUTSIDE = 0
    NAME = 1
    MORE_NAME = 2
    OTHER = 3  # a pronoun or a head noun


class Detector(nn.Module):
    def __init__(self, inputs: int, width: int, dropout: float, hears_talk: bool) -> None:
        super().__init__()
        features = TOKEN_FEATURES | (TALK_TOKEN_FEATURES if hears_talk else {})
        self.project = nn.Sequential(nn.Dropout(dropout / 2), nn.Linear(inputs, width))
        self.features = Features(list(features.values()), width)
        self.scorer = pair_scorer(width, len(Tag) + 1)
        # Sounding like somebody who is known adds straight to the tags' scores.
        self.direct = Features(list(features.values()), len(Tag), 0.0) if hears_talk else None

    def forward(self, tokens: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.scorer(self.project(tokens.float()) + self.features(features))
        tags = scores[:, :-1] + (
            0 if self.direct is None else _DIRECT_SCALE * self.direct(features)
        )
        return tags, scores[:, -1]  # tags [tokens, Tag], and gender [tokens]
