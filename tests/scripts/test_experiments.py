"""The experiments' runner and their significance test."""

from importlib import import_module
from pathlib import Path

import pytest
from spacy.cli.train import train

ROOT = Path(__file__).parents[2]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "experiments")
    return import_module


def test_only_unfinished_or_changed_runs_train_again(
    script, tiny_encoder, tiny_corpus, tmp_path, monkeypatch
):
    runs, c2, trained = script("runs"), script("c2"), []

    def train_here(self, folder):
        trained.append(folder.name)
        train(folder / "config.cfg", folder)
        if len(trained) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(runs.Experiment, "_train", train_here)
    corpora = [tiny_corpus] * 3
    experiment = runs.Experiment(ROOT / "configs/paper.cfg", *corpora, tmp_path, True, len)
    changes = runs.budget(1, 1) | {"components.transformer.model.name": str(tiny_encoder)}
    with pytest.raises(KeyboardInterrupt):
        experiment.run("full", 0, changes)
    result = experiment.run("full", 0, changes)
    assert experiment.run("full", 0, changes) == result and len(trained) == 2
    experiment.run("full", 0, changes | runs.budget(2, 1))
    assert len(trained) == 3
    assert "micro" not in c2.measured(result, {"linking": False})
    assert "coref_avg" not in c2.measured(result, {"coreference": False})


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
