"""What a teacher made of a labelled Doc, and how far a student is from it."""

from dataclasses import dataclass

import torch
from spacy.tokens import Doc
from torch import Tensor

from .inputs import Chunk
from .linker import GROUP
from .network import Scores

LESSON = "c2_lesson"  # in doc.user_data, during training only
_OTHER_TOKENS = 0.1  # their weight beside a mention's


@dataclass
class Lesson:
    """The student's head must be as wide as the teacher's, and is best begun as a copy of it."""

    readings: Tensor  # [tokens, 2 * width], the encoder's vectors as the head reads them
    tags: Tensor  # [tokens, Tag], probabilities
    links: list[Tensor]  # for each chunk, [core, NAMELESS + candidates]
    scopes: list[Tensor]  # for each chunk, [core, SCOPES]

    def token_loss(self, readings: Tensor, tags: Tensor, starts: Tensor) -> Tensor:
        wanted = self.readings.to(readings)
        errors = (readings - wanted).square().mean(1) / wanted.var(0, correction=0).mean()
        on_vectors = errors[starts].sum() + _OTHER_TOKENS * errors.sum()
        return on_vectors + _surprise(tags, self.tags).sum() / 2

    def chunk_loss(self, number: int, chunk: Chunk, scores: Scores) -> Tensor:
        assert scores.scopes is not None
        links = self.links[number].to(scores.links)
        on_scopes = _surprise(scores.scopes[chunk.core], self.scopes[number]) * links[:, GROUP]
        return (_surprise(scores.links[chunk.core], links) + on_scopes).sum()


def lesson_of(doc: Doc) -> Lesson | None:
    return doc.user_data.get(LESSON)


def _surprise(scores: Tensor, probabilities: Tensor) -> Tensor:
    """The divergence of each row's scores from the teacher's probabilities."""
    wanted = probabilities.to(scores)
    return (torch.xlogy(wanted, wanted) - wanted * scores.log_softmax(-1)).sum(-1)
