"""The C2 paper's experiments on Friends: its ablations, MLSA depth, and F1 per character."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy
import spacy
import typer
from matplotlib.figure import Figure
from runs import MODEL, Experiment, Result, budget, numbers, write_json, write_text
from significance import Counts, compare, f1
from spacy.training import Example
from tables import cell, headline, table, verdict

import spacy_c2
from spacy_c2.scoring.rules import judge_rules
from spacy_c2.scoring.scorer import judge_doc, link_labels, score_judged

FULL, BASELINE = "full", "span-classifier"
ROWS: dict[str, dict[str, Any]] = {
    FULL: {},
    "no-mlsa": {"mlsa_layers": 0},
    "no-linking": {"linking": False},
    "no-coreference": {"coreference": False},
    BASELINE: {"mlsa_layers": 0, "coreference": False, "speaker_embedding": False},
}
DEPTHS = range(6)
COREFERENCE = ("b3_", "ceaf_", "blanc_pooled_", "blanc_", "muc_", "coref_avg", "conll_f")
LINKING = ("micro", "macro", "link_", "who", "third", "ece", "names_")


def count_labels(examples: Sequence[Example]) -> list[Any]:
    """For each scene and class: the mentions rightly linked, those predicted, and those true."""
    judged = [judge_doc(eg.predicted, eg.reference) for eg in examples]
    scenes = [link_labels(doc) for doc in judged]
    cast = {name for doc in judged for name in doc.cast}
    classes = sorted(cast | {"GENERIC", "UNKNOWN", "REST"})
    return [
        [
            [sum(true == given == name for true, given in pairs) for name in classes],
            [sum(given == name for _, given in pairs) for name in classes],
            [sum(true == name for true, _ in pairs) for name in classes],
        ]
        for pairs in scenes
    ]


def micro(counts: Counts) -> float:
    return float(counts[0].sum() / counts[2].sum())


def macro(counts: Counts) -> float:
    correct, predicted, gold = counts
    return float(f1(correct, predicted, correct, gold)[predicted + gold > 0].mean())


def measured(result: Result, settings: dict[str, Any]) -> dict[str, Any]:
    """The test scores, without those of a head that was switched off."""
    off = COREFERENCE * (settings.get("coreference") is False)
    off += LINKING * (settings.get("linking") is False)
    return {key: value for key, value in result["test"].items() if not key.startswith(off)}


def main(
    train: Path,
    dev: Path,
    test: Path,
    folder: Path = Path("training/c2"),
    output: Path = Path("metrics"),
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2",
    frozen_layers: int = typer.Option(2, help="-1 tunes the embeddings too."),
    rate: float = 0.00015,
    head_rate_scale: float = 2.0,
    seeds: str = "0,1,2",
    steps: int = 700,
    evaluations: int = 1,
    dev_limit: int = 0,
    gpu_id: int = -1,
) -> None:
    config = Path("configs/paper.cfg")
    experiment = Experiment(config, train, dev, test, folder, True, count_labels, gpu_id)
    common = budget(steps, evaluations) | {
        "corpora.dev.limit": dev_limit,
        "training.optimizer.learn_rate.initial_rate": rate,
        "components.c2_coref_linker.head_rate_scale": head_rate_scale,
    }
    tuned = common | {
        "components.transformer.model.name": encoder,
        "components.transformer.model.frozen_layers": None if frozen_layers < 0 else frozen_layers,
        "components.transformer.model.transformer_config": {"attention_probs_dropout_prob": 0.0},
    }
    frozen = common | {
        "nlp.pipeline": ["c2_coref_linker"],
        f"{MODEL}.tok2vec": {
            "@architectures": "spacy_c2.FrozenTransformer.v1",
            "name": encoder,
            "cache": str(folder / "cache"),
        },
    }
    every_seed = numbers(seeds)
    results = {
        name: [
            experiment.run(name, seed, tuned | {f"{MODEL}.{k}": v for k, v in settings.items()})
            for seed in (every_seed if name in (FULL, BASELINE) else every_seed[:1])
        ]
        for name, settings in ROWS.items()
    }
    depths = [
        experiment.run(f"depth{n}", every_seed[0], frozen | {f"{MODEL}.mlsa_layers": n})["test"]
        for n in DEPTHS
    ]
    rows = {name: [measured(run, ROWS[name]) for run in runs] for name, runs in results.items()}
    references = experiment.references(spacy.blank("en"))
    rows["rules"] = [score_judged([judge_rules(doc) for doc in references])]
    rows["shipped"] = [experiment.score(spacy_c2.load())["test"]]
    counts = [[run["counts"] for run in results[name]] for name in (FULL, BASELINE)]
    tests = {measure.__name__: compare(*counts, measure) for measure in (micro, macro)}
    settings = {"encoder": encoder, "frozen_layers": frozen_layers, "rate": rate}
    settings |= {"steps": steps, "seeds": every_seed}
    found = {"settings": settings, "rows": rows, "depths": depths, "tests": tests}
    write_json(output / "c2.json", found)
    write_text(output / "c2.md", text := report(rows, tests))
    plot_depths(depths, output / "c2-depth.svg")
    print(text)


def report(rows: dict[str, list[dict[str, Any]]], tests: dict[str, Any]) -> str:
    scores = table(
        ["Row", "Runs", "B³", "CEAF-φ4", "BLANC, pooled", "Mean F1", "BLANC F1", "Micro", "Macro"],
        (
            [name, str(len(runs))]
            + [cell(runs, key) for key in ("b3_", "ceaf_", "blanc_pooled_")]
            + [headline(runs, "coref_avg"), cell(runs, "blanc_f")]
            + [headline(runs, "micro"), headline(runs, "macro")]
            for name, runs in rows.items()
        ),
    )
    linked = {name: runs for name, runs in rows.items() if "link_per_character" in runs[0]}

    def f1_of(character: str, runs: list[dict[str, Any]]) -> str:
        each = (run["link_per_character"].get(character, {"f": 0})["f"] for run in runs)
        return f"{100 * fmean(each):.1f}"

    names = sorted({name for runs in linked.values() for name in runs[0]["link_per_character"]})
    characters = table(
        ["F1", *linked], ([name, *(f1_of(name, r) for r in linked.values())] for name in names)
    )
    verdicts = "".join(verdict(f"- {FULL} over {BASELINE}, {k}", t) for k, t in tests.items())
    return "\n".join([scores, verdicts, characters])


def plot_depths(depths: list[dict[str, Any]], path: Path) -> None:
    measures = {"b3_f": "B³", "ceaf_f": "CEAF-φ4", "blanc_pooled_f": "BLANC, pooled"}
    measures |= {"micro": "Micro", "macro": "Macro"}
    figure = Figure(figsize=(11, 2.5), layout="constrained")
    for axes, (key, title) in zip(figure.subplots(1, 5), measures.items(), strict=True):
        axes.plot(DEPTHS, 100 * numpy.array([scores[key] for scores in depths]), marker="o")
        axes.set(title=f"{title} F1", xlabel="MLSA layers", xticks=DEPTHS)
    figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    typer.run(main)
