"""The C2 paper's experiments on Friends: its ablations, MLSA depth, and a learning curve."""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy
import spacy
import typer
from recast import count_characters, frequent, with_recast_scenes
from runs import MODEL, Experiment, Result, budget, numbers, write_json, write_text
from significance import Counts, compare, f1
from spacy.training import Example
from tables import cell, headline, table, verdict

import spacy_c2
from spacy_c2.annotations.keys import PERSON
from spacy_c2.scoring.rules import judge_rules
from spacy_c2.scoring.scorer import Judged, JudgedDoc, judge_doc, link_labels, score_judged
from spacy_c2.training.convert import read_docbin, write_docbin

FULL, BASELINE, RECAST, SHIPPED = "full", "span-classifier", "recast", "shipped"
SHARES = {"half-data": 0.5, "quarter-data": 0.25}
DEPTHS = {"no-mlsa": 0, "depth1": 1, FULL: 2, "depth3": 3, "depth4": 4, "depth5": 5}
ROWS: dict[str, dict[str, Any]] = {
    **{name: {"mlsa_layers": depth} for name, depth in DEPTHS.items()},
    "no-linking": {"linking": False},
    "no-coreference": {"coreference": False},
    BASELINE: {"mlsa_layers": 0, "coreference": False, "speaker_embedding": False},
    "no-names": {"speaker_names": False},
    "no-attention-in-adapter": {"adapter_layers": 0},
    **{name: {} for name in (*SHARES, RECAST)},
}
DEFAULT_ROWS = (
    "full,recast,span-classifier,no-mlsa,no-linking,no-coreference,no-names,half-data,quarter-data"
)
NAMELESS = ("GENERIC", "UNKNOWN", "REST")
PARTS = ("first", "second", "third", "noun", "main", "minor", "unseen", "nameless")
COREFERENCE = ("b3_", "ceaf_", "blanc_pooled_", "blanc_", "muc_", "coref_avg", "conll_f")
LINKING = (
    "micro",
    "macro",
    "link_",
    "who",
    "third",
    "ece",
    "names_",
    "right_",
    "coref_avg_grouped",
)


def count_labels(examples: Sequence[Example]) -> list[Any]:
    """For each scene and class: the mentions rightly linked, those predicted, and those true."""
    judged = [judge_doc(eg.predicted, eg.reference) for eg in examples]
    scenes = [link_labels(doc) for doc in judged]
    cast = {name for doc in judged for name in doc.cast}
    classes = sorted(cast | set(NAMELESS))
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


def score(judged: list[JudgedDoc], trained: Counter[str]) -> dict[str, Any]:
    """The usual scores, and more. `trained` counts each cast member's mentions in training.

    The usual scorer puts all mentions that the linker calls generic in one cluster, and so those
    that it calls unknown. Here clusters follow the antecedents alone, so that a row without a
    linker is scored like the others.
    """

    def ungrouped(item: Judged) -> Judged:
        return replace(item, answer=item.answer and replace(item.answer, kind=PERSON))

    scores = score_judged(judged)
    alone = score_judged([replace(d, singular=list(map(ungrouped, d.singular))) for d in judged])
    scores["coref_avg_grouped"] = scores["coref_avg"]
    scores |= {key: value for key, value in alone.items() if key.startswith(COREFERENCE)}
    each = scores["link_per_character"]
    scores["macro_seen"] = fmean(each[c]["f"] for c in each if trained[c] or c in NAMELESS)
    roles = dict.fromkeys(+trained, "minor") | dict.fromkeys(frequent(trained), "main")
    roles |= dict.fromkeys(NAMELESS, "nameless")
    right = defaultdict(list)
    for doc in judged:
        for item, (true, given) in zip(doc.singular, link_labels(doc), strict=True):
            for part in (item.person, roles.get(true, "unseen")):
                right[part].append(true == given)
    mentions = sum(len(doc.singular) for doc in judged)
    scores |= {f"share_{part}": len(found) / mentions for part, found in right.items()}
    return scores | {f"right_{part}": fmean(found) for part, found in right.items()}


def measured(result: Result, settings: dict[str, Any]) -> dict[str, Any]:
    """The test scores, without those of a head that was switched off."""
    off = COREFERENCE * (settings.get("coreference") is False)
    off += LINKING * (settings.get("linking") is False)
    return {key: value for key, value in result["test"].items() if not key.startswith(off)}


def encoder_settings(name: str, layers: str, frozen_layers: str, cache: Path) -> dict[str, Any]:
    if frozen_layers == "all":
        return {
            f"{MODEL}.tok2vec.name": name,
            f"{MODEL}.tok2vec.layers": None if layers == "last" else numbers(layers),
            "paths.cache": str(cache),
        }
    count = numbers(frozen_layers)[0]
    tuned = {"@architectures": "spacy_c2.Tok2VecTransformer.v1", "name": name}
    tuned |= {"frozen_layers": None if count < 0 else count, "mixed_precision": True}
    return {f"{MODEL}.tok2vec": tuned}


def main(
    train: Path,
    dev: Path,
    test: Path,
    folder: Path = Path("training/c2"),
    output: Path = Path("metrics"),
    rows: str = typer.Option(DEFAULT_ROWS, help=f"Of {', '.join(ROWS)} and {SHIPPED}, or all."),
    encoder: str = "FacebookAI/roberta-base",
    layers: str = typer.Option("6,7,8", help="Those of a frozen encoder to average, or last."),
    frozen_layers: str = typer.Option("all", help="A number tunes the rest, and -1 everything."),
    rate: float = 0.002,
    head_rate_scale: float = 1.0,
    seeds: str = "0,1,2",
    steps: int = 2000,
    evaluations: int = 5,
    dev_limit: int = 0,
    gpu_id: int = -1,
) -> None:
    chosen = [*ROWS, SHIPPED] if rows == "all" else list(dict.fromkeys(rows.split(",")))
    if unknown := set(chosen) - {*ROWS, SHIPPED}:
        sys.exit(f"There is no row {min(unknown)!r}. Choose from {', '.join(ROWS)} and {SHIPPED}.")
    nlp = spacy.blank("en")
    scenes = read_docbin(nlp, train)
    trained = count_characters(scenes)

    def scorer(examples: Sequence[Example]) -> dict[str, Any]:
        return score([judge_doc(eg.predicted, eg.reference) for eg in examples], trained)

    config = Path("configs/paper-frozen.cfg")
    experiment = Experiment(config, train, dev, test, folder, True, count_labels, gpu_id, scorer)
    common = budget(steps, evaluations) | {
        "corpora.dev.limit": dev_limit,
        "training.optimizer.learn_rate.initial_rate": rate,
        "components.c2_coref_linker.head_rate_scale": head_rate_scale,
        **encoder_settings(encoder, layers, frozen_layers, folder / "cache"),
    }

    def run(name: str, seed: int) -> Result:
        changes = common | {f"{MODEL}.{key}": value for key, value in ROWS[name].items()}
        if name in SHARES:
            # The first episodes, in fewer steps but more epochs.
            between = ceil(steps * SHARES[name] ** 0.5 / evaluations)
            changes |= budget(between * evaluations, evaluations)
            changes["corpora.train.limit"] = max(round(SHARES[name] * len(scenes)), 1)
        if name == RECAST:
            write_docbin(with_recast_scenes(nlp, scenes), folder / "recast.spacy")
            return replace(experiment, train=folder / "recast.spacy").run(name, seed, changes)
        return experiment.run(name, seed, changes)

    every_seed = numbers(seeds)
    results: dict[str, list[Result]] = {name: [] for name in chosen if name in ROWS}
    # A seed at a time, so that a run cut short has as many rows as it can.
    for seed in every_seed:
        for name, runs in results.items():
            if seed == every_seed[0] or name in (FULL, RECAST, BASELINE, "no-linking"):
                runs.append(run(name, seed))
    scores = {name: [measured(r, ROWS[name]) for r in runs] for name, runs in results.items()}
    scores["rules"] = [score([judge_rules(doc) for doc in experiment.references(nlp)], trained)]
    if SHIPPED in chosen:
        scores[SHIPPED] = [experiment.score(spacy_c2.load())["test"]]
    tests = {}
    if FULL in results and BASELINE in results:
        counts = [[r["counts"] for r in results[name]] for name in (FULL, BASELINE)]
        tests = {measure.__name__: compare(*counts, measure) for measure in (micro, macro)}
    settings = {"encoder": encoder, "layers": layers, "frozen_layers": frozen_layers}
    settings |= {"rate": rate, "steps": steps, "seeds": every_seed}
    depths = [scores[name][0] for name in DEPTHS if name in scores]
    found = {"settings": settings, "rows": scores, "depths": depths, "tests": tests}
    write_json(output / "c2.json", found)
    write_text(output / "c2.md", text := report(scores, tests))
    if len(depths) == len(DEPTHS):
        plot_depths(depths, output / "c2-depth.svg")
    print(text)


def report(rows: dict[str, list[dict[str, Any]]], tests: dict[str, Any]) -> str:
    header = ["Row", "Runs", "B³", "CEAF-φ4", "BLANC, pooled", "Mean F1", "Grouped", "BLANC F1"]
    scores = table(
        [*header, "Micro", "Macro", "Macro, seen"],
        (
            [name, str(len(runs))]
            + [cell(runs, key) for key in ("b3_", "ceaf_", "blanc_pooled_")]
            + [headline(runs, "coref_avg"), cell(runs, "coref_avg_grouped"), cell(runs, "blanc_f")]
            + [headline(runs, "micro"), headline(runs, "macro"), cell(runs, "macro_seen")]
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
    shares = ["Share of mentions", *(cell(rows["rules"], f"share_{part}") for part in PARTS)]
    parts = table(
        ["Linked rightly", *PARTS],
        [shares, *([name, *(cell(r, f"right_{p}") for p in PARTS)] for name, r in linked.items())],
    )
    verdicts = "".join(verdict(f"- {FULL} over {BASELINE}, {k}", t) for k, t in tests.items())
    return "\n".join([scores, verdicts, parts, characters])


def plot_depths(depths: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure  # slow to import, and most runs draw nothing

    counts = list(DEPTHS.values())
    measures = {"b3_f": "B³", "ceaf_f": "CEAF-φ4", "blanc_pooled_f": "BLANC, pooled"}
    measures |= {"micro": "Micro", "macro": "Macro"}
    figure = Figure(figsize=(11, 2.5), layout="constrained")
    for axes, (key, title) in zip(figure.subplots(1, 5), measures.items(), strict=True):
        axes.plot(counts, 100 * numpy.array([scores[key] for scores in depths]), marker="o")
        axes.set(title=f"{title} F1", xlabel="MLSA layers", xticks=counts)
    figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    typer.run(main)
