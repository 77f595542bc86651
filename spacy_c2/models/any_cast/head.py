"""C2 for any cast: finds mentions, then links them a chunk at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...annotations.gold import Gold, Mark
from ..conversation import Conversation
from ..decode import Link, Resolution, agreeing_clusters, choose_link, follow_antecedents
from ..head import Head, attended_spans
from ..layers.losses import coreference_loss, diversity_loss, joint_loss, marginal_loss
from ..memory import give_back_memory
from ..progress import report_linked
from .batching import Work, run_all
from .chunks import make_chunks
from .inputs import REACH, Chunk, on_device
from .lessons import lesson_of
from .linker import GENERIC, GROUP, SOMEBODY_ELSE, UNKNOWN
from .mentions import MentionTable
from .network import AnyCastNetwork, DocState, Scores
from .talk_features import TalkFeatures
from .targets import IGNORE, ChunkTargets, Targets, align_marks, tag_targets
from .tokens import Span, find_mentions, given_with_names, sounds_known, token_features

# Those who give the mentions mostly give singular ones, as the paper does.
_GIVEN_GROUP_PENALTY = 3.0
_SIDE_LOSS_WEIGHT = 0.25
_REGULAR_APPEARANCES = 15
_CHUNKS_BETWEEN_TIDYING = 8


class AnyCastHead(Head):
    examples_to_survey = 400
    hears_talk = False

    def __init__(
        self,
        inputs: int,
        regulars: list[str],
        width: int,
        pair_width: int,
        mlsa_layers: int,
        passes: int,
        dropout: float,
        temperature: float,
        caution: float,
        agree: bool,
        pointer: bool,
        extra_loss: bool,
        generic_bias: float,
        unknown_bias: float,
    ) -> None:
        super().__init__()
        self.regulars = {name: row for row, name in enumerate(regulars, start=1)}
        self.network = AnyCastNetwork(
            inputs,
            len(regulars),
            width,
            pair_width,
            mlsa_layers,
            passes,
            dropout,
            pointer,
            self.hears_talk,
        )
        self.temperature = temperature
        self.biases = {SOMEBODY_ELSE: caution, GENERIC: generic_bias, UNKNOWN: unknown_bias}
        self.agree, self.extra_loss = agree, extra_loss

    @staticmethod
    def survey(conversations: Sequence[Conversation]) -> dict[str, Any]:
        """Those who are in the cast again and again get a vector of their own."""
        casts = (c.roster.characters[: c.roster.cast_size] for c in conversations)
        counts = Counter(member.id for cast in casts for member in cast)
        return {"regulars": sorted(name for name, n in counts.items() if n >= _REGULAR_APPEARANCES)}

    def losses(self, labelled: Sequence[tuple[Conversation, Gold, Tensor]]) -> list[Tensor]:
        return run_all(self.network, [self._learn(*each) for each in labelled])

    def resolve_all(self, pairs: Sequence[tuple[Conversation, Tensor]]) -> list[Resolution]:
        return run_all(self.network, [self._resolve(*pair) for pair in pairs])

    def _learn(self, conversation: Conversation, gold: Gold, tokens: Tensor) -> Work[Tensor]:
        device, lesson = tokens.device, lesson_of(conversation.doc)
        marks = align_marks(conversation, gold)
        tags, genders = self._tag(conversation, tokens)
        wanted_tags = torch.as_tensor(tag_targets(conversation, marks), device=device)
        loss = cross_entropy(tags, wanted_tags, ignore_index=IGNORE, reduction="sum") / 2
        labelled = {span: mark for span, mark in marks.items() if mark.kind}
        if not labelled:
            return loss
        if lesson is None:  # a lesson is about the labelled mentions alone
            labelled |= self._false_mentions(conversation, marks, tags)
        marks = dict(sorted(labelled.items()))
        table = self._table_of(conversation, marks)
        targets = Targets(table, list(marks.values()), gold.genders)
        if known := targets.token_genders():
            is_female = (torch.tensor(list(known.values()), device=device) > 0).float()
            loss = loss + _SIDE_LOSS_WEIGHT * _binary_loss(genders[list(known)], is_female)
        if lesson:
            starts = torch.as_tensor(table.start, device=device)
            loss = loss + lesson.token_loss(self.network.readings(tokens), tags, starts)
        state, chunks = self._read(table, tokens, genders)
        for number, on_host in enumerate(chunks):
            chunk = on_device(on_host, device)
            wanted = on_device(targets.for_chunk(on_host), device)
            passes = yield state, chunk
            *early, last = (self._pass_loss(scores, wanted, chunk) for scores in passes)
            loss = loss + last + sum(early) / 2
            if lesson:
                loss = loss + lesson.chunk_loss(number, chunk, passes[-1])
        return loss

    def _resolve(self, conversation: Conversation, tokens: Tensor) -> Work[Resolution]:
        tag_scores, genders = self._tag(conversation, tokens)
        tags = tag_scores.softmax(-1).cpu().numpy()
        if conversation.given is None:
            spans, is_name = find_mentions(conversation, tags)
        else:
            spans, is_name = given_with_names(conversation, conversation.given, tags)
        if not spans or conversation.given == []:
            return Resolution([], [], [])
        table = MentionTable(conversation, spans, is_name, self.hears_talk)
        state, chunks = self._read(table, tokens, genders)
        links: list[Link] = []
        antecedents = numpy.zeros((len(spans), REACH + 1), dtype=numpy.float32)
        for number, chunk in enumerate(chunks, start=1):
            if number % _CHUNKS_BETWEEN_TIDYING == 0:
                give_back_memory()
            passes = yield state, on_device(chunk, tokens.device)
            scores = passes[-1].on_host()
            logits = scores.links[chunk.core] / self.temperature
            for answer, bias in self.biases.items():
                logits[:, answer] += bias
            if conversation.given is not None:
                logits[:, GROUP] -= _GIVEN_GROUP_PENALTY
            rows = scores.antecedents[chunk.core].softmax(-1).numpy()
            antecedents[len(links) : len(links) + len(rows), : rows.shape[1]] = rows
            links += self._links(table, chunk, scores, logits.softmax(-1))
            report_linked(len(links) / len(spans))
        links = self._settled(table, links)
        clusters = (
            agreeing_clusters(links, antecedents) if self.agree else follow_antecedents(antecedents)
        )
        each_token = numpy.arange(len(tokens))[:, None] + numpy.arange(2)
        found = Resolution(spans, links, clusters, attended_spans(state.attention, each_token))
        return found if conversation.given is None else found.only(set(conversation.given))

    def _table_of(self, conversation: Conversation, marks: dict[Span, Mark]) -> MentionTable:
        is_name = [mark.is_name for mark in marks.values()]
        return MentionTable(conversation, list(marks), is_name, self.hears_talk)

    def _read(
        self, table: MentionTable, tokens: Tensor, genders: Tensor
    ) -> tuple[DocState, Iterator[Chunk]]:
        talk = TalkFeatures(table) if self.hears_talk else None
        inputs = table.inputs(self.regulars, talk.of_mentions() if talk else None, tokens.device)
        return self.network.read(tokens, genders, inputs), make_chunks(table, talk)

    def _links(
        self, table: MentionTable, chunk: Chunk, scores: Scores, answers: Tensor
    ) -> Iterator[Link]:
        """The core's links, from the probabilities of its answers. All is on the host."""
        characters = table.conversation.roster.characters
        names = [characters[who].id for who in chunk.candidates.numpy()]
        included = (scores.members / self.temperature).sigmoid() * chunk.may_include
        for row, membership in zip(answers.numpy(), included[chunk.core].numpy(), strict=True):
            yield choose_link(row, names, membership)

    def _settled(self, table: MentionTable, links: list[Link]) -> list[Link]:
        return links

    def _false_mentions(
        self, conversation: Conversation, marks: dict[Span, Mark], tags: Tensor
    ) -> dict[Span, Mark]:
        """The detector's mistakes to train among, as the linker will meet them in use."""
        return {}

    def _pass_loss(self, scores: Scores, wanted: ChunkTargets, chunk: Chunk) -> Tensor:
        core, known = chunk.core, wanted.entity_known[chunk.core]
        antecedents, same_entity = scores.antecedents[core], wanted.same_entity[core]
        coreference = coreference_loss(antecedents, same_entity, known)
        if self.extra_loss:
            coreference = coreference + diversity_loss(antecedents[known], same_entity[known])
        linking = marginal_loss(scores.links[core], wanted.links[core])
        return self._group_loss(scores, wanted, chunk) + joint_loss(linking, coreference)

    def _group_loss(self, scores: Scores, wanted: ChunkTargets, chunk: Chunk) -> Tensor:
        core, known = chunk.core, wanted.members_known[chunk.core]
        truths = wanted.members[core][known].float()
        return _SIDE_LOSS_WEIGHT * _binary_loss(scores.members[core][known], truths)

    def _tag(self, conversation: Conversation, tokens: Tensor) -> tuple[Tensor, Tensor]:
        columns = token_features(conversation.words)
        if self.hears_talk:
            columns = numpy.column_stack([columns, sounds_known(conversation)])
        features = torch.as_tensor(columns, device=tokens.device)
        pieces = zip(tokens.split(8192), features.split(8192), strict=True)
        tags, genders = zip(*(self.network.detector(*piece) for piece in pieces), strict=True)
        return torch.cat(tags), torch.cat(genders)


def _binary_loss(scores: Tensor, truths: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(scores, truths, reduction="sum")
