"""Scores the chunks of several Docs in one call, since on a GPU each call costs more than its size.

The chunks are laid corner to corner, as one chunk in which no part can see another.
"""

from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from typing import Any, TypeVar

import torch
from torch import Tensor

from .inputs import REACH, Chunk
from .linker import NAMELESS, Memory
from .network import AnyCastNetwork, DocState, Scores

Result = TypeVar("Result")
Question = tuple[DocState, Chunk]
# The work on one Doc. It yields each chunk, and is sent the scores of that chunk's passes.
Work = Generator[Question, list[Scores], Result]
_DOCS_ON_A_GPU = 4


def docs_at_once(device: torch.device) -> int:
    """On a CPU nothing would be gained, and sums in another order could change an answer."""
    return 1 if device.type == "cpu" else _DOCS_ON_A_GPU


def run_all(network: AnyCastNetwork, works: Sequence[Work[Result]]) -> list[Result]:
    size = docs_at_once(network.span.weight.device)
    groups = (works[start : start + size] for start in range(0, len(works), size))
    return [result for group in groups for result in _run_together(network, group)]


def _run_together(network: AnyCastNetwork, works: Sequence[Work[Result]]) -> list[Result]:
    results: dict[int, Result] = {}

    def keeping(at: int) -> Work[None]:
        results[at] = yield from works[at]

    answers: dict[Work[None], list[Scores] | None] = dict.fromkeys(map(keeping, range(len(works))))
    while answers:
        questions = {}
        for work, passes in answers.items():
            with suppress(StopIteration):
                questions[work] = next(work) if passes is None else work.send(passes)
        answers = dict(zip(questions, _score(network, list(questions.values())), strict=True))
    return [results[at] for at in range(len(works))]


def _score(network: AnyCastNetwork, questions: Sequence[Question]) -> list[list[Scores]]:
    if len(questions) < 2:
        return [network(*question) for question in questions]
    states, chunks = zip(*questions, strict=True)
    passes = network(_joined_state(states, chunks), _joined_chunk(states, chunks))
    rows = _ranges([len(chunk.forms) for chunk in chunks])
    columns = _ranges([len(chunk.candidates) for chunk in chunks])
    return [
        [_part(scores, *place) for scores in passes] for place in zip(rows, columns, strict=True)
    ]


def _joined_state(states: Sequence[DocState], chunks: Sequence[Chunk]) -> DocState:
    memories, both = [state.memory for state in states], list(zip(states, chunks, strict=True))
    return DocState(
        torch.cat([state.mentions[chunk.mentions] for state, chunk in both]),
        torch.cat([state.genders[chunk.mentions] for state, chunk in both]),
        Memory(
            [torch.cat(parts) for parts in zip(*(m.namings for m in memories), strict=True)],
            [torch.cat(parts) for parts in zip(*(m.turns for m in memories), strict=True)],
            torch.cat([memory.characters for memory in memories]),
            torch.cat([memory.genders for memory in memories]),
        ),
        None,
    )


def _joined_chunk(states: Sequence[DocState], chunks: Sequence[Chunk]) -> Chunk:
    def parts(name: str) -> list[Tensor]:
        return [getattr(chunk, name) for chunk in chunks]

    def moved(name: str, tables: list[Tensor]) -> list[Tensor]:
        """Indices into the joined tables. Each table ends in the row that -1 stands for."""
        starts = _ranges([len(table) for table in tables])
        return [index + place.start for index, place in zip(parts(name), starts, strict=True)]

    namings, turns = [s.memory.namings[0] for s in states], [s.memory.turns[0] for s in states]
    tables = {"last_named": namings, "next_named": namings, "last_turn": turns, "next_turn": turns}
    plain = ("pairs", "relations", "is_speaker", "may_link", "may_include", "may_corefer")
    blocks: dict[str, Any] = {name: _diagonal(parts(name)) for name in plain}
    blocks |= {name: _diagonal(moved(name, own)) for name, own in tables.items()}
    return replace(
        chunks[0],
        mentions=slice(None),
        candidates=torch.cat(moved("candidates", [state.memory.characters for state in states])),
        forms=torch.cat(parts("forms")),
        speaks=_diagonal([chunk.speaks.expand_as(chunk.may_link) for chunk in chunks]),
        is_own=_diagonal([torch.ones_like(part) for part in parts("may_link")]),
        together=_diagonal([torch.ones_like(part) for part in parts("may_corefer")]),
        **blocks,
    )


def _diagonal(blocks: Sequence[Tensor]) -> Tensor:
    """Blocks of [rows, columns, ...] corner to corner, among zeros."""
    rows, columns = (_ranges([block.shape[axis] for block in blocks]) for axis in (0, 1))
    whole = blocks[0].new_zeros(rows[-1].stop, columns[-1].stop, *blocks[0].shape[2:])
    for block, own_rows, own_columns in zip(blocks, rows, columns, strict=True):
        whole[own_rows, own_columns] = block
    return whole


def _part(scores: Scores, rows: slice, columns: slice) -> Scores:
    nameless, named = scores.links[rows].tensor_split([NAMELESS], dim=1)
    antecedents = min(REACH, max(len(named) - 1, 1))
    return Scores(
        torch.cat([nameless, named[:, columns]], dim=1),
        scores.members[rows, columns],
        scores.antecedents[rows, : 1 + antecedents],
        None if scores.scopes is None else scores.scopes[rows],
    )


def _ranges(sizes: Sequence[int]) -> list[slice]:
    return [slice(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]
