"""What one pass of the two heads tells the next pass of the linker."""

import torch
from torch import Tensor, nn

from ..layers.basic import IMPOSSIBLE, earlier
from .inputs import REACH, Chunk
from .linker import NAMELESS

HEADS = 8
CLUES = HEADS + 6
_KEY_WIDTH = 16


class Clues(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, 2 * HEADS * _KEY_WIDTH)

    def attend(self, mentions: Tensor, bias: Tensor) -> Tensor:
        """Which other mentions each one listens to, if any: [HEADS, mentions, mentions]."""
        query, key = self.project(mentions).unflatten(-1, (2, HEADS, -1)).permute(1, 2, 0, 3)
        scores = query @ key.transpose(1, 2) / _KEY_WIDTH**0.5 + bias
        itself = torch.eye(len(mentions), dtype=torch.bool, device=mentions.device)
        scores = nn.functional.pad(scores.masked_fill(itself, IMPOSSIBLE), (0, 1))
        return scores.softmax(-1)[..., :-1]

    def forward(
        self,
        attention: Tensor,
        beliefs: Tensor,  # [mentions, NAMELESS + candidates]
        antecedents: Tensor,  # [mentions, 1 + antecedents], probabilities
        genders: Tensor,  # [mentions]
        chunk: Chunk,
    ) -> Tensor:
        count = len(beliefs)
        index, _ = earlier(count, REACH, beliefs.device)
        points_to = beliefs.new_zeros(count, count).scatter_add(1, index, antecedents[:, 1:])
        # Half of each belief is handed down the chain of antecedents, to any depth.
        chained = torch.linalg.solve_triangular(
            -points_to / 2, beliefs / 2, upper=False, unitriangular=True
        )
        gendered = beliefs * genders[:, None]
        speaks = nn.functional.pad(chunk.is_speaker.to(beliefs.dtype), (NAMELESS, 0))
        about_my_speaker = speaks @ beliefs.T  # [mentions, mentions]
        clues = [
            *(attention[:-1] @ beliefs),
            (attention[-1] * about_my_speaker) @ speaks,  # the candidate addressed my speaker
            beliefs,
            points_to @ beliefs,
            points_to @ chained,
            (points_to.T @ beliefs).tanh(),
            genders[:, None] * _of_the_others(gendered, chunk).tanh(),
            (_of_the_others(beliefs, chunk) / 4).tanh(),
        ]
        return torch.stack(clues, dim=-1)  # [mentions, NAMELESS + candidates, CLUES]


def _of_the_others(values: Tensor, chunk: Chunk) -> Tensor:
    """For each mention, the sum over the other mentions of its Doc."""
    total = values.sum(0) if chunk.together is None else chunk.together.to(values) @ values
    return total - values
