"""No command writes over what it reads."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_c2.jobs.overwriting import protect_inputs

FILES = {
    "a.csv": "speaker,text\nAna,I see.\n",
    "a.cast.yml": "- Ana\n",
    "people.csv": "name\nAna\n",
    "gold/b.txt": "Ana: I saw {Tom}.\n",
    "novel/c.ann": "",
    "novel/c.txt": "",
    "model/config.cfg": "",
    "model/c2_coref_linker/cfg": "",
}


@pytest.fixture(autouse=True)
def files(run):
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    os.symlink("a.csv", "soft.csv")
    os.link("a.csv", "hard.csv")
    yield
    assert {name: Path(name).read_text() for name in FILES} == FILES


@pytest.mark.parametrize(
    "command",
    [
        "link a.csv -o a.csv",
        "link talk.txt a.csv -o gold/../a.csv",
        "link a.csv -o soft.csv",
        "link soft.csv -o a.csv",
        "link a.csv -o hard.csv",
        "link a.csv --cast people.csv -o people.csv",
        "link a.csv --format text -o a.cast.yml",
        "link a.csv --model model --format text -o model/c2_coref_linker/cfg",
        "convert gold -o gold/b.txt",
        "convert novel -o novel/c.txt",
        "convert gold --cast people.csv -o people.csv",
        "evaluate gold/b.txt -o gold/b.txt",
        "evaluate gold --model model -o model/config.cfg",
    ],
)
def test_an_input_is_no_output(run, command):
    status, out, err = run(*command.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "would destroy an input" in err


def test_nor_is_the_file_behind_standard_input():
    command = [sys.executable, "-m", "spacy_c2", "link", "-", "-o", "a.csv"]
    with open("a.csv") as file:
        done = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert done.returncode == 1 and "standard input" in done.stderr


def test_a_folder_stands_for_its_files():
    with pytest.raises(ValueError, match="would destroy"):
        protect_inputs("gold/b.txt", ["."])


def test_an_earlier_output_may_be_replaced(run):
    for _ in range(2):
        assert run("convert", "gold", "--format", "markup", "-o", "gold/all.spacy")[0] == 0
