"""Coreference and linking measures. Every score is a fraction between 0 and 1."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import astuple, dataclass, field
from typing import NamedTuple

import numpy as np

Clusters = Iterable[Iterable[Hashable]]

_CALIBRATION_BINS = 10


class PRF(NamedTuple):
    """Precision, recall and F1."""

    p: float
    r: float
    f: float


def prf(correct: float, predicted: float, gold: float) -> PRF:
    """Scores from counts. A ratio with nothing to count is 0."""
    return _with_f(_ratio(correct, predicted), _ratio(correct, gold))


def flattened(**scores: PRF) -> dict[str, float]:
    """With keys such as muc_p, muc_r and muc_f."""
    return {f"{name}_{k}": v for name, score in scores.items() for k, v in score._asdict().items()}


def label_scores(gold: Sequence[str], predicted: Sequence[str]) -> dict[str, PRF]:
    """The scores of each label that either side uses."""
    correct = Counter(true for true, given in zip(gold, predicted, strict=True) if true == given)
    in_gold, in_predicted = Counter(gold), Counter(predicted)
    return {
        label: prf(correct[label], in_predicted[label], in_gold[label])
        for label in sorted(in_gold.keys() | in_predicted.keys())
    }


def calibration_error(scores: Sequence[float], correct: Sequence[bool]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    gaps = [0.0] * _CALIBRATION_BINS
    for score, is_right in zip(scores, correct, strict=True):
        gaps[min(int(score * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)] += score - is_right
    return _ratio(sum(map(abs, gaps)), len(scores))


@dataclass
class _Tally:
    """The credit earned and on offer, for precision and for recall."""

    predicted_credit: float = 0
    predicted: float = 0
    gold_credit: float = 0
    gold: float = 0

    def add(self, correct: float, predicted: float, gold: float) -> None:
        self.predicted_credit += correct
        self.predicted += predicted
        self.gold_credit += correct
        self.gold += gold

    def score(self) -> PRF:
        return _with_f(
            _ratio(self.predicted_credit, self.predicted), _ratio(self.gold_credit, self.gold)
        )


@dataclass
class CorefCounts:
    """MUC, B³, CEAF-φ4 and BLANC, summed over documents as the CoNLL scorer sums them."""

    _muc: _Tally = field(default_factory=_Tally)
    _b3: _Tally = field(default_factory=_Tally)
    _ceaf: _Tally = field(default_factory=_Tally)
    _links: _Tally = field(default_factory=_Tally)
    _non_links: _Tally = field(default_factory=_Tally)
    _pairs_across_documents: _Tally = field(default_factory=_Tally)
    _common_mentions: int = 0

    def add(self, gold_clusters: Clusters, predicted_clusters: Clusters) -> None:
        """Count one document, singletons included. The sides may hold different mentions.

        A mention listed twice stays in its first cluster. A document whose only mention is
        given has nothing to resolve, and is left out, as in the C2 paper's evaluation.
        """
        gold, predicted = _cluster_numbers(gold_clusters), _cluster_numbers(predicted_clusters)
        if len(gold) == 1 and gold.keys() == predicted.keys():
            return
        gold_sizes, predicted_sizes = Counter(gold.values()), Counter(predicted.values())
        common = [mention for mention in gold if mention in predicted]
        overlaps = Counter((gold[mention], predicted[mention]) for mention in common)

        # Each mention pairs with all those of earlier documents, which B³ has counted.
        self._pairs_across_documents.add(
            len(common) * self._common_mentions,
            len(predicted) * self._b3.predicted,
            len(gold) * self._b3.gold,
        )
        self._common_mentions += len(common)

        self._muc.add(
            len(common) - len(overlaps),
            len(predicted) - len(predicted_sizes),
            len(gold) - len(gold_sizes),
        )

        self._b3.add(0, len(predicted), len(gold))
        similarities = {}
        for (g, p), shared in overlaps.items():
            self._b3.predicted_credit += shared**2 / predicted_sizes[p]
            self._b3.gold_credit += shared**2 / gold_sizes[g]
            similarities[g, p] = 2 * shared / (gold_sizes[g] + predicted_sizes[p])
        self._ceaf.add(_best_alignment(similarities), len(predicted_sizes), len(gold_sizes))

        right_links = _pairs(overlaps.values())
        predicted_links, gold_links = _pairs(predicted_sizes.values()), _pairs(gold_sizes.values())
        self._links.add(right_links, predicted_links, gold_links)
        linked_by_either = (
            _pairs(Counter(gold[mention] for mention in common).values())
            + _pairs(Counter(predicted[mention] for mention in common).values())
            - right_links
        )
        self._non_links.add(
            _pairs([len(common)]) - linked_by_either,
            _pairs([len(predicted)]) - predicted_links,
            _pairs([len(gold)]) - gold_links,
        )

    def conll_totals(self) -> list[tuple[float, ...]]:
        """For MUC, B³ and CEAF-φ4: the credit and the most possible, for precision and recall."""
        return [astuple(tally) for tally in (self._muc, self._b3, self._ceaf)]

    def scores(self) -> dict[str, PRF]:
        """`blanc` counts pairs within a document, and `blanc_pooled` those across documents too."""
        within, across = self._non_links, self._pairs_across_documents
        pooled = _Tally()
        for tally in (within, across):
            pooled.add(tally.gold_credit, tally.predicted, tally.gold)
        return {
            "muc": self._muc.score(),
            "b3": self._b3.score(),
            "ceaf": self._ceaf.score(),
            "blanc": _blanc(self._links, within),
            "blanc_pooled": _blanc(self._links, pooled),
        }


def _blanc(links: _Tally, non_links: _Tally) -> PRF:
    # Where the gold has pairs of one sort only, the CoNLL scorer reports that sort alone.
    halves = [tally.score() for tally in (links, non_links) if tally.gold] or [PRF(0.0, 0.0, 0.0)]
    return PRF(*(sum(values) / len(halves) for values in zip(*halves, strict=True)))


def _best_alignment(similarities: dict[tuple[int, int], float]) -> float:
    """The most that a one-to-one pairing of gold and predicted clusters can score."""
    # Here, since every spaCy program imports this module, and these take most of a second.
    from scipy.cluster.hierarchy import DisjointSet
    from scipy.optimize import linear_sum_assignment

    # Only clusters that overlap compete, so many small tables stand in for one huge one.
    rivals = DisjointSet(side for g, p in similarities for side in (("gold", g), ("predicted", p)))
    for g, p in similarities:
        rivals.merge(("gold", g), ("predicted", p))
    contests = defaultdict(list)
    for g, p in similarities:
        contests[rivals["gold", g]].append((g, p))
    total = 0.0
    for contest in contests.values():
        rows, columns = (np.unique(side, return_inverse=True)[1] for side in np.array(contest).T)
        table = np.zeros((rows.max() + 1, columns.max() + 1))
        table[rows, columns] = [similarities[pair] for pair in contest]
        total += float(table[linear_sum_assignment(table, maximize=True)].sum())
    return total


def _cluster_numbers(clusters: Clusters) -> dict[Hashable, int]:
    numbers: dict[Hashable, int] = {}
    for number, cluster in enumerate(clusters):
        for mention in cluster:
            numbers.setdefault(mention, number)
    return numbers


def _pairs(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) // 2 for size in sizes)


def _with_f(precision: float, recall: float) -> PRF:
    return PRF(precision, recall, _ratio(2 * precision * recall, precision + recall))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
