import csv
import os
import re
from collections import defaultdict
from itertools import combinations, permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_c2.scoring.metrics import PRF, CorefCounts, calibration_error, label_scores, prf

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def scores(*documents):
    counts = CorefCounts()
    for gold, predicted in documents:
        counts.add(gold, predicted)
    return counts.scores()


def read_clusters(path):
    clusters, opened = defaultdict(list), defaultdict(list)
    rows = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    for position, row in enumerate(filter(None, rows)):
        for opens, name, closes in re.findall(r"(\(?)(\d+)(\)?)", row[-1]):
            cluster = clusters[name]
            if opens:
                opened[name].append(position)
            if closes:
                cluster.append((opened[name].pop(), position))
    return list(clusters.values())


def test_agrees_with_the_reference_scorer():
    folder = Path(os.environ.get("SPACY_C2_DATA", "")) / "scorer-cases"
    if "SPACY_C2_DATA" not in os.environ or not folder.is_dir():
        pytest.skip("SPACY_C2_DATA names no folder that holds scorer-cases")
    cases = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert cases
    for case in cases:
        result = scores(
            (read_clusters(folder / case["key"]), read_clusters(folder / case["response"]))
        )
        metric = {"bcub": "b3", "ceafe": "ceaf"}.get(case["metric"], case["metric"])
        expected = [float(case[column]) for column in ("precision", "recall", "f1")]
        assert list(result[metric]) == pytest.approx(expected, abs=1.5e-4), case


def test_values_worked_out_from_the_formulas():
    result = scores((["abc", "defg"], ["ab", "cd", "fghi"]))
    assert result["muc"] == pytest.approx((2 / 5, 2 / 5, 2 / 5))
    assert result["b3"][:2] == pytest.approx((4 / 8, (5 / 3 + 5 / 4) / 7))
    assert result["ceaf"][:2] == pytest.approx((1.3 / 3, 1.3 / 2))
    assert result["blanc"][:2] == pytest.approx(((2 / 8 + 8 / 20) / 2, (2 / 9 + 8 / 12) / 2))


def test_nothing_scores_zero():
    assert set(scores().values()) == set(scores(([], [])).values()) == {PRF(0, 0, 0)}
    assert prf(0, 0, 0) == (0, 0, 0)


def test_a_document_of_one_given_mention_is_left_out():
    document = (["abc", "d"], ["ab", "cd"])
    assert scores(document, (["a"], ["a"])) == scores(document)
    assert scores(document, (["a"], [])) != scores(document)


def test_a_long_document_needs_no_table_of_all_clusters():
    clusters = [(n, -n - 1) for n in range(5000)]
    assert set(scores((clusters, clusters)).values()) == {PRF(1, 1, 1)}


def as_clusters(cluster_of):
    return [{m for m, c in cluster_of.items() if c == name} for name in set(cluster_of.values())]


clusterings = st.dictionaries(st.integers(0, 9), st.integers(0, 3), min_size=2).map(as_clusters)


@quick
@given(clusterings, clusterings)
def test_ceaf_finds_the_best_of_all_alignments(gold, predicted):
    fewer, more = sorted((gold, predicted), key=len)
    best = max(
        sum(2 * len(a & b) / (len(a) + len(b)) for a, b in zip(fewer, order, strict=False))
        for order in permutations(more)
    )
    assert scores((gold, predicted))["ceaf"] == pytest.approx(prf(best, len(predicted), len(gold)))


@quick
@given(st.lists(st.tuples(clusterings, clusterings), min_size=1, max_size=3))
def test_pooled_blanc_counts_every_pair_of_the_corpus(documents):
    def links_and_non_links(side):
        clusters = [{(n, m) for m in c} for n, pair in enumerate(documents) for c in pair[side]]
        links = {pair for cluster in clusters for pair in combinations(sorted(cluster), 2)}
        return links, set(combinations(sorted(set().union(*clusters)), 2)) - links

    sorts = zip(links_and_non_links(0), links_and_non_links(1), strict=True)
    halves = [prf(len(gold & given), len(given), len(gold)).f for gold, given in sorts if gold]
    assert scores(*documents)["blanc_pooled"].f == pytest.approx(sum(halves) / len(halves))


def test_label_scores_cover_the_labels_of_both_sides():
    result = label_scores(["Ana", "Ana", "Raj"], ["Ana", "Bea", "Ana"])
    assert result == {"Ana": (0.5, 0.5, 0.5), "Bea": (0, 0, 0), "Raj": (0, 0, 0)}


def test_calibration_error_weighs_each_bin_by_its_size():
    assert calibration_error([1.0, 0.9, 0.25], [True, False, True]) == pytest.approx(1.65 / 3)
    assert calibration_error([], []) == 0
