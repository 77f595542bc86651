"""How far a group reaches, as one choice: its scores, its loss, and its members."""

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from ..layers.basic import IMPOSSIBLE, feed_forward
from .clues import CLUES
from .inputs import Chunk
from .linker import NAMELESS

# Nobody else who is known, as in a guest's "we" for her firm; everybody present; or a few people.
OWN_SIDE, EVERYBODY, A_FEW = range(3)
SCOPES = 3
_NOBODY_SCORE = -2.0
Floats = NDArray[numpy.float32]


class ScopeScorer(nn.Module):
    """Reads the mention, and the best case that any other candidate has for being a member."""

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.scorer = feed_forward(inputs + width + 2 * CLUES + 1, width, SCOPES, dropout)

    def forward(
        self, mentions: Tensor, pairs: Tensor, members: Tensor, clues: Tensor | None, chunk: Chunk
    ) -> Tensor:  # [mentions, SCOPES]
        if clues is None:
            clues = pairs.new_zeros(len(pairs), NAMELESS + pairs.shape[1], CLUES)
        clues = clues[:, NAMELESS:]
        others = members.detach().masked_fill(chunk.is_speaker, IMPOSSIBLE)
        # The added place stands for nobody, and is all there is where no other candidate is.
        likeliest = nn.functional.pad(others, (0, 1), value=_NOBODY_SCORE).softmax(-1)
        case = (likeliest[:, None, :-1] @ torch.cat([pairs, clues], dim=-1))[:, 0]
        listeners = (chunk.speaks & ~chunk.is_speaker).to(clues.dtype)
        of_all = (listeners[:, None] @ clues)[:, 0] / listeners.sum(1, keepdim=True).clamp(min=1)
        return self.scorer(torch.cat([mentions, case, 3 * of_all, likeliest[:, -1:]], dim=1))


def inclusion(scopes: Tensor, members: Tensor, chunk: Chunk) -> Tensor:
    """How likely each candidate is a member, if the mention is a group."""
    chances, own = scopes.softmax(-1), members.sigmoid()
    others = chances[:, EVERYBODY, None] * chunk.speaks + chances[:, A_FEW, None] * own
    return torch.where(chunk.is_speaker, own, others)


def scope_loss(
    scopes: Tensor,  # [groups, SCOPES]
    members: Tensor,  # [groups, candidates]
    is_member: Tensor,
    is_known: Tensor,  # whether the labels say if the candidate is a member
    is_speaker: Tensor,
    is_everybody: Tensor,  # [groups], labelled as that
    may_be_everybody: Tensor,  # [groups], also where the list happens to be all the speakers
) -> Tensor:
    """Minus the log of the probability of the labelled members, by any scope that gives them."""
    each = logsigmoid(torch.where(is_member, members, -members)) * is_known
    has_others = (is_member & ~is_speaker).any(1)
    is_open = (~is_known & ~is_speaker).any(1)
    fits = torch.stack(
        [~has_others & ~is_everybody, may_be_everybody, (has_others | is_open) & ~is_everybody], 1
    )
    listing = torch.nn.functional.pad((each * ~is_speaker).sum(1, keepdim=True), (A_FEW, 0))
    ways = (scopes.log_softmax(-1) + listing).masked_fill(~fits, IMPOSSIBLE)
    return -ways.logsumexp(-1).sum() - (each * is_speaker).sum() / 2


def choose_others(
    scopes: Floats, members: Floats, listeners: NDArray[numpy.bool_], least: float
) -> Floats:
    """Each candidate's score in the likeliest list of other members, or zeros if that is unsure.

    `scopes` sums to the probability of a group. `members` is 0 for the mention's own speaker,
    and `listeners` are the other speakers.
    """
    everybody = scopes[EVERYBODY] + scopes[A_FEW] * members[listeners].prod()
    listed = members > min(0.5, 0.99 * members.max(initial=0))
    few = scopes[A_FEW] * members[listed].min(initial=1) * listed.any()
    if listeners.any() and everybody >= max(few, least):
        return listeners * everybody
    if few < least:
        return numpy.zeros_like(members)
    return listed * (scopes[A_FEW] * members + scopes[EVERYBODY] * listeners)
