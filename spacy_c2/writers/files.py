"""Writing a file wholly or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import C2Error

_REMEDIES = {
    errno.ENOENT: "Create its folder first.",
    errno.EISDIR: "Name a file in it.",
    errno.ENOSPC: "Free some space, or write to another disk.",
    errno.EDQUOT: "Free some space, or write to another disk.",
    errno.EACCES: "Change its permissions, or write somewhere else.",
}


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Write beside the file and then rename. A bad path is reported before any chunk is made."""
    with _explained(path):
        exists = path.exists()
        is_special = exists and not path.is_file()
        if exists and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    if is_special:  # a pipe or a device must not be replaced by a file
        _write(path, path, chunks, is_draft=False)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        if exists:  # a private file's new content is private from the start
            with _explained(path):
                draft.touch(mode=0o600, exist_ok=False)
        _write(path, draft, chunks, is_draft=True)
        with _explained(path):
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _write(path: Path, destination: Path, chunks: Iterable[bytes], is_draft: bool) -> None:
    with _explained(path):
        file = destination.open("wb")
    try:
        # An error in making a chunk is the input's, and is not blamed on this file.
        for chunk in chunks:
            with _explained(path):
                file.write(chunk)
                file.flush()
        if is_draft:
            with _explained(path):
                os.fsync(file.fileno())
    finally:
        with suppress(OSError):  # closing retries a flush that has already been reported
            file.close()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which is nobody's mistake
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "Write somewhere else.")
        raise C2Error(f"Cannot write {str(path)!r}: {error.strerror}. {remedy}") from error
