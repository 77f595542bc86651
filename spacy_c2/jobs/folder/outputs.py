"""The output folder, where only files that a run wrote are ever replaced."""

import errno
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...errors import C2Error
from ...writers.files import write_whole
from .digests import file_digest
from .record import Record, open_record

# These would meet every later file too.
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


class Outputs:
    def __init__(self, folder: Path, record: Record, inputs: Path) -> None:
        self._folder, self._record = folder.resolve(), record
        # The output folder may hold the input folder, and a mirrored path may lead into it.
        self._inputs = None if self._folder.is_relative_to(inputs.resolve()) else inputs.resolve()

    def claim_if_current(self, name: str, source: Path, fingerprint: str) -> bool:
        """An output that is up to date passes to this input, if its own has moved away."""
        digest = _digest_if_plain(self._folder / name)
        if digest is None or self._record.fingerprint_of(name, digest) != fingerprint:
            return False
        owner = self._record.source_of(name)
        if owner is None or not os.path.exists(self._folder / owner):
            self._record.set_source(name, self._route_to(source))
        return True

    def other_owner(self, name: str, source: Path) -> str | None:
        """Gives the reason if the output is there, and was made from another input."""
        path, owner = self._folder / name, self._record.source_of(name)
        if owner in (None, self._route_to(source)) or not path.exists():
            return None
        return (
            f"{path} is the output of {os.path.normpath(self._folder / str(owner))}. "
            "Delete it, or give another --output."
        )

    def save(self, name: str, source: Path, content: bytes, fingerprint: str) -> str | None:
        """Gives the reason if this file cannot be saved, and raises if none can."""
        path = self._folder / name
        digest, present = hashlib.sha256(content).hexdigest(), _digest_if_plain(path)
        if self._inputs and path.is_relative_to(self._inputs):
            return f"Its output {path} would be among the inputs. Write somewhere else."
        is_ours = present is not None and self._record.fingerprint_of(name, present) is not None
        if os.path.lexists(path) and present != digest and not is_ours:
            return f"{path} was edited, or is not this command's output. Move or delete it."
        self._record.set_source(name, self._route_to(source))
        self._record.add(name, digest, fingerprint)
        return None if present == digest else _write(path, content)

    def sweep(self) -> None:
        """Remove the draft that a kill can leave. Files are written in turn, so it is the last."""
        if name := self._record.last_name():
            path = self._folder / name
            draft = re.compile(rf"\.{re.escape(path.name[:40])}\.[0-9a-f]{{8}}\.part")
            with suppress(OSError):
                for found in filter(draft.fullmatch, os.listdir(path.parent)):
                    path.with_name(found).unlink()

    def _route_to(self, source: Path) -> str:
        """From the output folder, so that the two can be moved together."""
        source = source.parent.resolve() / source.name
        is_near = source.drive == self._folder.drive
        return Path(os.path.relpath(source, self._folder) if is_near else source).as_posix()


@contextmanager
def open_outputs(folder: Path, inputs: Path) -> Iterator[Outputs]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise C2Error(_cannot_make(folder, error)) from None
    with open_record(folder) as record:
        outputs = Outputs(folder, record, inputs)
        outputs.sweep()
        yield outputs


def _write(path: Path, content: bytes) -> str | None:
    try:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise C2Error(_cannot_make(path.parent, error)) from error
        write_whole(path, [content])
    except C2Error as error:
        if getattr(error.__cause__, "errno", None) in _DISK_FAULTS:
            raise
        return str(error)
    return None


def _cannot_make(folder: Path, error: OSError) -> str:
    return f"Cannot make the folder {folder}: {error.strerror}. Write somewhere else."


def _digest_if_plain(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return file_digest(path)
    return None
