"""A folder through the real model."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

FILES = {
    "call.txt": "Maya: Did you call Tom?\nBen: I tried, but he was out.\n",
    "more/call.vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\n<v SPEAKER_00>I saw Tom, and he waved.\n",
    "more/call.cast.yml": "SPEAKER_00: Ana\n",
    "more/empty.txt": "",
}


def link(folder, *arguments):
    command = [sys.executable, "-c", "from spacy_c2.cli import main; main()", "link", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, timeout=1200)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("transcripts")
    (folder / "more").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def linked_as_files(folder):
    return link(folder, "call.txt", "more/call.vtt", "--format", "jsonl").stdout


@pytest.mark.parametrize("engine", ["local", "ray"])
def test_a_folder_gives_what_its_files_give(folder, linked_as_files, tmp_path, engine):
    if engine == "ray" and not find_spec("ray"):
        pytest.skip("needs the ray extra")
    result = link(folder, ".", "--output", tmp_path, "--engine", engine)
    assert result.returncode == 3, result.stderr
    assert b"empty.txt: The file is empty" in result.stderr
    outputs = [(tmp_path / f"{name}.jsonl").read_bytes() for name in ("call.txt", "more/call.vtt")]
    assert b'"character": "Ana"' in outputs[1]
    assert b"".join(outputs) == linked_as_files
