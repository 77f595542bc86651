"""The eliminated-spans paper's experiments, on OntoGUM or OntoNotes."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer
from runs import MODEL, Experiment, Result, budget, numbers, write_json, write_text
from significance import Counts, compare, f1
from spacy.training import Example
from tables import cell, headline, table, verdict

from spacy_c2.scoring.chains import both_chains
from spacy_c2.scoring.metrics import CorefCounts

FULL, BASELINE = "full", "syntax"
ADDITIONS = ("syntax", "pointer", "extra_loss")
STATIC_VECTORS = {
    "@layers": "chain.v1",
    "*": {
        "vectors": {
            "@layers": "spacy.StaticVectors.v2",
            "nO": 300,
            # Left to its default, this cannot be written back to a config.
            "init_W": {"@initializers": "glorot_uniform_init.v1"},
        },
        "split": {"@layers": "ragged2list.v1"},
    },
}


def count_chains(examples: Sequence[Example]) -> list[Any]:
    counts = [CorefCounts() for _ in examples]
    for count, example in zip(counts, examples, strict=True):
        count.add(*both_chains(example.predicted, example.reference))
    return [count.conll_totals() for count in counts]


def conll(counts: Counts) -> float:
    return float(f1(*counts.T).mean())


def main(
    corpus: Path,
    folder: Path = Path("training/spans"),
    output: Path = Path("metrics"),
    encoder: str = "FacebookAI/roberta-base",
    upper: str = "7,8,9,10",
    lower: str = "1,2,3,4,5,6",
    vectors: str = "en_core_web_md",
    seeds: str = "0,1,2",
    steps: int = 1500,
    evaluations: int = 5,
    dev_limit: int = 0,
    gpu_id: int = -1,
    rows: str = "full,syntax,base,pointer",
) -> None:
    """CORPUS is a folder with train.spacy, dev.spacy and test.spacy."""
    train, dev, test = (corpus / f"{split}.spacy" for split in ("train", "dev", "test"))
    config = Path("configs/spans.cfg")
    experiment = Experiment(config, train, dev, test, folder, False, count_chains, gpu_id)
    common = budget(steps, evaluations) | {
        "corpora.dev.limit": dev_limit,
        "paths.cache": str(folder / "cache"),
        f"{MODEL}.tok2vec.name": encoder,
        f"{MODEL}.tok2vec.layers": numbers(upper),
    }
    changes: dict[str, dict[str, Any]] = {
        name: {f"{MODEL}.{switch}": at < count for at, switch in enumerate(ADDITIONS)}
        for count, name in enumerate(["base", BASELINE, "pointer", FULL])
    }
    changes["full-lower-layers"] = changes[FULL] | {f"{MODEL}.tok2vec.layers": numbers(lower)}
    changes["full-static-vectors"] = changes[FULL] | {
        f"{MODEL}.tok2vec": STATIC_VECTORS,
        "paths.vectors": vectors,
    }
    chosen = list(changes) if rows == "all" else rows.split(",")
    if unknown := set(chosen) - set(changes):
        sys.exit(f"There is no row {min(unknown)!r}. Choose from {', '.join(changes)}, or all.")
    every_seed = numbers(seeds)
    results: dict[str, list[Result]] = {name: [] for name in changes if name in chosen}
    # A seed at a time, so that a run cut short has as many rows as it can.
    for seed in every_seed:
        for name in dict.fromkeys(chosen):
            if seed == every_seed[0] or name in (FULL, BASELINE):
                results[name].append(experiment.run(name, seed, common | changes[name]))
    settings = {"encoder": encoder, "upper": upper, "lower": lower}
    report(results, settings | {"steps": steps, "seeds": every_seed}, output)


def report(results: dict[str, list[Result]], settings: dict[str, Any], output: Path) -> None:
    rows = {name: [run["test"] for run in runs] for name, runs in results.items()}
    text = table(
        ["Row", "Runs", "MUC", "B³", "CEAF-φ4", "CoNLL F1", "On dev"],
        (
            [name, str(len(runs))]
            + [cell(runs, key) for key in ("muc_", "b3_", "ceaf_")]
            + [headline(runs, "conll_f"), cell([run["dev"] for run in results[name]], "conll_f")]
            for name, runs in rows.items()
        ),
    )
    significance = None
    if FULL in results and BASELINE in results:
        counts = [[run["counts"] for run in results[name]] for name in (FULL, BASELINE)]
        significance = compare(*counts, conll)
        text += f"\n{verdict(f'{FULL} over {BASELINE}', significance)}"
        if len(results[FULL]) == 1:
            text += "With one seed the spread is unknown, so this establishes nothing.\n"
    write_json(output / "spans.json", {"settings": settings, "rows": rows, "test": significance})
    write_text(output / "spans.md", text)
    print(text)


if __name__ == "__main__":
    typer.run(main)
