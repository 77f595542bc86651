"""Train the model that names speakers, and write its weights.

Each network leaves out a quarter of the series. Its answers on those fit the check that gives a
name its score, and are scored here. The shipped model averages the networks.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from examples import UNKNOWN, Example, is_called, is_well_spelt, judge_surname, make_example
from fitting import fit, fit_check, frequent_clues
from lexicon import build_lexicon
from recordings import INVENTED, Recording, excerpt, read_invented, read_recordings
from torch import nn

from spacy_c2.models.naming.choosing import choose_names
from spacy_c2.models.naming.matching import name_words
from spacy_c2.models.naming.model import WEIGHTS, NamingModel
from spacy_c2.models.naming.options import Findings, Option
from spacy_c2.models.naming.words import Lexicon
from spacy_c2.turns import is_anonymous

FOLDS = 4
SHORT_SCENE = 12  # turns
PRACTICE_WEIGHT = 0.25  # in the check, for an excerpt or an invented scene


def make_examples(
    real: Sequence[Recording], invented: Sequence[Recording], lexicon: Lexicon, seed: int
) -> list[Example]:
    rng = random.Random(seed)
    named = [recording for recording in real if not all(map(is_anonymous, recording.cast))]
    # Short scenes are so many that they would crowd out the real talk.
    scenes = [s for s in invented if len(s.texts) > SHORT_SCENE or rng.random() < 1 / 3]
    examples = [make_example(recording, lexicon) for recording in (*named, *scenes)]
    examples += [make_example(excerpt(r, rng), lexicon, False) for r in (*named, *scenes[::3])]
    return [example for example in examples if example.evidence.pairs]


def deal_folds(examples: Sequence[Example]) -> list[int]:
    """A series stays in one fold, unless it is all that its source has."""
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        sizes[example.source][example.series] += len(example.names)
    folds = {}
    for series in sizes.values():
        loads = [0] * FOLDS
        for name, size in series.most_common():
            folds[name] = loads.index(min(loads))
            loads[folds[name]] += size
    # A recording and its excerpt are as far into their own kinds.
    seen: Counter[tuple[str, bool]] = Counter()
    dealt = []
    for example in examples:
        seen[kind := (example.series, example.is_whole)] += 1
        is_alone = len(sizes[example.source]) == 1
        dealt.append(seen[kind] % FOLDS if is_alone else folds[example.series])
    return dealt


def train(
    examples: Sequence[Example], lexicon: Lexicon, seed: int
) -> tuple[NamingModel, list[tuple[Example, Findings]]]:
    """The model, and what is found in each example by the network that has not seen it."""
    model = NamingModel(lexicon, frequent_clues(examples), nn.ModuleList(), torch.zeros(0))
    dealt = list(zip(examples, deal_folds(examples), strict=True))
    held_out = []
    for fold in range(FOLDS):
        network = fit([eg for eg, own in dealt if own != fold], model.clues, seed * FOLDS + fold)
        model.networks.append(network)
        alone = NamingModel(lexicon, model.clues, nn.ModuleList([network]), model.check)
        held_out += [(eg, alone.weigh(eg.evidence)) for eg, own in dealt if own == fold]
    model.check = check_for(held_out)
    return model, held_out


def check_for(held_out: Sequence[tuple[Example, Findings]]) -> torch.Tensor:
    """A name that a real label does not bear out counts as wrong, so scores err low."""

    def is_right(example: Example, option: Option) -> bool:
        # Nothing is misheard in an invented scene.
        judge = is_called if example.source == INVENTED else is_well_spelt
        return judge(option.name, example.names[option.speaker])

    options = [
        (example, option)
        for example, findings in held_out
        if example.source != INVENTED or UNKNOWN not in example.answers.cells
        for option in findings.options()
    ]
    return fit_check(
        [option.features for _, option in options],
        [is_right(example, option) for example, option in options],
        [1 if eg.is_whole and eg.source != INVENTED else PRACTICE_WEIGHT for eg, _ in options],
    )


def report(model: NamingModel, held_out: Sequence[tuple[Example, Findings]]) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for example, findings in held_out:
        if example.is_whole and example.source != INVENTED:
            tallies[example.source]["speakers"] += len(example.names)
            for speaker, choice in choose_names(findings, model.score(findings.options())).items():
                words, name = name_words(choice.name), example.names[speaker]
                is_right = is_called(words[0], name) and judge_surname(words, name) != 0
                tallies[example.source].update(named=1, right=int(is_right))
    for source, tally in tallies.items():
        print(f"{source}:", ", ".join(f"{count} {what}" for what, count in tally.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="JSON lines of source, series and turns")
    parser.add_argument("--invented", type=Path, default=Path("assets/conversations"))
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    real, invented = list(read_recordings(args.recordings)), list(read_invented(args.invented))
    lexicon = build_lexicon([*real, *invented])
    model, held_out = train(make_examples(real, invented, lexicon, args.seed), lexicon, args.seed)
    model.save(args.output)
    report(model, held_out)


if __name__ == "__main__":
    main()
