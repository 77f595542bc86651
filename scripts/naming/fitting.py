"""Trains one network, and the check on the networks' options."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

import torch
from examples import UNKNOWN, Answers, Example, join
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from spacy_c2.models.naming.evidence import Inputs
from spacy_c2.models.naming.network import NamingNetwork, Scores, number_clues, sum_by

EPOCHS = 4
BATCH = 8
RATE = 0.008
DECAY = 0.25
PAIR_WEIGHT = 0.5


def frequent_clues(examples: Sequence[Example]) -> Tensor:
    """The codes of the clues that several series have, after 0 for the rest."""
    by_series = defaultdict(list)
    for example in examples:
        by_series[example.series] += [bags.codes.unique() for bags in example.evidence.inputs[:3]]
    counts = Counter(c for codes in by_series.values() for c in torch.cat(codes).unique().tolist())
    return torch.tensor([0, *sorted(code for code, count in counts.items() if count >= 5)])


def fit(examples: Sequence[Example], clues: Tensor, seed: int) -> NamingNetwork:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    data = [(number_clues(eg.evidence.inputs, clues), eg.answers) for eg in examples]
    network = NamingNetwork(len(clues))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    starts = range(0, len(data), BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, RATE, total_steps=EPOCHS * len(starts), pct_start=0.1
    )
    for _ in range(EPOCHS):
        rng.shuffle(data)
        for start in starts:
            inputs, answers = join(data[start : start + BATCH])
            optimizer.zero_grad()
            loss_of(network(inputs), inputs, answers).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 50)
            optimizer.step()
            schedule.step()
    return network


def loss_of(scores: Scores, inputs: Inputs, answers: Answers) -> Tensor:
    known = answers.forms != UNKNOWN
    forms = binary_cross_entropy_with_logits(
        scores.forms[known], answers.forms[known].float(), reduction="sum"
    )
    pairs = choice_loss(scores.pairs, inputs.pair_candidate, answers.pairs)
    cells = choice_loss(scores.cells, inputs.cell_speaker, answers.cells)
    return cells + PAIR_WEIGHT * pairs + 0.5 * forms


def choice_loss(scores: Tensor, groups: Tensor, answers: Tensor) -> Tensor:
    """Each group should choose any right option, or none if it has no right one."""
    n_groups = int(groups.max()) + 1
    odds = scores.clamp(-30, 30).exp() * (answers != UNKNOWN)
    has_none = sum_by((answers == 1).float(), groups, n_groups) == 0
    right = sum_by(odds * (answers == 1), groups, n_groups) + has_none
    return (sum_by(odds, groups, n_groups).log1p() - right.log()).sum()


def fit_check(
    features: Sequence[Sequence[float]], are_right: Sequence[bool], importance: Sequence[float]
) -> Tensor:
    """A logistic regression, by Newton's method."""
    rows = torch.tensor([(*row, 1.0) for row in features]).double()
    targets = torch.tensor(are_right).double()
    weighted = rows.T * torch.tensor(importance).double()
    weights, ridge = rows.new_zeros(rows.shape[1]), torch.eye(rows.shape[1]).double()
    for _ in range(20):
        scores = (rows @ weights).sigmoid()
        curvature = (weighted * scores * (1 - scores)) @ rows + ridge
        weights -= torch.linalg.solve(curvature, weighted @ (scores - targets) + weights)
    return weights.float()
