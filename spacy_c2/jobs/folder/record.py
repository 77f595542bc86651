"""The record of what was written, which is also the output folder's lock."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ...errors import C2Error

RECORD_NAME = ".spacy-c2.sqlite"
_VERSION = 1
_SCHEMA = """
CREATE TABLE outputs (
    name BLOB NOT NULL,         -- the path within the output folder
    digest TEXT NOT NULL,       -- the SHA-256 of the output
    fingerprint TEXT NOT NULL,  -- the SHA-256 of all that it was made from
    UNIQUE (name, digest)
)"""


class Record:
    """A row goes in before its file is written, and counts only while the file matches it.

    Earlier rows for a name stay, so a kill at any moment leaves a file that the record knows.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, name: str, digest: str, fingerprint: str) -> None:
        row = (os.fsencode(name), digest, fingerprint)
        self._database.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?, ?)", row)

    def fingerprint_of(self, name: str, digest: str) -> str | None:
        """None if no run wrote this content under this name."""
        query = "SELECT fingerprint FROM outputs WHERE name = ? AND digest = ?"
        row = self._database.execute(query, (os.fsencode(name), digest)).fetchone()
        return row[0] if row else None

    def last_name(self) -> str | None:
        query = "SELECT name FROM outputs ORDER BY rowid DESC LIMIT 1"
        row = self._database.execute(query).fetchone()
        return os.fsdecode(row[0]) if row else None


@contextmanager
def open_record(folder: Path) -> Iterator[Record]:
    """Holds the lock until the block ends, or the process does."""
    path = folder / RECORD_NAME
    try:
        with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as database:
            database.execute("BEGIN EXCLUSIVE")
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise C2Error(f"{path} was written by a newer spacy-c2. Upgrade the package.")
            if version == 0:
                database.execute(_SCHEMA)
                database.execute(f"PRAGMA user_version = {_VERSION}")
            database.execute("COMMIT")
            yield Record(database)
    except sqlite3.Error as error:
        raise C2Error(_explain(error, path)) from error


def _explain(error: sqlite3.Error, path: Path) -> str:
    if error.sqlite_errorname.startswith("SQLITE_BUSY"):
        return f"Another run is writing to {path.parent}. Wait for it, or write somewhere else."
    if error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        return f"{path} is damaged. Delete it, and every file is linked again."
    return f"Cannot write {path}: {error}. Free some space, or check the folder's permissions."
