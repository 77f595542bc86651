import importlib
import json
import lzma
import tarfile
from pathlib import Path

import pytest
from labelled_talk import talk_line

ROOT = Path(__file__).parents[2]
TALK = json.loads(
    talk_line(
        ("Ana", "Did [Marisol|PERSON Marisol] write to [us|GROUP *all]?"),
        ("Raj", "[She|PERSON Marisol] and [we|GROUP Raj ?] met [him|PERSON ?clerk]."),
    )
) | {"first_turn": 1}


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module


@pytest.fixture
def join(script, tmp_path):
    """Joins the offsets of TALK to a recording with these turns."""

    def join(turns, name="example"):
        for folder in ("offsets", "copy"):
            (tmp_path / folder).mkdir(exist_ok=True)
        offsets = script("talk_offsets").without_text(TALK)
        (tmp_path / "offsets/a.jsonl").write_text(json.dumps(offsets))
        with lzma.open(tmp_path / "copy/all.jsonl.xz", "wt") as file:
            json.dump({"id": name, "turns": [{"speaker": "Lee", "text": "Hi."}, *turns]}, file)
        script("fetch_talk").main(str(tmp_path / "copy"), tmp_path / "out", tmp_path / "offsets")
        return json.loads((tmp_path / "out/a.jsonl").read_text())

    return join


def test_offsets_hold_no_name_and_join_back_whole(join, tmp_path):
    assert join(TALK["turns"]) == TALK
    offsets = (tmp_path / "offsets/a.jsonl").read_text()
    assert not any(word in offsets for word in ("Ana", "Raj", "Marisol", "write"))


def test_a_changed_or_missing_recording_stops_the_workflow(join, tmp_path):
    with pytest.raises(SystemExit, match="wrong checksum"):
        join([TALK["turns"][0], {**TALK["turns"][1], "speaker": "Rajesh"}])
    with pytest.raises(SystemExit, match="is missing"):
        join(TALK["turns"], name="another")
    assert not (tmp_path / "out").exists()


def test_whole_recordings_are_verified_and_get_their_series(script, join, tmp_path):
    join(TALK["turns"])
    turns = [{"speaker": "Lee", "text": "Hi."}, *TALK["turns"]]

    def fetch(checksum):
        listing = f"id,source,series,turn_count,checksum\nexample,call,weekly,3,{checksum}\n"
        (tmp_path / "offsets/recordings.csv").write_text(listing)
        folders = (str(tmp_path / "copy"), tmp_path / "out", tmp_path / "offsets")
        script("fetch_talk").main(*folders, whole=True)
        return json.loads((tmp_path / "out/recordings.jsonl").read_text())

    recording = fetch(script("talk_offsets").checksum(turns))
    assert recording == {"id": "example", "source": "call", "series": "weekly", "turns": turns}
    with pytest.raises(SystemExit, match="wrong checksum"):
        fetch("0" * 16)


def test_the_committed_offsets_give_the_dev_set(script, data, tmp_path):
    script("fetch_talk").main(str(data / "talk"), tmp_path)
    ours, theirs = ((d / "dev.jsonl").read_bytes().splitlines() for d in (tmp_path, data / "talk"))
    assert sorted(ours) == sorted(theirs)


def test_training_shares_no_recording_with_a_dev_set():
    names = {
        path.stem: {json.loads(row)["id"] for row in path.read_bytes().splitlines()}
        for path in (ROOT / "assets/talk").glob("*.jsonl")
    }
    assert names.pop("train").isdisjoint(set().union(*names.values())) and len(names) == 3


def test_upstream_files_become_the_labelled_turns(script, data, tmp_path):
    with tarfile.open(data / "talk/upstream-samples.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    find = script("fetch_talk").from_copy(data / "talk")
    for source, folder, name in [
        ("podcast", "cl", "practical-ai-41"),
        ("call", "eth", "encryptthemempool-2026-08-12_008"),
        ("committee", "qm", "education_19"),
        ("meeting", "ami", "TS3010c"),
    ]:
        # An archive that is already unpacked is not downloaded again.
        home = tmp_path / f"{source}.unpacked/top" / script("talk_sources").SOURCES[source].folder
        home.parent.mkdir(parents=True)
        (tmp_path / folder).rename(home)
        excerpt = {"id": name, "source": source}
        (ours,) = script("fetch_talk").from_upstream(tmp_path, excerpt)
        assert ours["turns"] == max((r["turns"] for r in find(excerpt)), key=len)


def test_another_version_of_litbank_is_refused(script, tmp_path):
    for suffix in ("ann", "txt"):
        (tmp_path / f"a.{suffix}").write_text("changed")
    with pytest.raises(SystemExit, match="wrong checksum"):
        script("fetch").main("litbank", str(tmp_path), tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("corpus", ["gum", "litbank"])
def test_the_true_corpora_pass_their_checksums(script, data, tmp_path, corpus):
    script("fetch").main(corpus, str(data / corpus), tmp_path)
    assert len(list(tmp_path.rglob("*.*"))) > 100
