"""Kills, full disks and rival runs. After each, the same command finishes the job."""

import os
import shutil
import signal
import subprocess

import pytest
from stand_in import Archive, finish, has_ended, numbered, outputs_of, wait_until

FILES = numbered(6)
KILL_AT_THIRD_CALL = """
import itertools, os, pathlib, spacy_c2.jobs.folder.outputs as outputs
real, calls = {target}, itertools.count(1)
def call(*arguments):
    result = real(*arguments)
    if next(calls) == 3:
        os.kill(os.getpid(), 9)
    return result
{target} = call
"""
FULL_DISK = """
import errno, os
def fsync(file):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
os.fsync = fsync
"""


@pytest.mark.parametrize(
    ("target", "whole"), [("outputs.Record.add", 2), ("os.fsync", 2), ("pathlib.Path.replace", 3)]
)
def test_a_kill_at_each_step_of_replacing_an_output(tmp_path, target, whole):
    archive = Archive(tmp_path, dict.fromkeys(FILES, "old"))
    archive.run()
    archive.add(FILES)
    assert archive.run(first=KILL_AT_THIRD_CALL.format(target=target))[0] == -signal.SIGKILL
    assert any(name.endswith(".part") for name in archive.written()) == (target == "os.fsync")
    assert archive.run()[0] == 0
    assert archive.noted("converted") == sorted(FILES)[whole:]
    assert archive.written() == outputs_of(FILES)


def test_kills_at_any_moment(tmp_path):
    files = numbered(150)
    archive, wanted = Archive(tmp_path, files), outputs_of(files)
    for count in (10, 50, 90):
        with archive.running("--workers", "2") as process:
            wait_until(lambda count=count: len(list(archive.outputs.glob("*/*"))) >= count)
            process.kill()
        whole = {name: data for name, data in archive.written().items() if ".part" not in name}
        assert whole.items() <= wanted.items()
    assert archive.run("--workers", "2")[0] == 0
    assert len(archive.noted("converted")) == len(files) - len(whole)
    assert archive.written() == wanted


def test_ctrl_c_is_quiet(tmp_path):
    archive = Archive(tmp_path, {"slow.txt": "slow"})
    with archive.running(first="import signal as s; s.signal(2, s.default_int_handler)") as process:
        worker = archive.waiting_worker()
        os.killpg(process.pid, signal.SIGINT)
        assert finish(process) == (130, [])
    assert has_ended(worker)


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    files = FILES | {"1/slow.txt": "slow"}
    archive = Archive(tmp_path, files)
    with archive.running() as first:
        archive.waiting_worker()
        status, (line,) = archive.run()
        archive.go()
        assert finish(first)[0] == 0
    assert status == 1
    assert "Another run" in line
    assert archive.written() == outputs_of(files)


def test_a_full_disk_stops_the_run(tmp_path):
    archive = Archive(tmp_path, FILES)
    status, (line,) = archive.run(first=FULL_DISK)
    assert (status, archive.written()) == (1, {})
    assert "Free some space" in line
    assert archive.run()[0] == 0
    assert archive.written() == outputs_of(FILES)


@pytest.mark.parametrize("size", [10, 50_000], ids=["in the record", "in an output"])
def test_a_disk_that_really_fills(tmp_path, size):
    private = ["unshare", "--map-root-user", "--mount"]
    probe = [*private, "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs a private mount")
    files = dict.fromkeys(numbered(40), "x" * size)
    archive = Archive(tmp_path, files)
    archive.outputs.mkdir()
    # The small disk ends with the command, so its files are copied to one with room.
    script = 'mount -t tmpfs -o size=128k tmpfs "$0"; "$@"; s=$?; cp -a "$0" "$0.kept"; exit $s'
    status, (line,) = archive.run(wrapper=[*private, "sh", "-c", script, archive.outputs])
    assert status == 1
    assert "Free some space" in line
    archive.outputs = tmp_path / "out.kept"
    whole = archive.written()
    assert whole and whole.items() < outputs_of(files).items()
    assert archive.run()[0] == 0
    assert len(archive.noted("converted")) == len(files) - len(whole)
    assert archive.written() == outputs_of(files)
