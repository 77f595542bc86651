"""C2 as published: given singular mentions, known speakers, and a closed set of characters."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy
import torch
from torch import Tensor

from ...annotations.gold import Gold, Mark
from ...annotations.keys import GROUP, PERSON
from ...errors import C2Error
from ..any_cast.targets import align_marks
from ..conversation import Conversation
from ..decode import NAMELESS, Link, Resolution, agreeing_clusters, choose_link, follow_antecedents
from ..head import Head
from ..layers.basic import earlier
from ..layers.losses import coreference_loss, joint_loss, linking_loss
from .network import PaperNetwork

# Every mention is compared with every other, so memory grows with the square.
MAX_MENTIONS = 800
_CHARACTERS_WITHOUT_CAST = 14
_NAMELESS = NAMELESS[: NAMELESS.index(GROUP)]


def check_size(count: int, things: str) -> None:
    if count > MAX_MENTIONS:
        raise C2Error(
            f"The Doc has {count:,} {things} and the published model's limit is "
            f"{MAX_MENTIONS:,}. Give it one scene at a time."
        )


class PaperHead(Head):
    def __init__(
        self,
        inputs: int,
        speakers: list[str],
        characters: list[str],
        hidden_width: int,
        mlsa_layers: int,
        coreference: bool,
        linking: bool,
        dropout: float,
        agree: bool,
        speaker_embedding: bool,
        mlsa_expansion: int = 4,
        spare_speakers: int = 1,
    ) -> None:
        super().__init__()
        speakers = speakers if speaker_embedding else []
        self.speakers = {name: row for row, name in enumerate(speakers, start=spare_speakers)}
        self.characters = list(characters)
        self.coreference, self.linking, self.agree = coreference, linking, agree
        classes = len(_NAMELESS) + len(characters)
        rows = spare_speakers + len(speakers)
        self.network = PaperNetwork(
            inputs, rows, classes, hidden_width, mlsa_layers, dropout, mlsa_expansion
        )

    @staticmethod
    def survey(conversations: Sequence[Conversation]) -> dict[str, Any]:
        """The closed set is the corpus's cast, or else its most mentioned characters."""
        speakers = {name for c in conversations for name in c.speaker_ids if name}
        cast = {m.id for c in conversations for m in c.roster.characters[: c.roster.cast_size]}
        mentioned = Counter(
            mark.character
            for c in conversations
            if c.gold
            for mark in c.gold.marks
            if mark.character
        )
        characters = cast or {name for name, _ in mentioned.most_common(_CHARACTERS_WITHOUT_CAST)}
        return {"speakers": sorted(speakers), "characters": sorted(characters)}

    def loss(self, conversation: Conversation, gold: Gold, tokens: Tensor) -> Tensor:
        aligned = align_marks(conversation, gold)
        marks = {span: mark for span, mark in aligned.items() if mark.kind in _NAMELESS}
        if not marks:
            return tokens.new_zeros(())
        mentions = self._represent(conversation, list(marks), tokens)
        losses = []
        if self.linking:
            classes = torch.tensor(
                [self._class_of(m) for m in marks.values()], device=tokens.device
            )
            losses.append(linking_loss(self.network.score_characters(mentions), classes))
        if self.coreference:
            # As in the paper's data, all generic mentions are one cluster, and all unknown ones.
            keys = [mark.entity or str(mark.kind) for mark in marks.values()]
            entities = torch.as_tensor(numpy.unique(keys, return_inverse=True)[1]).to(tokens.device)
            index, exists = earlier(len(keys), len(keys), tokens.device)
            same_entity = exists & (entities[index] == entities[:, None])
            losses.append(coreference_loss(self.network.score_antecedents(mentions), same_entity))
        return joint_loss(*losses) if len(losses) == 2 else losses[0]

    def resolve(self, conversation: Conversation, tokens: Tensor) -> Resolution:
        spans = conversation.given
        if spans is None:
            raise C2Error(
                'The published model finds no mentions itself. Set doc.spans["given_mentions"], '
                "or train configs/default.cfg."
            )
        if not spans:
            return Resolution([], [], [])
        mentions = self._represent(conversation, spans, tokens)
        links = [Link(PERSON)] * len(spans)
        if self.linking:
            rows = self.network.score_characters(mentions).softmax(-1).cpu().numpy()
            rows = numpy.insert(rows, NAMELESS.index(GROUP), 0, axis=1)
            links = [choose_link(row, self.characters) for row in rows]
        antecedents = numpy.ones((len(spans), 1), dtype=numpy.float32)
        if self.coreference:
            antecedents = self.network.score_antecedents(mentions).softmax(-1).cpu().numpy()
        if self.agree:
            return Resolution(spans, links, agreeing_clusters(links, antecedents))
        return Resolution(spans, links, follow_antecedents(antecedents))

    def _represent(
        self, conversation: Conversation, spans: list[tuple[int, int]], tokens: Tensor
    ) -> Tensor:
        check_size(len(spans), "mentions")
        ids = conversation.speaker_ids or [None]
        speakers = [self.speakers.get(ids[conversation.turn_of[s]] or "", 0) for s, _ in spans]
        return self.network.represent(
            tokens,
            torch.tensor(spans, device=tokens.device),
            torch.tensor(speakers, device=tokens.device),
        )

    def _class_of(self, mark: Mark) -> int:
        if mark.character in self.characters:
            return len(_NAMELESS) + self.characters.index(mark.character)
        return _NAMELESS.index(mark.kind or PERSON)
