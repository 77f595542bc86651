"""Scores each name for each speaker: pairs, then cells, then competition between cells."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .evidence import N_CELL_FEATURES, N_LINK_FEATURES, Bags, Inputs

_WIDTH = 32
_ROUNDS = 2
_CLUE_DROPOUT = 0.35


class Scores(NamedTuple):
    pairs: Tensor  # [pairs], logits that this candidate means this speaker, against nobody
    cells: Tensor  # [cells], logits that this is the speaker's name, against none
    forms: Tensor  # [forms], logits that the whole form is right, if its first word is


class NamingNetwork(nn.Module):
    """Its bags hold row numbers from `number_clues`."""

    def __init__(self, n_clues: int) -> None:
        super().__init__()
        self.clues = nn.EmbeddingBag(n_clues, _WIDTH, mode="sum")
        nn.init.normal_(self.clues.weight, std=0.03)
        self.context = nn.Sequential(nn.ReLU(), nn.Linear(_WIDTH, 2 * _WIDTH))
        self.pair = nn.Sequential(nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU())
        self.pair_score = nn.Linear(_WIDTH, 1)
        self.link_gate = nn.Linear(N_LINK_FEATURES, 1)
        self.cell = nn.Linear(2 * (2 * _WIDTH + 4) + N_CELL_FEATURES, _WIDTH)
        self.rivalry = nn.ModuleList(nn.Linear(6, _WIDTH) for _ in range(_ROUNDS))
        self.cell_score = nn.ModuleList(_scorer(_WIDTH) for _ in range(_ROUNDS + 1))
        self.form_score = _scorer(3 * _WIDTH + 2)

    def forward(self, inputs: Inputs) -> Scores:
        shift, scale = self.context(self._embed(inputs.candidates)).chunk(2, dim=1)
        at = inputs.pair_candidate
        relation = self._embed(inputs.pairs)  # [pairs, width]
        pairs = self.pair(relation * (1 + scale.index_select(0, at)) + shift.index_select(0, at))
        pair_scores = self.pair_score(pairs)[:, 0] - 2
        meant = log_shares(pair_scores, at).exp()[:, None]  # [pairs, 1]

        n_cells, (target, source) = len(inputs.cell_name), inputs.links.T
        votes = torch.cat([pairs, pairs * meant, meant, meant**2, meant**4, meant**0], dim=1)
        own = sum_by(votes, inputs.pair_cell, n_cells)
        gate = self.link_gate(inputs.link_features).sigmoid()  # [links, 1]
        pooled = own + sum_by(gate * own[source], target, n_cells)
        cells = self.cell(torch.cat([own.log1p(), pooled.log1p(), inputs.cell_features], dim=1))

        scores = self.cell_score[0](cells)[:, 0] - 3
        weight = pooled[:, 2 * _WIDTH]  # [cells], how many candidates mean this speaker
        for rivalry, scorer in zip(self.rivalry, self.cell_score[1:], strict=True):
            cells = cells + rivalry(_rivalry(scores, weight, gate[:, 0], inputs))
            scores = scores + scorer(cells)[:, 0]

        form, pair = inputs.form_pairs.T
        said = sum_by(votes[pair, _WIDTH : 2 * _WIDTH + 2], form, len(inputs.form_cell)).log1p()
        forms = torch.cat([said, self._embed(inputs.forms), cells[inputs.form_cell].detach()], 1)
        return Scores(pair_scores, scores, self.form_score(forms)[:, 0])

    def _embed(self, bags: Bags) -> Tensor:
        weights = (bags.codes > 0).float()
        if self.training:
            weights *= (torch.rand(len(weights)) > _CLUE_DROPOUT) / (1 - _CLUE_DROPOUT)
        return self.clues(bags.codes, bags.sizes.cumsum(0) - bags.sizes, weights)


def number_clues(inputs: Inputs, known: Tensor) -> Inputs:
    """Swap each clue's code for its place in the sorted `known`, where 0 is any other clue."""

    def numbered(bags: Bags) -> Bags:
        rows = torch.searchsorted(known, bags.codes).clamp(max=len(known) - 1)
        return Bags(rows * (known[rows] == bags.codes), bags.sizes)

    return inputs._replace(
        candidates=numbered(inputs.candidates),
        pairs=numbered(inputs.pairs),
        forms=numbered(inputs.forms),
    )


def sum_by(values: Tensor, groups: Tensor, n_groups: int) -> Tensor:
    return values.new_zeros(n_groups, *values.shape[1:]).index_add(0, groups, values)


def log_shares(scores: Tensor, groups: Tensor) -> Tensor:
    """A log softmax within each group, beside an option "none" that scores 0."""
    scores = scores.clamp(-30, 30)
    return scores - sum_by(scores.exp(), groups, int(groups.max()) + 1).log1p()[groups]


def _rivalry(scores: Tensor, weight: Tensor, gate: Tensor, inputs: Inputs) -> Tensor:
    """[cells, 6]: how a cell fares against its speaker's other names and its name's speakers."""
    (target, source), names, n_cells = inputs.links.T, inputs.cell_name, len(scores)
    alone = log_shares(scores, inputs.cell_speaker).exp()
    held = alone + sum_by(gate * alone[source], target, n_cells)
    held_by_others = sum_by(held, names, n_cells)[names] - held
    among_speakers = log_shares(scores, names)
    all_weight = sum_by(weight, names, n_cells)[names]
    features = [alone, held, held_by_others, among_speakers.exp(), among_speakers / 5]
    return torch.stack([*features, weight / (all_weight + 0.5)], dim=1)


def _scorer(width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))
