import errno
import os
import stat

import pytest
from linked_docs import linked

from spacy_c2 import C2Error
from spacy_c2.writers import write_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def results():
    yield "a", linked("Ana: {I|Ana} left.")


def never_asked():
    pytest.fail("the work began before the path was checked")
    yield


@pytest.fixture
def old_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    return path


@pytest.mark.parametrize(
    ("name", "remedy"), [("no/out.csv", "Create its folder"), ("", "Name a file")]
)
def test_a_bad_path_is_refused_before_any_work(tmp_path, name, remedy):
    with pytest.raises(C2Error, match=remedy):
        write_file(never_asked(), "csv", tmp_path / name)


@pytest.mark.parametrize("error", [FileNotFoundError, KeyboardInterrupt])
def test_a_failed_run_keeps_the_old_file_and_its_own_error(old_file, error):
    def failing():
        yield from results()
        raise error

    with pytest.raises(error):
        write_file(failing(), "jsonl", old_file)
    assert old_file.read_text() == "old" and list(old_file.parent.iterdir()) == [old_file]


def test_a_full_disk_keeps_the_old_file(old_file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(C2Error, match="Free some space"):
        write_file(results(), "jsonl", old_file)
    assert old_file.read_text() == "old" and list(old_file.parent.iterdir()) == [old_file]


@posix_only
def test_permissions_are_those_of_any_new_file_or_of_the_old_one(old_file):
    new_file = old_file.with_name("new.txt")
    write_file(results(), "text", new_file)
    assert new_file.stat().st_mode == old_file.stat().st_mode
    old_file.chmod(0o640)
    write_file(results(), "text", old_file)
    assert stat.S_IMODE(old_file.stat().st_mode) == 0o640


@posix_only
def test_a_link_stays_a_link(old_file):
    link = old_file.with_name("link.txt")
    link.symlink_to(old_file)
    write_file(results(), "text", link, style="replace")
    assert link.is_symlink() and old_file.read_text() == "Ana: Ana left."


@posix_only
def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(results(), "text", pipe)
        assert reader.read() == b"Ana: I [Ana] left." and pipe.is_fifo()
