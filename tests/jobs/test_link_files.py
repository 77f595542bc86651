"""The command on named files, and a folder's worker, with the real readers and model."""

import json
from pathlib import Path

import pytest
from answers import EXAMPLE

from spacy_c2 import Turn, turns
from spacy_c2.jobs import files, pipeline
from spacy_c2.jobs.folder import engines
from spacy_c2.jobs.folder.tasks import attempt


@pytest.fixture
def on_load(monkeypatch):
    """Runs a folder's worker in this process. Gives a list of things to do as its model loads."""
    import torch

    steps = []

    def engine(load, tasks, workers):
        for task in tasks:
            while steps:
                steps.pop()()
            yield attempt(load(torch.get_num_threads()), task)

    monkeypatch.setattr(engines, "run_locally", engine)
    return steps


def rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_files_go_to_a_folder_one_each(run, on_load):
    for month in ("jan", "feb"):
        Path(month).mkdir()
        Path(month, "a.txt").write_text(f"{month.title()}: I see.")
    assert run("link", "jan/a.txt", "feb/a.txt", "-o", "out/", "--model", "fast")[0] == 0
    assert [rows(f"out/{m}/a.txt.jsonl")[0]["speaker"] for m in ("jan", "feb")] == ["Jan", "Feb"]
    assert run("link", "jan/a.txt", "-o", "out", "--model", "fast")[0] == 0
    status, _, err = run("link", "feb/a.txt", "out/a.txt.jsonl", "-o", "out", "--model", "fast")
    assert status == 3 and "earlier run's output" in err
    assert run("link", "feb/a.txt", "-o", "out", "--model", "fast")[0] == 3
    assert rows("out/a.txt.jsonl")[0]["speaker"] == "Jan"
    assert "is no file" in run("link", "-", "-o", "out")[2]


def test_an_edit_while_the_model_loads_is_recorded_as_what_was_linked(run, on_load):
    on_load.append(lambda: Path("talk.txt").write_text("Zoe: I see."))
    for speaker in ("Zoe", "Maya"):
        assert "1 linked" in run("link", "talk.txt", "-o", "out/", "--model", "fast")[2]
        assert rows("out/talk.txt.jsonl")[0]["speaker"] == speaker
        Path("talk.txt").write_text(EXAMPLE)


def test_an_edit_during_the_reading_is_refused(run, on_load, monkeypatch):
    def read_during_an_edit(path, **_):
        path.write_text(path.read_text() + " Yes.")
        return [Turn(("Ana",), "I see.")]

    monkeypatch.setattr(files.readers, "read", read_during_an_edit)
    status, _, err = run("link", "talk.txt", "-o", "out/", "--model", "fast")
    assert status == 3 and "changed while" in err


@pytest.mark.parametrize("output", ["out.jsonl", "out/"])
@pytest.mark.parametrize("unit", ["words", "tokens", "speakers"])
def test_limits_name_the_file_before_a_model_loads(run, on_load, monkeypatch, unit, output):
    monkeypatch.setattr(pipeline, "open_pipeline", None)
    if unit == "speakers":
        many = (json.dumps({"speakers": [f"P{n}"], "text": "Hi"}) for n in range(10_001))
        Path("talk.txt").write_text("\n".join(many))
    else:
        monkeypatch.setattr(turns, f"MAX_{unit.upper()}", 5)
    status, _, err = run("link", "talk.txt", "-o", output)
    assert status and "talk.txt: The text" in err and unit in err and "limit" in err


def test_a_bare_name_is_the_shipped_model_and_a_path_is_the_folder(run):
    Path("fast").mkdir()
    status, _, err = run("link", "talk.txt", "--model", "fast")
    assert status == 0 and "give --model ./fast" in err
    assert "'./fast' cannot be loaded" in run("link", "talk.txt", "--model", "./fast")[2]
