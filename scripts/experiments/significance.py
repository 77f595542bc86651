"""A paired bootstrap test over the test documents."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy
from numpy.typing import NDArray

Counts = NDArray[numpy.float64]
RESAMPLES = 2000


def compare(
    full: Sequence[Any], baseline: Sequence[Any], measure: Callable[[Counts], float]
) -> dict[str, Any]:
    """Each side holds, for each seed, each document's counts, which `measure` takes summed.

    `p` is the share of resamples in which the full model's mean is not the higher.
    """
    sides = [numpy.array(side, dtype=numpy.float64) for side in (full, baseline)]

    def scores(times_drawn: NDArray[Any]) -> list[list[float]]:
        return [[measure(numpy.tensordot(times_drawn, run, 1)) for run in side] for side in sides]

    def gain(both: list[list[float]]) -> float:
        return fmean(both[0]) - fmean(both[1])

    documents = sides[0].shape[1]
    draws = numpy.random.default_rng(0).multinomial(
        documents, [1 / documents] * documents, RESAMPLES
    )
    observed = scores(numpy.ones(documents))
    spread = max(max(side) - min(side) for side in observed)
    p = (1 + sum(gain(scores(draw)) <= 0 for draw in draws)) / (1 + RESAMPLES)
    is_gain = gain(observed) > spread and p < 0.05
    return {"difference": gain(observed), "seed_spread": spread, "p": p, "is_gain": is_gain}


def f1(correct: Counts, predicted: Counts, also_correct: Counts, gold: Counts) -> Counts:
    precision, recall = correct / predicted.clip(min=1), also_correct / gold.clip(min=1)
    return 2 * precision * recall / (precision + recall).clip(min=1e-12)
