"""The losses. Equation numbers are those of the C2 paper, unless it says otherwise."""

import torch
from torch import Tensor

from .basic import IMPOSSIBLE

DIVERSITY_FLOOR = 0.25


def marginal_loss(scores: Tensor, is_gold: Tensor) -> Tensor:
    """Minus the log of the probability of all right answers, summed over the rows with any."""
    log_probabilities = scores.log_softmax(-1).masked_fill(~is_gold, IMPOSSIBLE)
    return -(log_probabilities.logsumexp(-1) * is_gold.any(-1)).sum()


def coreference_loss(scores: Tensor, same_entity: Tensor, counts: Tensor | None = None) -> Tensor:
    """Equations 3 and 8. Column 0 of `scores` is the dummy, which is right when no other is."""
    right = _right_antecedents(same_entity)
    return marginal_loss(scores, right if counts is None else right & counts[:, None])


def diversity_loss(scores: Tensor, same_entity: Tensor) -> Tensor:
    """The second term of the eliminated-spans paper's equation 14, bounded below by 0.

    As printed it is log(q), where q is the probability of the wrong antecedents.
    """
    wrong = scores.softmax(-1).masked_fill(_right_antecedents(same_entity), 0).sum(-1)
    return (wrong / DIVERSITY_FLOOR).log1p().sum()


def linking_loss(scores: Tensor, characters: Tensor) -> Tensor:
    """Equations 7 and 9."""
    return torch.nn.functional.cross_entropy(scores, characters, reduction="sum")


def joint_loss(linking: Tensor, coreference: Tensor) -> Tensor:
    """Equation 10."""
    return (linking + coreference) / 2


def _right_antecedents(same_entity: Tensor) -> Tensor:
    return torch.cat([~same_entity.any(-1, keepdim=True), same_entity], dim=-1)
