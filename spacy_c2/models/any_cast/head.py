"""C2 for any cast: finds mentions, then links them a chunk at a time."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...annotations.gold import Gold
from ..conversation import Conversation
from ..decode import Link, Resolution, agreeing_clusters, choose_link, follow_antecedents
from ..head import Head, attended_spans
from ..layers.losses import coreference_loss, diversity_loss, joint_loss, marginal_loss
from ..progress import report_linked
from .chunks import make_chunks
from .inputs import REACH
from .linker import GENERIC, GROUP, SOMEBODY_ELSE, UNKNOWN
from .mentions import MentionTable
from .network import AnyCastNetwork, Scores
from .targets import IGNORE, ChunkTargets, Targets, align_marks, tag_targets
from .tokens import find_mentions, given_with_names, token_features

# Those who give the mentions mostly give singular ones, as the paper does.
_GIVEN_GROUP_PENALTY = 3.0
_SIDE_LOSS_WEIGHT = 0.25
_REGULAR_APPEARANCES = 15


class AnyCastHead(Head):
    examples_to_survey = 400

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
            inputs, len(regulars), width, pair_width, mlsa_layers, passes, dropout, pointer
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

    def loss(self, conversation: Conversation, gold: Gold, tokens: Tensor) -> Tensor:
        device = tokens.device
        marks = align_marks(conversation, gold)
        tags, genders = self._tag(conversation, tokens)
        wanted_tags = torch.as_tensor(tag_targets(conversation, marks), device=device)
        loss = cross_entropy(tags, wanted_tags, ignore_index=IGNORE, reduction="sum") / 2
        marks = {span: mark for span, mark in marks.items() if mark.kind}
        if not marks:
            return loss
        table = MentionTable(conversation, list(marks), [m.is_name for m in marks.values()])
        targets = Targets(table, list(marks.values()), gold.genders)
        if known := targets.token_genders():
            is_female = (torch.tensor(list(known.values()), device=device) > 0).float()
            loss = loss + _SIDE_LOSS_WEIGHT * _binary_loss(genders[list(known)], is_female)
        state = self.network.read(tokens, genders, table.inputs(self.regulars, device))
        for chunk in make_chunks(table, device):
            wanted = targets.for_chunk(chunk)
            passes = self.network(state, chunk)
            *early, last = (_pass_loss(s, wanted, chunk.core, self.extra_loss) for s in passes)
            loss = loss + last + sum(early) / 2
        return loss

    def resolve(self, conversation: Conversation, tokens: Tensor) -> Resolution:
        tag_scores, genders = self._tag(conversation, tokens)
        tags = tag_scores.softmax(-1).cpu().numpy()
        if conversation.given is None:
            spans, is_name = find_mentions(conversation, tags)
        else:
            spans, is_name = given_with_names(conversation, conversation.given, tags)
        if not spans or conversation.given == []:
            return Resolution([], [], [])
        table = MentionTable(conversation, spans, is_name)
        state = self.network.read(tokens, genders, table.inputs(self.regulars, tokens.device))
        links: list[Link] = []
        antecedents = numpy.zeros((len(spans), REACH + 1), dtype=numpy.float32)
        for chunk in make_chunks(table, tokens.device):
            scores = self.network(state, chunk)[-1]
            names = [conversation.roster.characters[who].id for who in chunk.candidates.tolist()]
            logits = scores.links[chunk.core] / self.temperature
            for answer, bias in self.biases.items():
                logits[:, answer] += bias
            if conversation.given is not None:
                logits[:, GROUP] -= _GIVEN_GROUP_PENALTY
            rows = scores.antecedents[chunk.core].softmax(-1).cpu().numpy()
            antecedents[len(links) : len(links) + len(rows), : rows.shape[1]] = rows
            included = (scores.members / self.temperature).sigmoid() * chunk.may_include
            members = included[chunk.core].cpu().numpy()
            for row, membership in zip(logits.softmax(-1).cpu().numpy(), members, strict=True):
                links.append(choose_link(row, names, membership))
            report_linked(len(links) / len(spans))
        clusters = (
            agreeing_clusters(links, antecedents) if self.agree else follow_antecedents(antecedents)
        )
        each_token = numpy.arange(len(tokens))[:, None] + numpy.arange(2)
        found = Resolution(spans, links, clusters, attended_spans(state.attention, each_token))
        return found if conversation.given is None else found.only(set(conversation.given))

    def _tag(self, conversation: Conversation, tokens: Tensor) -> tuple[Tensor, Tensor]:
        features = torch.as_tensor(token_features(conversation.words), device=tokens.device)
        pieces = zip(tokens.split(8192), features.split(8192), strict=True)
        tags, genders = zip(*(self.network.detector(*piece) for piece in pieces), strict=True)
        return torch.cat(tags), torch.cat(genders)


def _pass_loss(scores: Scores, wanted: ChunkTargets, core: slice, extra_loss: bool) -> Tensor:
    known, members_known = wanted.entity_known[core], wanted.members_known[core]
    membership = _binary_loss(
        scores.members[core][members_known], wanted.members[core][members_known].float()
    )
    antecedents, same_entity = scores.antecedents[core][known], wanted.same_entity[core][known]
    coreference = coreference_loss(antecedents, same_entity)
    if extra_loss:
        coreference = coreference + diversity_loss(antecedents, same_entity)
    linking = marginal_loss(scores.links[core], wanted.links[core])
    return _SIDE_LOSS_WEIGHT * membership + joint_loss(linking, coreference)


def _binary_loss(scores: Tensor, truths: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(scores, truths, reduction="sum")
