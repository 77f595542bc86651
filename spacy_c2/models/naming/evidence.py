"""Everything that a recording says about its speakers' names, as the network's input.

A *name* is the first word of a candidate: "laura". A *form* is a candidate of several words:
"laura vance". A *pair* is one candidate with one speaker near it, and a *cell* is one name with
one speaker, which gathers their pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import log1p
from typing import NamedTuple

import torch
from torch import Tensor

from ...people.sounds import full_forms, likeness, sound_of
from .candidates import Candidate, CandidateFinder
from .clues import Clues, grade, only_talked_about
from .words import Entry, Lexicon, code_of, split_words

ALIKE = 0.8
N_CELL_FEATURES = 15
N_LINK_FEATURES = 5


class Bags(NamedTuple):
    codes: Tensor  # [clues], one bag after another
    sizes: Tensor  # [bags]


class Inputs(NamedTuple):
    candidates: Bags
    pairs: Bags
    forms: Bags  # one for each form with each speaker near it
    pair_candidate: Tensor  # [pairs]
    pair_cell: Tensor  # [pairs]
    cell_name: Tensor  # [cells]
    cell_speaker: Tensor  # [cells]
    cell_features: Tensor  # [cells, N_CELL_FEATURES]
    links: Tensor  # [links, 2], two cells of one speaker whose names may be one person's
    link_features: Tensor  # [links, N_LINK_FEATURES]
    form_cell: Tensor  # [forms]
    form_pairs: Tensor  # [any, 2], a form and one of its pairs


@dataclass
class Evidence:
    speakers: Sequence[int | None]  # for each turn
    candidates: list[Candidate]
    pairs: list[tuple[int, int]]  # candidate, speaker
    cells: list[tuple[str, int]]  # name, speaker
    forms: list[tuple[tuple[str, ...], int]]  # words, speaker
    entries: dict[str, Entry]  # for each name
    sizes: Counter[int]  # how much each speaker says
    absent: set[str]  # the names of people who are only talked about
    inputs: Inputs


def gather_evidence(
    texts: Sequence[str],
    speakers: Sequence[int | None],
    lexicon: Lexicon,
    expected: Collection[str] = (),
) -> Evidence:
    """Speakers are numbered from 0. A turn that is not one known person's has None."""
    finder = CandidateFinder([split_words(text) for text in texts], lexicon, expected)
    candidates = list(finder)
    clues = Clues(finder, candidates, speakers)
    contexts = [clues.of_candidate(found) for found in candidates]
    pairs = [(i, s) for i, found in enumerate(candidates) for s in clues.of_speakers(found.turn)]
    names = Counter(found.keys[0] for found in candidates)
    full = Counter(found.keys for found in candidates if len(found.keys) > 1)
    cells: dict[tuple[str, int], int] = {}
    forms: dict[tuple[tuple[str, ...], int], int] = {}
    pair_cell, form_pairs = [], []
    for number, (i, speaker) in enumerate(pairs):
        keys = candidates[i].keys
        pair_cell.append(cells.setdefault((keys[0], speaker), len(cells)))
        if len(keys) > 1:
            form_pairs.append((forms.setdefault((keys, speaker), len(forms)), number))
    related = _related_names(names, full)
    links = [
        (cell, cells[other, speaker], features)
        for (name, speaker), cell in cells.items()
        for other, features in related[name].items()
        if (other, speaker) in cells
    ]
    numbers = {name: number for number, name in enumerate(names)}
    rivals = Counter(keys[0] for keys in full)
    inputs = Inputs(
        candidates=_bags(contexts),
        pairs=_bags(clues.of_speakers(candidates[i].turn)[speaker] for i, speaker in pairs),
        forms=_bags(_form_clues(keys, full, rivals, finder) for keys, _ in forms),
        pair_candidate=_ints([i for i, _ in pairs]),
        pair_cell=_ints(pair_cell),
        cell_name=_ints([numbers[name] for name, _ in cells]),
        cell_speaker=_ints([speaker for _, speaker in cells]),
        cell_features=torch.tensor(
            [_cell_features(name, speaker, names[name], clues) for name, speaker in cells]
        ).reshape(-1, N_CELL_FEATURES),
        links=_ints([link[:2] for link in links]).reshape(-1, 2),
        link_features=torch.tensor([link[2] for link in links]).reshape(-1, N_LINK_FEATURES),
        form_cell=_ints([cells[keys[0], speaker] for keys, speaker in forms]),
        form_pairs=_ints(form_pairs).reshape(-1, 2),
    )
    entries = {name: finder.entry(name) for name in names}
    absent = only_talked_about([found.keys[0] for found in candidates], contexts)
    return Evidence(
        speakers, candidates, pairs, list(cells), list(forms), entries, clues.sizes, absent, inputs
    )


def is_short_for(short: str, name: str) -> bool:
    return (len(short) > 2 and name.startswith(short)) or name in full_forms(short)


def are_alike(one: str, other: str) -> bool:
    """Whether two words may be one first name, misheard or shortened."""
    return likeness(one, other) >= ALIKE or is_short_for(one, other) or is_short_for(other, one)


def _related_names(
    names: Counter[str], full: Iterable[tuple[str, ...]]
) -> dict[str, dict[str, list[float]]]:
    """For each name: its other spellings, and the other ends of the forms that it is in."""
    by_sound = defaultdict(list)
    for name in names:
        by_sound[sound_of(name)[:1]].append(name)
    ends = {(keys[0], keys[-1]) for keys in full if keys[-1] in names and keys[0] != keys[-1]}
    found = {
        (one, other)
        for group in by_sound.values()
        for at, one in enumerate(group)
        for other in group[:at]
        if are_alike(one, other)
    }
    found |= {(name, long) for name in names for long in full_forms(name) if long in names}
    related: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for pair in sorted(found | ends):
        for one, other in (pair, pair[::-1]):
            related[one][other] = [
                max(likeness(one, other) - ALIKE, 0) / (1 - ALIKE),
                float(is_short_for(one, other)),
                float(is_short_for(other, one)),
                float((one, other) in ends),
                float((other, one) in ends),
            ]
    return related


def _cell_features(name: str, speaker: int, count: int, clues: Clues) -> list[float]:
    entry = clues.finder.entry(name)
    return [
        entry.common / 3,
        float(entry.first_name > 0),
        float(entry.first_name > 1),
        entry.countries / 4,
        float(entry.surname),
        float(name in clues.finder.lower_case and not clues.finder.is_caseless),
        float(clues.finder.is_caseless),
        log1p(count) / 3,
        float(count == 1),
        min(len(name), 8) / 8,
        log1p(clues.sizes[speaker]) / 8,
        clues.share(speaker),
        float(speaker == 0),
        log1p(len(clues.sizes)) / 2,
        log1p(clues.offsets[-1]) / 8,
    ]


def _form_clues(
    keys: tuple[str, ...],
    full: Counter[tuple[str, ...]],
    rivals: Counter[str],
    finder: CandidateFinder,
) -> list[str]:
    last = finder.entry(keys[-1])
    return [
        f"form size {len(keys)}",
        f"form count {grade(full[keys])}",
        f"form rivals {grade(rivals[keys[0]])}",
        f"form ends {last.common} {last.surname}",
        f"form ends as first name {last.first_name} {last.surname}",
        f"form lower case {keys[-1] in finder.lower_case} {finder.is_caseless}",
    ]


def _bags(bags: Iterable[list[str]]) -> Bags:
    bags = list(bags)
    codes = [code_of(clue) for bag in bags for clue in bag]
    return Bags(_ints(codes), _ints([len(bag) for bag in bags]))


def _ints(values: Sequence[object]) -> Tensor:
    return torch.tensor(values, dtype=torch.long)
