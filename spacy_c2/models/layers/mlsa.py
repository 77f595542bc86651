"""Mention-level self-attention: equation 2 of the C2 paper."""

from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from .basic import feed_forward


class MLSALayer(nn.Module):
    """A transformer encoder layer whose tokens are mentions."""

    def __init__(self, width: int, heads: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.feed_forward = feed_forward(width, hidden, width, dropout)
        self.norms = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])
        self.dropout = nn.Dropout(dropout)

    def forward(self, mentions: Tensor, bias: Tensor | None) -> Tensor:
        parts = self.project(mentions).unflatten(-1, (3, self.heads, -1))
        query, key, value = parts.permute(1, 2, 0, 3)  # each [heads, mentions, width / heads]
        attended = scaled_dot_product_attention(query, key, value, attn_mask=bias)
        attended = self.merge(attended.transpose(0, 1).flatten(1))
        mentions = self.norms[0](mentions + self.dropout(attended))
        return self.norms[1](mentions + self.dropout(self.feed_forward(mentions)))


class MLSA(nn.Module):
    def __init__(self, depth: int, width: int, heads: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(MLSALayer(width, heads, hidden, dropout) for _ in range(depth))

    def forward(
        self,
        mentions: Tensor,  # [mentions, width]
        bias: Tensor | None = None,  # [heads, mentions, mentions]
    ) -> Tensor:
        for layer in self.layers:
            mentions = layer(mentions, bias)
        return mentions
