"""What the component asks of a head."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from ..annotations.gold import Gold
from .arrays import Ints
from .conversation import Conversation
from .decode import Attended, Resolution
from .layers.pointer import Attention


class Head(nn.Module):
    """Built from its settings, the encoder's width, and whatever `survey` found."""

    examples_to_survey = 5000  # a corpus may be endless

    @staticmethod
    def survey(conversations: Sequence[Conversation]) -> dict[str, Any]:
        """What must be known of the training data before the weights can be made."""
        raise NotImplementedError

    def loss(self, conversation: Conversation, gold: Gold, tokens: Tensor) -> Tensor:
        raise NotImplementedError

    def resolve(self, conversation: Conversation, tokens: Tensor) -> Resolution:
        raise NotImplementedError

    def forward(
        self, conversations: Sequence[Conversation], vectors: Sequence[Tensor]
    ) -> Tensor | list[Resolution]:
        pairs = [(c, tokens) for c, tokens in zip(conversations, vectors, strict=True)]
        if not self.training:
            return [self.resolve(conversation, tokens) for conversation, tokens in pairs]
        # Every Doc gets a gradient, if only zeros, or a shared encoder would miss the batch.
        total = sum(0 * tokens.sum() for tokens in vectors)
        for conversation, tokens in pairs:
            if len(tokens) and conversation.gold is not None:
                total = total + self.loss(conversation, conversation.gold, tokens)
        assert isinstance(total, Tensor)
        return total


def attended_spans(attention: Attention | None, spans: Ints) -> list[Attended] | None:
    """For each mention, the places in `spans` that a pointer weighed most."""
    if attention is None:
        return None
    places, weights = spans[attention.spans.cpu().numpy()].tolist(), attention.weights.tolist()
    return [
        tuple((start, end, round(w, 4)) for (start, end), w in zip(*row, strict=True) if w > 0)
        for row in zip(places, weights, strict=True)
    ]
