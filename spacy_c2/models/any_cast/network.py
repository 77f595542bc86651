"""C2 for any cast: shared mention vectors, MLSA, and two heads that hear each other."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..layers.basic import IMPOSSIBLE, Features, mean_by
from ..layers.mlsa import MLSA
from ..layers.pointer import Attention, Pointer
from .antecedents import AntecedentScorer
from .clues import CLUES, HEADS, Clues
from .detector import Detector
from .inputs import (
    CANDIDATE_FEATURES,
    MENTION_FEATURES,
    PAIR_FEATURES,
    TALK_CANDIDATE_FEATURES,
    TALK_MENTION_FEATURES,
    WORD_ROWS,
    Chunk,
    DocInputs,
)
from .linker import GROUP, NAMELESS, Linker, LinkScorer, Memory
from .scopes import ScopeScorer, inclusion
from .voices import Voices

_MLSA_HEADS = 8
_EMBEDDING_WIDTH = 32
_POINTER_WINDOW = 48
_AT_ONCE = 2048


@dataclass
class DocState:
    mentions: Tensor  # [mentions, width], before MLSA
    genders: Tensor  # [mentions], from -1 to 1
    memory: Memory
    attention: Attention | None


@dataclass
class Scores:
    links: Tensor  # [mentions, NAMELESS + candidates]
    members: Tensor  # [mentions, candidates]
    antecedents: Tensor  # [mentions, 1 + antecedents]
    scopes: Tensor | None  # [mentions, SCOPES], in the second version

    def on_host(self) -> "Scores":
        scopes = None if self.scopes is None else self.scopes.cpu()
        return Scores(self.links.cpu(), self.members.cpu(), self.antecedents.cpu(), scopes)


class AnyCastNetwork(nn.Module):
    def __init__(
        self,
        inputs: int,
        regulars: int,
        width: int,
        pair_width: int,
        mlsa_layers: int,
        passes: int,
        dropout: float,
        pointer: bool,
        hears_talk: bool,
    ) -> None:
        super().__init__()
        own = MENTION_FEATURES | (TALK_MENTION_FEATURES if hears_talk else {})
        relations = CANDIDATE_FEATURES | (TALK_CANDIDATE_FEATURES if hears_talk else {})
        self.dropout = nn.Dropout(dropout)
        self.detector = Detector(inputs, pair_width, dropout, hears_talk)
        self.span = nn.Linear(2 * inputs, width)
        self.turn = nn.Sequential(nn.Linear(inputs, width), nn.LayerNorm(width))
        self.name = nn.Linear(inputs, width)
        # These start at zero, so that a word or a person never seen adds nothing.
        self.words = nn.Embedding.from_pretrained(torch.zeros(WORD_ROWS, _EMBEDDING_WIDTH), False)
        self.people = nn.Embedding.from_pretrained(
            torch.zeros(regulars + 1, _EMBEDDING_WIDTH), freeze=False, padding_idx=0
        )
        self.context = nn.Linear(width + 2 * _EMBEDDING_WIDTH, width)
        self.identity = nn.Linear(_EMBEDDING_WIDTH, width)
        self.features = Features(list(own.values()), width)
        self.norm = nn.LayerNorm(width)
        self.biases = Features(list(PAIR_FEATURES.values()), _MLSA_HEADS + HEADS, scale=0.05)
        self.mlsa = MLSA(mlsa_layers, width, _MLSA_HEADS, 2 * width, dropout)
        self.antecedents = AntecedentScorer(width, pair_width, passes, dropout)
        self.linker = Linker(width, pair_width, list(relations.values()), dropout)
        self.clues = Clues(width)
        self.link_scorers = nn.ModuleList(
            LinkScorer(width, pair_width, CLUES if step else 0, dropout) for step in range(passes)
        )
        self.pointer = Pointer(width, _POINTER_WINDOW) if pointer else None
        self.scopes = ScopeScorer(width, pair_width, dropout) if hears_talk else None
        self.voices = Voices(width, pair_width, dropout) if hears_talk else None
        self.turn_ends = nn.Linear(2 * inputs, width) if hears_talk else None
        if self.turn_ends is not None:
            nn.init.zeros_(self.turn_ends.weight)

    def read(self, tokens: Tensor, token_genders: Tensor, doc: DocInputs) -> DocState:
        """Describe a Doc's mentions, turns and characters, once for all its chunks."""
        first = doc.spans[:, 0]
        turns = self.turn(mean_by(tokens, doc.token_turns, doc.turn_count + 1)[:-1])
        if self.turn_ends is not None:  # a long turn's mean hides how it answers, and what it asks
            ends = (tokens[rows].flatten(1).float() for rows in doc.turn_ends.split(_AT_ONCE))
            turns = turns + torch.cat([self.turn_ends(self.dropout(part)) for part in ends])
        parts = torch.arange(len(first), device=tokens.device).split(_AT_ONCE)
        mentions = torch.cat([self._describe(tokens, turns, doc, rows) for rows in parts])
        mentions, attention = self._point(mentions, tokens, doc)
        count = len(doc.identities)
        characters = self.name(mean_by(tokens[doc.name_tokens], doc.name_owners, count))
        characters = characters + self.identity(3 * self.people(doc.identities))
        guesses = (token_genders.detach() / 2).tanh()
        guessed = mean_by(guesses[doc.name_tokens, None], doc.name_owners, count)[:, 0]
        genders = torch.where(doc.stated_genders != 0, doc.stated_genders, guessed)
        return DocState(
            mentions,
            torch.where(doc.has_gender, guesses[first], doc.genders),
            self.linker.remember(mentions, turns, characters, genders),
            attention,
        )

    def readings(self, tokens: Tensor) -> Tensor:  # [tokens, 2 * width]
        """What each token would give to a mention and to a turn, whatever the encoder's width."""
        return torch.cat([self.span(tokens.tile(2)), self.turn[0](tokens)], dim=1)

    def _describe(self, tokens: Tensor, turns: Tensor, doc: DocInputs, rows: Tensor) -> Tensor:
        ends = torch.cat([tokens[doc.spans[rows, 0]], tokens[doc.spans[rows, 1] - 1]], dim=1)
        learned = 3 * torch.cat([self.words(doc.words[rows]), self.people(doc.speakers[rows])], 1)
        return self.norm(
            self.span(self.dropout(ends.float()))
            + 0.5 * self.context(self.dropout(torch.cat([turns[doc.turns[rows]], learned], dim=1)))
            + self.features(doc.features[rows])
        )

    def _point(
        self, mentions: Tensor, tokens: Tensor, doc: DocInputs
    ) -> tuple[Tensor, Attention | None]:
        """The detector tags tokens, so the spans that it eliminates are single tokens."""
        if self.pointer is None:
            return mentions, None
        spans = self.norm(self.span(torch.cat([tokens, tokens], dim=1).float()))
        starts = torch.arange(len(tokens), device=tokens.device)
        opened, closed = (torch.bincount(edge, minlength=len(tokens) + 1) for edge in doc.spans.T)
        is_eliminated = (opened - closed).cumsum(0)[:-1] == 0
        return self.pointer(mentions, doc.spans[:, 0], spans, starts, is_eliminated)

    def forward(self, state: DocState, chunk: Chunk) -> list[Scores]:
        """The scores of each pass. The last is the answer."""
        genders = state.genders[chunk.mentions]
        biases = 5 * self.biases(chunk.pairs).permute(2, 0, 1)  # [heads, mentions, mentions]
        if chunk.together is not None:
            biases = biases.masked_fill(~chunk.together, IMPOSSIBLE)
        mentions = self.mlsa(state.mentions[chunk.mentions], biases[:_MLSA_HEADS])
        earlier_pairs = self.antecedents.describe(mentions, genders, chunk)
        voices = None if self.voices is None else self.voices(mentions, chunk)
        link_pairs = self.linker(mentions, genders, state.memory, chunk, voices)
        priors = self.linker.priors(genders, state.memory, chunk)
        attention = self.clues.attend(mentions, biases[_MLSA_HEADS:])
        passes: list[Scores] = []
        beliefs = clues = None
        antecedents = mentions.new_empty(0, 0)
        for step, link_scorer in enumerate(self.link_scorers):
            linked = None if beliefs is None else beliefs[:, NAMELESS:]
            # No later pass reads the first one's antecedents.
            if step or torch.is_grad_enabled() or len(self.link_scorers) == 1:
                antecedents = self.antecedents(mentions, earlier_pairs, chunk, step, linked)
            if beliefs is not None:
                clues = self.clues(attention, beliefs, antecedents.softmax(-1), genders, chunk)
            links, members = link_scorer(mentions, link_pairs, priors, chunk, clues)
            scopes = None
            if self.scopes is not None:
                scopes = self.scopes(mentions, link_pairs, members, clues, chunk)
            passes.append(Scores(links, members, antecedents, scopes))
            beliefs = _beliefs(passes[-1], chunk)
        return passes


@torch.no_grad()
def _beliefs(scores: Scores, chunk: Chunk) -> Tensor:
    """How likely each mention is each answer, or has that candidate among its members."""
    probabilities = scores.links.softmax(-1)
    if scores.scopes is None:
        members = scores.members.sigmoid()
    else:
        members = inclusion(scores.scopes, scores.members, chunk)
    included = probabilities[:, GROUP, None] * members
    return probabilities + nn.functional.pad(included, (NAMELESS, 0))
