"""The tensors that the any-cast network reads. Each *_FEATURES gives its columns' sizes."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import torch
from torch import Tensor

Record = TypeVar("Record", bound=Any)

REACH = 64  # antecedents of a mention
WORD_ROWS = 2048

TOKEN_FEATURES = {"case": 5, "form": 9}
MENTION_FEATURES = {
    "form": 8,
    "from_turn_start": 12,
    "to_turn_end": 12,
    "quoted": 2,
    "has_speaker": 2,
    "speakers_near": 7,
    "question": 2,
}
PAIR_FEATURES = {
    "mention_distance": 23,
    "turn_distance": 23,
    "speakers": 5,
    "words": 3,
    "forms": 64,
    "sentence_distance": 4,
    "quoted": 4,
}
CANDIDATE_FEATURES = {
    "origin": 5,
    "is_speaker": 3,
    "turns_since_spoke": 13,
    "turns_until_speaks": 13,
    "rank_spoke": 5,
    "rank_speaks": 5,
    "last_turn_length": 13,
    "next_turn_length": 13,
    "turns_near": 12,
    "exchanges_near": 6,
    "fit": 9,
    "times_named": 12,
    "mentions_since_named": 13,
    "turns_since_named": 13,
    "tokens_since_named": 13,
    "last_named_by": 4,
    "last_fit": 7,
    "rank_named": 5,
    "mentions_until_named": 13,
    "turns_until_named": 13,
    "tokens_until_named": 13,
    "next_named_by": 4,
    "next_fit": 7,
    "named_in_sentence": 4,
}
# The second version reads these too, in columns after those above.
TALK_TOKEN_FEATURES = {"sounds_known": 8}
TALK_MENTION_FEATURES = {
    "holders_near": 8,
    "own_share": 8,
    "from_hold_start": 12,
    "to_hold_end": 12,
    "hold_asks": 4,
    "is_call": 2,
    "any_call": 9,
    "spelt_out": 2,
    "after_a_pair": 4,
    "own_says_we": 12,
    "own_says_you": 12,
    "own_calls": 5,
    "own_questions": 5,
}
TALK_CANDIDATE_FEATURES = {
    "holds_since": 13,
    "holds_until": 13,
    "rank_held": 5,
    "rank_holds": 5,
    "tokens_since_held": 13,
    "tokens_until_holds": 13,
    "last_hold": 11,
    "next_hold": 11,
    "around": 4,
    "share_before": 8,
    "share_after": 8,
    "share_wide": 8,
    "murmurs": 4,
    "hold_exchanges": 6,
    "called_before": 9,
    "is_last_called": 2,
    "called_after": 4,
    "sounds_like": 10,
    "sounds_best": 2,
    "says_quotation": 5,
    "in_a_pair": 4,
    "says_we": 12,
    "says_you": 12,
    "calls": 5,
    "questions": 5,
    "rank_by_holds": 5,
    "said_just_now": 4,
    "said_earlier": 4,
    "says_back": 4,
}


@dataclass
class DocInputs:
    """What holds for a whole Doc."""

    spans: Tensor  # [mentions, 2]
    features: Tensor  # [mentions, MENTION_FEATURES]
    words: Tensor  # [mentions], hashed
    speakers: Tensor  # [mentions], the speaker's identity
    turns: Tensor  # [mentions]
    genders: Tensor  # [mentions], -1 or 1 for he and she, else 0
    has_gender: Tensor  # [mentions], whether a name or noun may show one
    token_turns: Tensor  # [tokens], the turn count for a token outside any
    turn_count: int
    turn_ends: Tensor  # [turns, 2], the first and the last token
    name_tokens: Tensor  # [n], tokens that spell a character's name, as a label or in speech
    name_owners: Tensor  # [n]
    identities: Tensor  # [characters], 0 unless a regular of the training data
    stated_genders: Tensor  # [characters]


@dataclass
class Chunk:
    """A run of mentions and the characters they may be. The core is answered here."""

    mentions: slice
    core: slice  # within `mentions`
    candidates: Tensor  # [candidates], indices into the Doc's characters
    forms: Tensor  # [mentions]
    pairs: Tensor  # [mentions, mentions, PAIR_FEATURES]
    relations: Tensor  # [mentions, candidates, CANDIDATE_FEATURES]
    last_named: Tensor  # [mentions, candidates], a mention of the Doc, or -1
    next_named: Tensor
    last_turn: Tensor  # [mentions, candidates], a turn of the Doc, or -1
    next_turn: Tensor
    is_speaker: Tensor  # [mentions, candidates]
    speaks: Tensor  # [candidates], at any time
    may_link: Tensor  # [mentions, candidates]
    may_include: Tensor  # [mentions, candidates], as a member of a group
    may_corefer: Tensor  # [mentions, mentions]
    # Where the chunks of several Docs are joined. `speaks` then has a row for each mention.
    together: Tensor | None = None  # [mentions, mentions], whether they are of one Doc
    is_own: Tensor | None = None  # [mentions, candidates], likewise


def on_device(record: Record, device: torch.device) -> Record:
    """A dataclass with its tensors moved. They are made on the host, which keeps its own."""
    tensors = {name: value for name, value in vars(record).items() if isinstance(value, Tensor)}
    return replace(record, **{name: value.to(device) for name, value in tensors.items()})
