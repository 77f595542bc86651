"""Scores (mention, candidate) pairs, knowing a candidate by its relation to the mention."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..layers.basic import IMPOSSIBLE, Features, pair_scorer
from .inputs import MENTION_FEATURES, Chunk

NAMELESS = 4  # somebody else, generic, unknown and group come before the candidates
SOMEBODY_ELSE, GENERIC, UNKNOWN, GROUP = range(NAMELESS)
_FORMS = MENTION_FEATURES["form"]
# Weights that add straight to a score have far to go from zero, so they are scaled up.
_DIRECT_SCALE = 8


@dataclass
class Memory:
    """Projections of a whole Doc. The last row of the first two stands for "none"."""

    namings: list[Tensor]  # as the one before and as the one after: [mentions + 1, 2 * width]
    turns: list[Tensor]  # likewise [turns + 1, 2 * width]
    characters: Tensor  # [characters, 2 * width]
    genders: Tensor  # [characters]


class Linker(nn.Module):
    def __init__(self, inputs: int, width: int, relations: list[int], dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.own = nn.Linear(inputs, 6 * width)
        self.naming = nn.Linear(inputs, 4 * width)
        self.turn = nn.Linear(inputs, 4 * width)
        self.character = nn.Linear(inputs, 2 * width)
        self.features = Features(relations, width)
        self.gender = nn.Parameter(torch.randn(width) * 0.5)
        self.norm = nn.LayerNorm(width)
        self.direct = Features(relations, _FORMS, scale=0.0)
        self.direct_gender = nn.Parameter(torch.full((_FORMS,), 1 / _DIRECT_SCALE))

    def priors(self, genders: Tensor, memory: Memory, chunk: Chunk) -> Tensor:
        """A linear score of the relation alone, with its own weights for each form of mention."""
        rows = torch.arange(len(genders), device=genders.device)
        clash = (genders[:, None] * memory.genders[chunk.candidates]).clamp(max=0)
        scores = self.direct(chunk.relations)[rows, :, chunk.forms] / 3
        return _DIRECT_SCALE * (scores + clash * self.direct_gender[chunk.forms, None])

    def remember(
        self, mentions: Tensor, turns: Tensor, characters: Tensor, genders: Tensor
    ) -> Memory:
        def with_none(rows: Tensor) -> list[Tensor]:
            # Halves that shared their memory would be copied whole for each chunk.
            return [nn.functional.pad(half, (0, 0, 0, 1)) for half in rows.chunk(2, dim=-1)]

        return Memory(
            with_none(self.naming(self.dropout(mentions))),
            with_none(self.turn(self.dropout(turns))),
            self.character(self.dropout(characters)),
            genders,
        )

    def forward(
        self, mentions: Tensor, genders: Tensor, memory: Memory, chunk: Chunk, more: Tensor | None
    ) -> Tensor:
        """The evidence about each pair that all passes share, with any `more` of it."""
        own, *queries = self.own(self.dropout(mentions))[:, None].chunk(6, dim=-1)
        tables = [*memory.namings, *memory.turns, memory.characters]
        nearest = [chunk.last_named, chunk.next_named, chunk.last_turn, chunk.next_turn]
        # One at a time, since each is twice the size of the pairs.
        views = map(_rows, tables, [*nearest, chunk.candidates[None]])
        agreement = genders[:, None] * memory.genders[chunk.candidates]
        pairs = own + self.features(chunk.relations) + agreement[..., None] * self.gender
        for query, view in zip(queries, views, strict=True):
            value, key = view.chunk(2, dim=-1)
            pairs.add_(value, alpha=0.5).addcmul_(query, key, value=0.5)
        return self.norm(pairs if more is None else pairs + more)  # [mentions, candidates, width]


class LinkScorer(nn.Module):
    """One pass of the linker, which may hear what the pass before it believed."""

    def __init__(self, inputs: int, width: int, clues: int, dropout: float) -> None:
        super().__init__()
        self.pair_clues = nn.Parameter(torch.randn(clues, width) * 0.5)
        self.own_clues = nn.Parameter(torch.randn(NAMELESS * clues, width) * 0.2)
        self.own = nn.Sequential(nn.Dropout(dropout), nn.Linear(inputs, width))
        self.direct_clues = nn.Parameter(torch.zeros(_FORMS, clues))
        self.pair_scorer = pair_scorer(width, 2)
        self.own_scorer = pair_scorer(width, NAMELESS)

    def forward(
        self,
        mentions: Tensor,
        pairs: Tensor,
        priors: Tensor,
        chunk: Chunk,
        clues: Tensor | None,  # [mentions, NAMELESS + candidates, clues]
    ) -> tuple[Tensor, Tensor]:
        own = self.own(mentions)
        if clues is not None:
            own = own + clues[:, :NAMELESS].flatten(1) @ self.own_clues
            pairs = pairs + clues[:, NAMELESS:] @ self.pair_clues
        links, members = self.pair_scorer(pairs).unbind(-1)  # each [mentions, candidates]
        if chunk.is_own is not None:
            members = members.masked_fill(~chunk.is_own, IMPOSSIBLE)
        links = (links + priors).masked_fill(~chunk.may_link, IMPOSSIBLE)
        links = torch.cat([self.own_scorer(own), links], dim=1)
        if clues is not None:
            links = links + _DIRECT_SCALE * (clues * self.direct_clues[chunk.forms, None]).sum(-1)
        return links, members


def _rows(table: Tensor, index: Tensor) -> Tensor:
    return table.index_select(0, index.flatten() % len(table)).unflatten(0, index.shape)
