import json

import pytest
from typer.testing import CliRunner

from spacy_c2 import C2Error
from spacy_c2.cli import app
from spacy_c2.jobs.folder import Linker
from spacy_c2.readers import read_cast

CALL = """WEBVTT

00:00:01.000 --> 00:00:09.000
<v SPEAKER_00>Good morning, everyone. I'm Laura Vance. Priya, could you start us off?

00:01:09.000 --> 00:01:15.000
<v SPEAKER_01>Sure. I ordered the seedlings on Monday, and they should be here by the weekend.

00:01:15.000 --> 00:01:18.000
<v SPEAKER_00>Thanks, Priya. Anything else?

00:01:18.000 --> 00:01:25.000
<v SPEAKER_02>Only that the tap by the shed still leaks: #3, I think.
"""


@pytest.fixture
def call(tmp_path):
    (tmp_path / "call.vtt").write_text(CALL)
    return tmp_path / "call.vtt"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("name", ["cast.yml", "cast.txt"])
def test_the_draft_shows_its_grounds_and_reads_back(call, name):
    run("cast", call, "--output", call.with_name(name))
    text = call.with_name(name).read_text()
    assert text == run("cast", call).stdout
    assert "# 0:01:15 SPEAKER_00: Thanks, Priya. Anything else?" in text
    assert read_cast(call.with_name(name)) == [
        {"name": "Laura Vance", "aliases": ["SPEAKER_00"]},
        {"name": "Priya", "aliases": ["SPEAKER_01"]},
        {"name": "SPEAKER_02", "aliases": ["SPEAKER_02"]},
    ]


def test_the_draft_keeps_everybody_on_a_list(call):
    attendees, output = call.with_name("attendees.txt"), call.with_name("cast.yml")
    attendees.write_text("Priya Nair\nIda Berg\nWen Zhao\n")
    run("cast", call, "--cast", attendees, "--output", output)
    assert {entry["name"]: entry.get("aliases") for entry in read_cast(output)} == {
        "Laura Vance": ["SPEAKER_00"],
        "Priya Nair": ["SPEAKER_01"],
        "SPEAKER_02": ["SPEAKER_02"],
        "Ida Berg": None,
        "Wen Zhao": None,
    }


@pytest.mark.parametrize(
    "name, cause", [("cast.yml", "corrections"), ("call.vtt", "an input"), ("cast.json", "YAML")]
)
def test_nothing_is_written_over(call, name, cause):
    call.with_name("cast.yml").write_text("SPEAKER_00: Joan\n")
    with pytest.raises(C2Error, match=cause):
        run("cast", call, "--output", call.with_name(name))
    assert call.read_text() == CALL
    assert call.with_name("cast.yml").read_text() == "SPEAKER_00: Joan\n"


def test_link_names_the_speakers_or_mentions_that_it_can(call):
    arguments = ("link", call, "--model", "fast", "--format", "jsonl")
    plain, named = run(*arguments), run(*arguments, "--name-speakers")
    assert plain.stderr.count("--name-speakers") == 1
    assert "--name-speakers" not in named.stderr
    rows = [json.loads(line) for line in named.stdout.splitlines()]
    first_person = [row["character"] for row in rows if row["text"] == "I"]
    assert first_person == ["Laura Vance", "Priya", "SPEAKER_02"]


def test_a_folder_is_linked_again_once_naming_is_on(call):
    plain, named = (Linker(model="fast", name_speakers=is_on) for is_on in (False, True))
    assert plain.fingerprint(call) != named.fingerprint(call)
