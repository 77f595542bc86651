"""A recording with its labels hidden is an example, and the labels are the answers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from recordings import Recording
from torch import Tensor

from spacy_c2.models.naming.evidence import Bags, Evidence, Inputs, gather_evidence, is_short_for
from spacy_c2.models.naming.matching import name_words
from spacy_c2.models.naming.words import Lexicon
from spacy_c2.people.lexicon import ROLES
from spacy_c2.people.sounds import likeness
from spacy_c2.readers.labels import split_label

UNKNOWN = -1


class Answers(NamedTuple):
    """1 for right, 0 for wrong, or UNKNOWN where the label does not tell."""

    pairs: Tensor
    cells: Tensor
    forms: Tensor


class Example(NamedTuple):
    source: str
    series: str
    is_whole: bool
    names: list[list[str]]
    evidence: Evidence
    answers: Answers


def make_example(recording: Recording, lexicon: Lexicon, is_whole: bool = True) -> Example:
    evidence = gather_evidence(recording.texts, recording.speakers, lexicon)
    names = [name_words(split_label(label).name) for label in recording.cast]
    cells = {(name, s): int(is_called(name, names[s])) for name, s in evidence.cells}
    named = {speaker for (_, speaker), is_right in cells.items() if is_right}
    # Behind a handle such as "kb42", or a role, anything may be the right name.
    for name, speaker in cells:
        label = split_label(recording.cast[speaker]).name
        is_handle = len(names[speaker]) < 2 and not re.fullmatch("[A-Z][a-z]+", label)
        if speaker not in named and (is_handle or not ROLES.isdisjoint(names[speaker])):
            cells[name, speaker] = UNKNOWN
    pairs = []
    for i, speaker in evidence.pairs:
        keys = evidence.candidates[i].keys
        answer = cells[keys[0], speaker]
        pairs.append(0 if answer == 1 and judge_surname(keys, names[speaker]) == 0 else answer)
    forms = [
        judge_surname(keys, names[speaker]) if cells[keys[0], speaker] == 1 else UNKNOWN
        for keys, speaker in evidence.forms
    ]
    answers = Answers(*(torch.tensor(part) for part in (pairs, list(cells.values()), forms)))
    return Example(recording.source, recording.series, is_whole, names, evidence, answers)


def is_called(word: str, name: Sequence[str]) -> bool:
    if not name or word in name:
        return bool(name)
    return likeness(word, name[0]) >= 0.85 or is_short_for(word, name[0]) or word[:-1] == name[0]


def is_well_spelt(word: str, name: Sequence[str]) -> bool:
    """Stricter than `is_called`: "lauren" is a way to call Loring, but not the name."""
    if not name or word in name:
        return bool(name)
    return likeness(word, name[0]) >= 0.92 or (len(word) > 2 and name[0].startswith(word))


def judge_surname(keys: Sequence[str], name: Sequence[str]) -> int:
    if len(keys) < 2 or len(name) < 2:
        return UNKNOWN
    return int(any(likeness(keys[-1], word) >= 0.7 for word in name[1:]))


def join(batch: Sequence[tuple[Inputs, Answers]]) -> tuple[Inputs, Answers]:
    """Several recordings as one, with no name or speaker in common."""
    shifted = []
    candidates = pairs = cells = forms = names = speakers = 0
    for inputs, _ in batch:
        shifted.append(
            inputs._replace(
                pair_candidate=inputs.pair_candidate + candidates,
                pair_cell=inputs.pair_cell + cells,
                cell_name=inputs.cell_name + names,
                cell_speaker=inputs.cell_speaker + speakers,
                links=inputs.links + cells,
                form_cell=inputs.form_cell + cells,
                form_pairs=inputs.form_pairs + torch.tensor([forms, pairs]),
            )
        )
        candidates += len(inputs.candidates.sizes)
        pairs += len(inputs.pair_cell)
        cells += len(inputs.cell_name)
        forms += len(inputs.form_cell)
        names += int(inputs.cell_name.max()) + 1
        speakers += int(inputs.cell_speaker.max()) + 1
    return concatenate(shifted), concatenate([answers for _, answers in batch])


def concatenate(parts: Sequence) -> Tensor | Bags | Inputs | Answers:
    if isinstance(parts[0], Tensor):
        return torch.cat(list(parts))
    return type(parts[0])(*map(concatenate, zip(*parts, strict=True)))
