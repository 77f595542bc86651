"""`spacy-c2 cast` on a folder, and what `--cast` then makes of its file."""

import json

import pytest
from marked_calls import write_linked

from spacy_c2.readers import read_cast

INTRODUCTION = """{host}: Welcome, everybody. Today I am here with Laura Brandt. Laura, how are you?
{guest}: Hi, I'm Laura. I am well, and I am glad to be here.
{host}: Thanks, Laura. I would like to hear about the garden.
{guest}: I planted it last spring."""
CALLS = {
    "a.jsonl": INTRODUCTION.format(host="SPEAKER_00", guest="SPEAKER_01"),
    "may/a.jsonl": INTRODUCTION.format(host="SPEAKER_01", guest="SPEAKER_00"),
    "c.jsonl": "Omar Reyes | Acme: I met {Priya|Priya}.\nOmar Lind: I know.\nLaura Brandt: I do.",
    "d.jsonl": "omar reyes: I saw {Priya|Priya} and {Zed|Zed}.\nInes (she/her): I did not.",
    "e.jsonl": "Omar: I am late.\nines: I told {Omar|Omar} so.",
}
OPTIONS = ("--linked", "linked", "--model", "fast")


@pytest.fixture
def drafted(run, tmp_path):
    write_linked(tmp_path / "calls", tmp_path / "linked", CALLS)
    status, out, err = run("cast", "calls", *OPTIONS, "--output", "cast.yml")
    assert (status, out) == (0, ""), err
    return tmp_path / "cast.yml"


def test_the_draft_has_each_person_once_and_shows_its_doubts(drafted, run):
    entries = {entry.get("id", entry["name"]): entry for entry in read_cast(drafted)}
    guessed = ["a.jsonl::SPEAKER_01", "may/a.jsonl::SPEAKER_00"]
    assert entries["Laura Brandt"]["aliases"] == guessed
    assert entries["Ines"]["pronouns"] == "she/her"
    assert entries["Omar"]["name"] == "Omar (unsure)"
    assert "Priya" in entries and "Zed" not in entries
    text = drafted.read_text()
    assert (
        "# a.jsonl::SPEAKER_01 is a guess" in text and "# c.jsonl Omar Reyes | Acme: I met" in text
    )
    assert "# Perhaps the same as Omar Reyes or Omar Lind" in text
    drafted.write_text("- Corrected\n")
    assert "may hold corrections" in run("cast", "calls", *OPTIONS, "--output", "cast.yml")[2]


def test_link_gives_the_same_ids_in_every_file(drafted, run):
    drafted.write_text(drafted.read_text().replace("name: a.jsonl::SPEAKER_00", "name: Kim"))
    files = [f"calls/{name}" for name in CALLS]
    status, out, err = run(
        "link", *files, "--cast", "cast.yml", "--model", "fast", "--format", "jsonl"
    )
    assert (status, err) == (0, "")
    rows = [json.loads(line) for line in out.splitlines()]
    speakers = {(row["source"], row["turn"]): row["speaker"] for row in rows}
    assert [[speakers[file, turn] for turn in (0, 1)] for file in files] == [
        ["Kim", "Laura Brandt"],
        ["may/a.jsonl::SPEAKER_01", "Laura Brandt"],
        ["Omar Reyes", "Omar Lind"],
        ["Omar Reyes", "Ines"],
        ["Omar", "Ines"],
    ]
