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

    def losses(self, labelled: Sequence[tuple[Conversation, Gold, Tensor]]) -> list[Tensor]:
        """A head that can work on several Docs at once overrides this and `resolve_all`."""
        return [self.loss(*each) for each in labelled]

    def resolve_all(self, pairs: Sequence[tuple[Conversation, Tensor]]) -> list[Resolution]:
        return [self.resolve(*pair) for pair in pairs]

    def forward(
        self, conversations: Sequence[Conversation], vectors: Sequence[Tensor]
    ) -> Tensor | list[Resolution]:
        pairs = [(c, tokens) for c, tokens in zip(conversations, vectors, strict=True)]
        if not self.training:
            return self.resolve_all(pairs)
        labelled = [(c, c.gold, tokens) for c, tokens in pairs if len(tokens) and c.gold]
        # Every Doc gets a gradient, if only zeros, or a shared encoder would miss the batch.
        total = sum(self.losses(labelled), sum(0 * tokens.sum() for tokens in vectors))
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
