import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from answers import ANSWER, EXAMPLE


def test_link_table(run):
    status, out, err = run("link", "talk.txt")
    assert (status, err) == (0, "")
    assert len([line for line in out.splitlines() if "Tom" in line]) >= 2


@pytest.mark.parametrize("format, is_told", [("table", True), ("jsonl", True), ("text", False)])
def test_a_style_that_has_no_effect_is_mentioned(run, format, is_told):
    status, _, err = run("link", "talk.txt", "--style", "light", "--format", format)
    assert (status, "Add --format text" in err) == (0, is_told)


def test_link_with_cast_and_output(run, tmp_path):
    (tmp_path / "cast.txt").write_text("Tom Hale\n")
    assert run("link", "talk.txt", "--cast", "cast.txt", "--output", "out.jsonl") == (0, "", "")
    row = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[-1])
    assert (row["text"], row["character"], row["speaker"], row["start"]) == (
        "he",
        "Tom Hale",
        "Ben",
        13,
    )


def test_standard_input_and_bold_names():
    text = EXAMPLE.replace("Maya:", "**Maya:**").replace("Ben:", "**Ben**:")
    command = [sys.executable, "-m", "spacy_c2", "link", "-", "--format", "jsonl"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["text"], row["character"]) for row in rows] == ANSWER
    assert done.stderr == ""


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "talk.txt").write_text(f"{EXAMPLE}\n" * 3000)
    command = [sys.executable, "-m", "spacy_c2", "read", tmp_path / "talk.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["link", "gone.txt"], "no such file"),
        (["link", "empty.txt"], "empty"),
        (["link", "binary.txt"], "binary"),
        (["link", "talk.txt", "--model", "huge"], "no model 'huge'"),
        (["link", "talk.txt", "--model", "."], "cannot be loaded"),
        (["link", "talk.txt", "--threshold", "2"], "threshold"),
        (["link", "talk.txt", "--format", "pdf"], "no output format"),
        (["link", "talk.txt", "--cast", "gone.json"], "no such file"),
        (["convert", "talk.txt", "-o", "a.spacy", "--seasons", "one"], "seasons"),
        (["evaluate", "gone.json"], "does not exist"),
    ],
)
def test_a_mistake_gets_one_line(run, tmp_path, arguments, message):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)))
    status, out, err = run(*arguments)
    assert status != 0 and out == ""
    assert message in err and err.count("\n") == 1


def test_an_encoder_that_cannot_be_downloaded_gets_one_line(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "spacy_c2", "link", "-"]
    done = subprocess.run(command, input=EXAMPLE, capture_output=True, text=True, env=environment)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "cannot be downloaded" in done.stderr and "SPACY_C2_ENCODERS" in done.stderr


def test_convert_then_evaluate(run, tmp_path):
    (tmp_path / "gold.txt").write_text("Maya: Did {you|Ben} call {Tom}?\nBen: I saw {him|Tom}.")
    assert run("convert", "gold.txt", "--output", "gold.spacy")[0] == 0
    status, out, _ = run("evaluate", "gold.spacy", "--output", "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert status == 0 and "rules" in out
    assert scores["model"]["third_f"] == scores["rules"]["who"] == 1


def test_version(run):
    assert run("--version") == (0, f"spacy-c2 {version('spacy-c2')}\n", "")
