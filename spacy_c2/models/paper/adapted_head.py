"""C2 as published, on a frozen encoder with an adapter."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from torch import Tensor

from ..conversation import Conversation
from ..layers.basic import mean_by
from .adapter import Adapter
from .head import PaperHead, check_size

# Speakers outside the cast share so many embeddings, in the order in which they first speak.
# An embedding of their own would be untrained for most guests of a new episode.
_GUESTS = 6


class AdaptedHead(PaperHead):
    def __init__(
        self,
        inputs: int,
        width: int,
        adapter_layers: int,
        input_dropout: float,
        **settings: Any,
    ) -> None:
        super().__init__(width, mlsa_expansion=1, spare_speakers=_GUESTS, **settings)
        self.network.start_as_distance()
        self.speaker_embedding = settings["speaker_embedding"]
        self.adapter = Adapter(inputs, width, adapter_layers, input_dropout, settings["dropout"])

    @staticmethod
    def survey(conversations: Sequence[Conversation]) -> dict[str, Any]:
        characters = PaperHead.survey(conversations)["characters"]
        return {"speakers": characters, "characters": characters}

    def _represent(
        self, conversation: Conversation, spans: list[tuple[int, int]], tokens: Tensor
    ) -> Tensor:
        def tensor(values: Any) -> Tensor:
            return torch.as_tensor(values, device=tokens.device)

        speakers = tensor(self._speaker_rows(conversation))  # [turns]
        check_size(len(spans), "mentions")
        check_size(len(speakers), "turns")
        # Equation 1 needs only a mention's first and last token, so the adapter sees no others.
        ends, places = (tensor(spans) - tensor([0, 1])).unique(return_inverse=True)
        is_word = ~conversation.doc.to_array(["IS_SPACE", "IS_PUNCT"]).any(1)
        names = tensor(numpy.flatnonzero(is_word & ~conversation.in_turn))
        turn_of = tensor(conversation.turn_of)
        own, labels = tokens.index_select(0, torch.cat([ends, names])).split(
            [len(ends), len(names)]
        )
        vectors = torch.cat([own, mean_by(labels, turn_of[names], len(speakers))])
        turns = torch.cat([turn_of[ends], tensor(numpy.arange(len(speakers)))])
        adapted = self.adapter(vectors, turns, tensor(numpy.arange(len(turns)) >= len(ends)))
        return self.network.represent(
            adapted, places + tensor([0, 1]), speakers[turns[places[:, 0]]]
        )

    def _speaker_rows(self, conversation: Conversation) -> list[int]:
        ids = conversation.speaker_ids or [None]
        if not self.speaker_embedding:
            return [0] * len(ids)
        guests = dict.fromkeys(name for name in ids if name not in self.speakers)
        rows = {name: at % _GUESTS for at, name in enumerate(guests)} | self.speakers
        return [rows[name] for name in ids]
