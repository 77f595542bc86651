"""The experiments' runner and their significance test."""

from collections import Counter
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
import spacy

from spacy_c2.scoring.rules import judge_rules
from spacy_c2.scoring.scorer import read_labels
from spacy_c2.training.convert import read_labelled

ROOT = Path(__file__).parents[2]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "experiments")
    return import_module


def test_only_unfinished_or_changed_runs_train_again(
    script, tiny_encoder, tiny_corpus, tmp_path, monkeypatch
):
    runs, c2, trained = script("runs"), script("c2"), []
    train = runs.Experiment._train

    def train_here(self, folder):
        trained.append(folder.name)
        train(self, folder)
        if len(trained) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(runs.Experiment, "_train", train_here)
    corpora = [tiny_corpus] * 3
    experiment = runs.Experiment(ROOT / "configs/paper-frozen.cfg", *corpora, tmp_path, True, len)
    changes = runs.budget(1, 1) | c2.encoder_settings(str(tiny_encoder), "last", "0", tmp_path)
    with pytest.raises(KeyboardInterrupt):
        experiment.run("full", 0, changes)
    result = experiment.run("full", 0, changes)
    assert experiment.run("full", 0, changes) == result and len(trained) == 2
    experiment.run("full", 0, changes | runs.budget(2, 1))
    assert len(trained) == 3
    assert "micro" not in c2.measured(result, {"linking": False})
    assert "coref_avg" not in c2.measured(result, {"coreference": False})


def labelled(tmp_path, markup):
    (tmp_path / "talk.txt").write_text(markup)
    return read_labelled(spacy.blank("en"), [tmp_path / "talk.txt"], cast=["Ana", "Ben", "Cy"])


def test_the_linker_does_not_shape_the_clusters_that_are_scored(script, tmp_path):
    (reference,) = labelled(tmp_path, "Ana: {You|*} win.\nBen: {You|*} lose, {Cy}.")
    plain = judge_rules(reference)
    generic = [replace(i, answer=replace(i.answer, kind=i.mark.kind)) for i in plain.singular]
    without, with_linker = (
        script("c2").score([doc], Counter(Ana=2, Ben=1))
        for doc in (plain, replace(plain, singular=generic))
    )
    assert with_linker["coref_avg"] == without["coref_avg"] < with_linker["coref_avg_grouped"]
    assert with_linker["share_unseen"] == pytest.approx(1 / 3)


def test_a_recast_scene_changes_label_name_and_answer_together(script, tmp_path):
    references = labelled(tmp_path, "Ana: I know {my|Ana} way.\nBen: Do {you|Ana}, {Ana}?")
    kept, copy = script("recast").with_recast_scenes(spacy.blank("en"), references)
    assert kept is references[0]
    assert copy.text == "Cy: I know my way.\nBen: Do you, Cy?\n"
    marks = read_labels(copy)[0]
    assert [(copy.text[m.start : m.end], m.character) for m in marks] == [
        (words, "Cy") for words in ("I", "my", "you", "Cy")
    ]


@pytest.mark.parametrize(
    "full, is_gain",
    [
        ([[7] * 20, [7] * 20], True),
        ([[5] * 20, [9] * 20], False),  # within the spread of the seeds
        ([[9, 1] * 9 + [9, 2]] * 2, False),  # within the spread of the documents
    ],
)
def test_a_gain_must_outlast_seeds_and_documents(script, full, is_gain):
    def of_ten(seeds):
        return [[[right, 10] for right in seed] for seed in seeds]

    baseline = [[5] * 20] * 2
    found = script("significance").compare(of_ten(full), of_ten(baseline), lambda c: c[0] / c[1])
    assert found["difference"] > 0 and found["is_gain"] == is_gain
