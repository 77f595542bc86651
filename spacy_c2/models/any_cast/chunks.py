"""Cuts the mentions into bounded runs, and relates each to its neighbours and candidates."""

from collections.abc import Iterator
from typing import Any

import numpy
import torch

from ...people.lexicon import FEMALE, MALE, Form
from ..arrays import Bools, Ints, bucket, bucket_if, ints, rank, stack
from ..conversation import NOBODY
from .floor import exchanges
from .groups import spelt_out
from .inputs import CANDIDATE_FEATURES, PAIR_FEATURES, REACH, Chunk
from .mentions import NEAR, MentionTable
from .talk_features import TalkFeatures

CORE = 128
_LOOK_AHEAD = 24
_RECENT_TURNS = 24
_RECENT_NAMES = 8
_SILENT_CAST = 32  # members who neither speak nor are named nearby
_SPEAKER, _UNNAMED_SPEAKER, _CAST, _TEXT, _DOUBTFUL = range(5)


def make_chunks(table: MentionTable, talk: TalkFeatures | None) -> Iterator[Chunk]:
    count = len(table)
    step = count if count <= CORE + REACH else CORE
    for core in range(0, count, step or 1):
        rows = slice(max(core - REACH, 0), min(core + step + _LOOK_AHEAD, count))
        candidates = _candidates(table, rows)
        arrays: dict[str, Any] = {
            "candidates": candidates,
            "forms": table.form[rows],
            "speaks": numpy.isin(candidates, table.all_speakers),
            "pairs": _pairs(table, rows),
            "may_link": _may_link(table, rows, candidates),
            "may_include": _may_include(table, rows, candidates),
            "may_corefer": _may_corefer(table, rows),
            **_relations(table, rows, candidates),
        }
        if talk is not None:
            arrays["relations"] = numpy.dstack(
                [arrays["relations"], talk.of_pairs(rows, candidates)]
            )
        yield Chunk(
            mentions=rows,
            core=slice(core - rows.start, min(core + step, count) - rows.start),
            **{name: torch.from_numpy(array) for name, array in arrays.items()},
        )


def _candidates(table: MentionTable, rows: slice) -> Ints:
    """Those who speak or are named nearby, the last few named before, and the cast."""
    roster = table.conversation.roster
    turns = {
        near
        for turn in set(table.turn[rows].tolist())
        for near in range(max(turn - _RECENT_TURNS, 0), turn + _RECENT_TURNS)
    }
    chosen = {who for t in turns if t < len(table.speakers) for who in table.speakers[t]}
    chosen |= {who for index in range(rows.start, rows.stop) for who in table.fits.get(index, ())}
    last_named, _ = table.named.before(numpy.arange(len(roster.characters)), ints([rows.start]))
    recent = numpy.argsort(-last_named, kind="stable")[:_RECENT_NAMES]
    chosen |= set(recent[last_named[recent] >= 0].tolist())
    if roster.known_size <= _SILENT_CAST:
        chosen |= set(range(roster.known_size))
    return ints(sorted(chosen))


def _pairs(table: MentionTable, rows: slice) -> Ints:
    def signed(values: Ints) -> Ints:
        distance = values[:, None] - values
        return 11 + numpy.sign(distance) * bucket(abs(distance))

    turn, speaker, form = table.turn[rows], table.speaker[rows], table.form[rows]
    word, sentence, quoted = table.word[rows], table.sentence[rows], table.quoted[rows]
    previous = numpy.where(turn > 0, table.turn_speaker[turn - 1], NOBODY)
    owner = ints(min(table.fits.get(i) or [-1 - i]) for i in range(rows.start, rows.stop))
    return stack(
        PAIR_FEATURES,
        mention_distance=signed(numpy.arange(len(turn))),
        turn_distance=signed(turn),
        speakers=numpy.select(
            [
                (speaker[:, None] == NOBODY) | (speaker == NOBODY),
                speaker[:, None] == speaker,
                previous[:, None] == speaker,
                speaker[:, None] == previous,
            ],
            [1, 2, 3, 4],
        ),
        words=numpy.select([word[:, None] == word, owner[:, None] == owner], [1, 2]),
        forms=form[:, None] * len(Form) + form,
        sentence_distance=abs(sentence[:, None] - sentence).clip(max=3),
        quoted=2 * quoted[:, None] + quoted,
    )


def _relations(table: MentionTable, rows: slice, candidates: Ints) -> dict[str, Ints | Bools]:
    index = numpy.arange(rows.start, rows.stop)[:, None]
    turn, speaker = table.turn[index], table.speaker[index]
    last_turn, _ = table.spoke.before(candidates, turn)
    next_turn, _ = table.spoke.after(candidates, turn)
    last_named, last_fit = table.named.before(candidates, index)
    next_named, next_fit = table.named.after(candidates, index)
    voices = table.spoke.value(candidates, turn)
    lengths = table.turn_bounds[:, 1] - table.turn_bounds[:, 0]

    def named_by(naming: Ints) -> Ints:
        by = table.speaker[naming]
        return numpy.select([naming < 0, by == speaker, by == candidates], [0, 1, 2], 3)

    def apart(naming: Ints, position: Ints) -> Ints:
        return bucket_if(naming >= 0, abs(position[naming] - position[index]))

    def in_sentence(naming: Ints) -> Bools:
        return (naming >= 0) & (table.sentence[naming] == table.sentence[index])

    origin = ints(_origin(table, who) for who in candidates.tolist())
    fit = table.named.value(candidates, index)
    relations = stack(
        CANDIDATE_FEATURES,
        origin=origin,
        is_speaker=voices.clip(max=2),
        turns_since_spoke=bucket_if(last_turn >= 0, turn - last_turn),
        turns_until_speaks=bucket_if(next_turn >= 0, next_turn - turn),
        rank_spoke=rank(turn - last_turn, (last_turn >= 0) & (voices == 0)),
        rank_speaks=rank(next_turn - turn, (next_turn >= 0) & (voices == 0)),
        last_turn_length=bucket_if(last_turn >= 0, lengths[last_turn]),
        next_turn_length=bucket_if(next_turn >= 0, lengths[next_turn]),
        turns_near=bucket(table.spoke.count(candidates, turn - NEAR, turn + NEAR + 1)),
        exchanges_near=exchanges(table.turn_speaker, turn, speaker, candidates, NEAR),
        fit=numpy.select(
            [table.form[index] != Form.NAME, (origin == _UNNAMED_SPEAKER) & (fit == 0)], [7, 8], fit
        ),
        times_named=bucket(table.named.count(candidates, index - REACH, index + REACH)),
        mentions_since_named=bucket_if(last_named >= 0, index - last_named),
        turns_since_named=apart(last_named, table.turn),
        tokens_since_named=apart(last_named, table.start),
        last_named_by=named_by(last_named),
        last_fit=last_fit,
        rank_named=rank(index - last_named, last_named >= 0),
        mentions_until_named=bucket_if(next_named >= 0, next_named - index),
        turns_until_named=apart(next_named, table.turn),
        tokens_until_named=apart(next_named, table.start),
        next_named_by=named_by(next_named),
        next_fit=next_fit,
        named_in_sentence=2 * in_sentence(last_named) + in_sentence(next_named),
    )
    return {
        "relations": relations,
        "last_named": last_named,
        "next_named": next_named,
        "last_turn": last_turn,
        "next_turn": next_turn,
        "is_speaker": speaker == candidates,
    }


def _origin(table: MentionTable, who: int) -> int:
    roster = table.conversation.roster
    if who in table.speaking:
        return _SPEAKER if roster.characters[who].has_proper_name else _UNNAMED_SPEAKER
    if who < roster.cast_size:
        return _CAST
    return _DOUBTFUL if who in table.doubtful else _TEXT


def _is_unnamed_self(table: MentionTable, rows: slice) -> Bools:
    """An "I" of which nobody knows who says it."""
    return (table.form[rows] == Form.FIRST) & (table.speaker[rows] == NOBODY) & ~table.quoted[rows]


def _may_link(table: MentionTable, rows: slice, candidates: Ints) -> Bools:
    stated = [table.conversation.roster.characters[who].pronouns for who in candidates]
    clashes = _is_unnamed_self(table, rows)[:, None] & numpy.ones(len(stated), dtype=bool)
    for gender, word in ((MALE, "he"), (FEMALE, "she")):
        refuses = numpy.array([bool(s) and not s & {word, "any"} for s in stated], dtype=bool)
        clashes |= (table.gender[rows, None] == gender) & refuses
    return ~clashes


def _may_include(table: MentionTable, rows: slice, candidates: Ints) -> Bools:
    """Outside quotation marks, "they" and "you" leave out whoever says them, and a "we" that
    has been spelt out leaves out everybody else."""
    excludes = numpy.isin(table.form[rows], (Form.THEY, Form.SECOND)) & ~table.quoted[rows]
    allowed = ~(excludes[:, None] & (table.speaker[rows, None] == candidates))
    for row in numpy.flatnonzero(table.form[rows] == Form.WE).tolist():
        if members := spelt_out(table, rows.start + row):
            allowed[row] = numpy.isin(candidates, list(members))
    return allowed


def _may_corefer(table: MentionTable, rows: slice) -> Bools:
    """Two turns without a known speaker need not be one person's."""
    unnamed, turn = _is_unnamed_self(table, rows), table.turn[rows]
    return ~((unnamed[:, None] | unnamed) & (turn[:, None] != turn))
