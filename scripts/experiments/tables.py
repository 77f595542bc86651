"""Results as Markdown, in percent."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

Scores = Mapping[str, Any]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cell(runs: Sequence[Scores], key: str) -> str:
    """The mean of the seeds. A key ending in _ gives precision, recall and F1."""
    keys = [key + part for part in "prf"] if key.endswith("_") else [key]
    if keys[0] not in runs[0]:
        return ""
    return " / ".join(f"{100 * fmean(run[k] for run in runs):.1f}" for k in keys)


def headline(runs: Sequence[Scores], key: str) -> str:
    """The mean, and the lowest and highest seed where there are several."""
    if len(runs) == 1 or key not in runs[0]:
        return cell(runs, key)
    values = [100 * run[key] for run in runs]
    return f"{cell(runs, key)} ({min(values):.1f} to {max(values):.1f})"


def verdict(what: str, test: Scores) -> str:
    return (
        f"{what}: {100 * test['difference']:+.1f}, p = {test['p']:.4f}, spread of the seeds "
        f"{100 * test['seed_spread']:.1f}: {'a gain' if test['is_gain'] else 'no gain'}.\n"
    )
