"""Small blocks that the heads share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

# Low enough to vanish in a softmax, and finite so that no gradient is NaN.
IMPOSSIBLE = -1e4


class Features(nn.Module):
    """The sum of one learned vector for each categorical feature."""

    offsets: Tensor

    def __init__(self, sizes: Sequence[int], width: int, scale: float = 0.2) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(sum(sizes), width) * scale)
        starts = torch.tensor([0, *sizes[:-1]]).cumsum(0)
        self.register_buffer("offsets", starts, persistent=False)

    def forward(self, values: Tensor) -> Tensor:  # [..., features] -> [..., width]
        rows = (values + self.offsets).reshape(-1, len(self.offsets))
        if torch.is_grad_enabled():
            # With its gradient, one matrix product is several times faster than a lookup.
            chosen = self.table.new_zeros(len(rows), len(self.table)).scatter_(1, rows, 1.0)
            sums = chosen @ self.table
        else:
            sums = nn.functional.embedding_bag(rows, self.table.detach(), mode="sum")
        return sums.reshape(*values.shape[:-1], self.table.shape[1])


def feed_forward(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Sequential:
    """Two fully connected layers with a ReLU between them."""
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, outputs)
    )


def pair_scorer(width: int, outputs: int) -> nn.Sequential:
    """Scores from the summed evidence about a pair."""
    return nn.Sequential(
        nn.GELU(), nn.Linear(width, width // 2), nn.GELU(), nn.Linear(width // 2, outputs)
    )


def earlier(count: int, reach: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """For each mention, the index of the one 1 to `reach` back, and whether there is one."""
    backs = torch.arange(1, min(reach, max(count - 1, 1)) + 1, device=device)
    index = torch.arange(count, device=device)[:, None] - backs  # [mentions, antecedents]
    return index.clamp(min=0), index >= 0


def mean_by(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """The mean row of each group, and zeros for a group with none."""
    sums = values.new_zeros(count, values.shape[1], dtype=torch.float32)
    # In parts, since a long Doc's vectors come in float16 and are never widened all at once.
    for rows, part in zip(groups.split(8192), values.split(8192), strict=True):
        sums.index_add_(0, rows, part.float())
    sizes = sums.new_zeros(count).index_add_(0, groups, sums.new_ones(len(groups)))
    return sums / sizes.clamp(min=1)[:, None]
