"""What each speaker's own mentions show of them: a chair, a host, one of two from a firm."""

from torch import Tensor, nn

from ..layers.basic import IMPOSSIBLE
from .inputs import Chunk

_POOLS = 4


class Voices(nn.Module):
    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.read = nn.Linear(inputs, _POOLS + inputs + width)
        last = nn.Linear(inputs, 4 * width)
        # One factor of each term starts at zero, so that a head from the first version is unharmed.
        last.weight.data[: 3 * width], last.bias.data[: 3 * width] = 0, 0
        self.describe = nn.Sequential(nn.GELU(), nn.Dropout(dropout), last)
        self.sizes = [_POOLS, inputs, width]

    def forward(self, mentions: Tensor, chunk: Chunk) -> Tensor:  # [mentions, candidates, width]
        """Evidence on how a candidate's voice suits a mention, and its speaker's voice."""
        weights, values, query = self.read(self.dropout(mentions)).split(self.sizes, dim=-1)
        weights = weights.T[:, None].masked_fill(~chunk.is_speaker.T, IMPOSSIBLE)
        # The added place takes the weight of a candidate who says nothing here.
        weights = nn.functional.pad(weights, (0, 1)).softmax(-1)[..., :-1]
        pooled = weights @ values.unflatten(1, (_POOLS, -1)).transpose(0, 1)
        voices = self.describe(pooled.transpose(0, 1).flatten(1))  # [candidates, 4 * width]
        value, key, as_other, as_speaker = voices.chunk(4, dim=-1)
        speaker = chunk.is_speaker.to(voices.dtype) @ as_speaker
        return value + query[:, None] * key + speaker[:, None] * as_other
