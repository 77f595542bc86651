"""What is linked, what is linked again, and what is left alone. Runs in this process."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from stand_in import RECORD, Archive, StandIn, outputs_of

from spacy_c2.errors import C2Error, C2Warning
from spacy_c2.jobs import folder as batch
from spacy_c2.jobs.folder import cores, digests
from spacy_c2.jobs.folder.tasks import attempt

FILES = {"a.vtt": "one", "a.srt": "two", "deep/er/b.txt": "three"}


@pytest.fixture
def archive(tmp_path, monkeypatch):
    archive = Archive(tmp_path, FILES)
    monkeypatch.setenv("NOTES", str(archive.notes))
    return archive


def link(archive, **options):
    """The files that were converted, and the problems."""
    (archive.notes / "converted").unlink(missing_ok=True)
    linker, problems = StandIn(**options), []

    def engine(load, tasks):
        yield from (attempt(linker.convert, task) for task in tasks)

    tally = batch.link_folder(
        archive.inputs, archive.outputs, linker, engine, lambda _, problem: problems.append(problem)
    )
    assert tally.seen == tally.total == len(problems)
    return archive.noted("converted"), list(filter(None, problems))


def test_outputs_mirror_the_inputs_and_are_made_once(archive):
    assert link(archive) == (sorted(FILES), [])
    assert archive.written() == outputs_of(FILES)
    assert link(archive) == ([], [])


def test_casts_hidden_files_and_output_folders_are_not_inputs(archive):
    archive.add({"a.cast.yml": "- Ana", "people.txt": "Raj", ".hidden": "x", ".git/c.txt": "x"})
    (archive.inputs / "deep" / "loop").symlink_to(archive.inputs)
    for name in ("first", "second"):
        archive.outputs = archive.inputs / name
        assert link(archive, cast=archive.inputs / "people.txt") == (sorted(FILES), [])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_need_not_be_unicode(archive):
    link(archive)
    name = os.fsdecode(b"caf\xe9.txt")
    archive.add({name: "four"})
    assert link(archive) == ([name], [])
    assert link(archive) == ([], [])


def test_only_changed_content_or_a_lost_output_is_done_again(archive):
    link(archive)
    before = (archive.inputs / "a.vtt").stat()
    archive.add({"a.vtt": "uno", "a.srt": "two"})
    os.utime(archive.inputs / "a.vtt", ns=(before.st_atime_ns, before.st_mtime_ns))
    (archive.outputs / "deep/er/b.txt.jsonl").unlink()
    assert link(archive) == (["a.vtt", "deep/er/b.txt"], [])
    archive.add(FILES)
    assert link(archive) == (["a.vtt"], [])
    assert archive.written() == outputs_of(FILES)


def test_a_changed_cast_is_done_again(archive, tmp_path):
    cast = tmp_path / "cast.txt"
    for name in ("Ana", "Raj"):
        cast.write_text(name)
        assert link(archive, cast=cast)[0] == sorted(FILES)
    archive.add({"deep/er/b.cast.yml": "- Mei"})
    assert link(archive, cast=cast)[0] == ["deep/er/b.txt"]


@pytest.mark.parametrize(
    "option", [{"threshold": 0.3}, {"style": "replace"}, {"input_format": "vtt"}, {"format": "csv"}]
)
def test_a_changed_option_is_done_again(archive, option):
    link(archive)
    assert link(archive, **option)[0] == sorted(FILES)


def test_a_model_is_known_by_its_content(archive, tmp_path):
    model = tmp_path / "model"
    model.mkdir()
    (model / "config.cfg").touch()
    for weights in ("1", "2"):
        (model / "weights").write_text(weights)
        assert link(archive, model=str(model))[0] == sorted(FILES)
    assert link(archive, model=str(model.rename(tmp_path / "moved")))[0] == []


def test_changed_shipped_weights_are_done_again(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "SHIPPED", tmp_path)
    (tmp_path / "default.json").touch()
    for weights in ("1", "2"):
        (tmp_path / "default.safetensors").write_text(weights)
        assert link(archive)[0] == sorted(FILES)
    (tmp_path / "fast.safetensors").touch()
    assert link(archive)[0] == []


def test_each_bad_file_is_named_once_and_the_rest_go_on(archive):
    long = "x" * 250 + ".txt"
    archive.add({"bad.txt": "bad", "bug.txt": "bug", "c.txt": "x", "c.cast.json": "[", long: "x"})
    os.mkfifo(archive.inputs / "pipe")
    (archive.inputs / "link").symlink_to("nowhere")
    names = ["bad.txt", "bug.txt", "c.txt", "link", "pipe", long]
    _, problems = link(archive)
    assert [problem.split(": ")[0] for problem in problems] == [
        str(archive.inputs / name) for name in names
    ]
    assert problems[0] == f"{archive.inputs / 'bad.txt'}: The file is bad."
    assert archive.written() == outputs_of(FILES)


def test_a_warning_names_its_file(archive):
    archive.add({"odd.txt": "odd"})
    with pytest.warns(C2Warning, match="odd.txt: The file is odd"):
        link(archive)


def test_the_users_files_are_left_alone(archive):
    link(archive)
    archive.add({"new.txt": "four", "linked.txt": "five", "zone/c.txt": "six"})
    mine = dict.fromkeys(["a.vtt.jsonl", "new.txt.jsonl", "zone", ".notes.0123abcd.part"], b"mine")
    for name, content in mine.items():
        (archive.outputs / name).write_bytes(content)
    (archive.outputs / "linked.txt.jsonl").symlink_to(archive.inputs / "a.srt")
    for _ in range(2):
        assert len(link(archive)[1]) == 4
        assert archive.written().items() >= mine.items()
        assert (archive.inputs / "a.srt").read_text() == "two"


def test_no_output_lands_among_the_inputs(archive):
    archive.add({"in/c.txt": "four"})
    archive.outputs = archive.inputs.parent
    (problem,) = link(archive)[1]
    assert "among the inputs" in problem


def test_litter_is_no_input(archive):
    litter = ["desktop.ini", "Thumbs.db", "~$a.txt", "a.txt~", "#a.txt#", "__MACOSX/a.txt"]
    archive.add(dict.fromkeys(litter, "x"))
    assert link(archive) == (sorted(FILES), [])


def test_a_cast_without_a_transcript_is_reported(archive):
    archive.add(dict.fromkeys(["a.vtt.cast.yml", "deep/er/b.cast.yml", "deep/b.cast.yml"], "- Ana"))
    with pytest.warns(C2Warning) as caught:
        link(archive)
    (warning,) = caught
    assert str(warning.message).startswith(f"{archive.inputs}/deep/b.cast.yml: This cast is not")


def test_unreadable_files_alone_start_no_worker(archive):
    link(archive)
    archive.add({"0.txt": "unreadable", "z.txt": "unreadable"})
    converted, problems = link(archive)
    assert (converted, len(problems)) == ([], 2)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_another_inputs_output_is_kept(archive, tmp_path, is_deleted):
    link(archive)
    if is_deleted:
        shutil.rmtree(archive.inputs)
    archive.inputs = tmp_path / "february"
    archive.add({"a.vtt": "uno", "new.txt": "four"})
    converted, (problem,) = link(archive)
    assert converted == ["new.txt"] and f"is the output of {tmp_path}/in/a.vtt" in problem
    assert archive.written() == outputs_of(FILES | {"new.txt": "four"})
    (archive.outputs / "a.vtt.jsonl").unlink()
    assert link(archive) == (["a.vtt"], [])


def test_a_moved_archive_keeps_its_outputs(archive, tmp_path):
    link(archive)
    archive.inputs = archive.inputs.rename(tmp_path / "moved")
    assert link(archive) == ([], [])
    (tmp_path / "both").mkdir()
    archive.inputs = archive.inputs.rename(tmp_path / "both/moved")
    archive.outputs = archive.outputs.rename(tmp_path / "both/out")
    archive.add({"a.vtt": "uno"})
    assert link(archive) == (["a.vtt"], [])


@pytest.mark.parametrize("output", ["out", "in/deep"])
def test_only_outputs_are_left_out_of_a_folder_that_holds_some(archive, tmp_path, output):
    archive.add({"deep/c.jsonl": "four"})
    whole = archive.inputs
    archive.inputs, archive.outputs = whole / "deep/er", whole / "deep"
    assert link(archive) == (["b.txt"], [])
    archive.inputs, archive.outputs = whole, tmp_path / output
    assert link(archive) == (sorted([*FILES, "deep/c.jsonl"]), [])
    assert link(archive) == ([], [])


def test_outputs_among_the_inputs_stay_outputs_without_their_record(archive):
    archive.outputs = archive.inputs / "linked"
    for _ in range(2):
        assert link(archive) == (sorted(FILES), [])
        (archive.outputs / RECORD).unlink()


def test_a_damaged_record_can_be_deleted(archive):
    link(archive)
    (archive.outputs / RECORD).write_text("damage" * 100)
    with pytest.raises(C2Error, match="damaged. Delete it"):
        link(archive)
    (archive.outputs / RECORD).unlink()
    assert link(archive) == (sorted(FILES), [])
    assert link(archive) == ([], [])


def test_a_newer_record_is_refused(archive):
    link(archive)
    with closing(sqlite3.connect(archive.outputs / RECORD)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(C2Error, match="newer spacy-c2"):
        link(archive)


@pytest.mark.parametrize("option", ["format", "style", "input_format"])
def test_a_mistaken_option_stops_the_run_before_it_writes(archive, option):
    with pytest.raises(C2Error, match="There is no"):
        link(archive, **{option: "nonsense"})
    assert not archive.outputs.exists()


@pytest.mark.parametrize("output", [None, "in", "in/a.vtt", "all.jsonl"])
def test_the_output_has_to_be_another_folder(archive, tmp_path, output):
    archive.outputs = output and tmp_path / output
    with pytest.raises(C2Error, match="Give --output"):
        link(archive)


def test_folders_and_files_do_not_mix(archive):
    folder, file = str(archive.inputs), str(archive.inputs / "a.vtt")
    assert batch.folder_and_files([file, "-"], None, False) is None
    with pytest.raises(C2Error, match="one folder alone"):
        batch.folder_and_files([folder, file], None, False)
    with pytest.raises(C2Error, match="are for a folder"):
        batch.folder_and_files([file], None, True)


@pytest.mark.parametrize(("workers", "shares"), [(1, (1, 8)), (3, (3, 2)), (99, (8, 1))])
def test_workers_share_the_cores(monkeypatch, workers, shares):
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    assert cores.share_cores(workers) == shares
