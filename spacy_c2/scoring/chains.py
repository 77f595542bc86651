"""Scores general coreference as CoNLL-2012 does: exact boundaries, and no singletons."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from .. import annotations
from ..annotations.gold import check_same_text, get_gold
from ..annotations.keys import MENTION
from .metrics import CorefCounts, flattened, prf

Chain = list[tuple[int, int]]  # character offsets
_MEASURES = ("muc", "b3", "ceaf")


def is_general(
    reference: Doc, key: str = annotations.MENTIONS, prefix: str = annotations.CLUSTER_PREFIX
) -> bool:
    """Whether a reference marks noun phrases, and not people."""
    return any(mark.kind == MENTION for mark in get_gold(reference, key, prefix).marks)


def score_chains(examples: Iterable[Example], key: str, prefix: str) -> dict[str, Any]:
    counts, mentions = CorefCounts(), Counter[str]()
    for example in examples:
        gold, predicted = both_chains(example.predicted, example.reference, key, prefix)
        counts.add(gold, predicted)
        true, found = ({span for chain in side for span in chain} for side in (gold, predicted))
        mentions.update(correct=len(true & found), predicted=len(found), gold=len(true))
    scores = {name: score for name, score in counts.scores().items() if name in _MEASURES}
    conll = fmean(score.f for score in scores.values())
    scores["mention"] = prf(mentions["correct"], mentions["predicted"], mentions["gold"])
    return flattened(**scores) | {"conll_f": conll}


def both_chains(
    predicted: Doc,
    reference: Doc,
    key: str = annotations.MENTIONS,
    prefix: str = annotations.CLUSTER_PREFIX,
) -> tuple[list[Chain], list[Chain]]:
    """The labelled chains, and the predicted ones."""
    check_same_text(predicted, reference)
    marks = get_gold(reference, key, prefix).marks
    found = annotations.get_mentions(predicted, key, prefix) if key in predicted.spans else []
    spans = ((m.cluster, predicted[m.start : m.end]) for m in found)
    return (
        _chains((mark.entity, (mark.start, mark.end)) for mark in marks),
        _chains((cluster, (span.start_char, span.end_char)) for cluster, span in spans),
    )


def _chains(mentions: Iterable[tuple[object, tuple[int, int]]]) -> list[Chain]:
    chains = defaultdict(list)
    for entity, place in mentions:
        if entity is not None:
            chains[entity].append(place)
    return [chain for chain in chains.values() if len(chain) > 1]
