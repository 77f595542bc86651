"""The record of what was written, which is also the output folder's lock."""

import os
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ...errors import C2Error

RECORD_NAME = ".spacy-c2.sqlite"
_VERSION = 1
# Release 0.1.0 has no table of sources, and ignores one, so the version stays.
_SOURCES = "CREATE TABLE IF NOT EXISTS sources (name BLOB PRIMARY KEY, source BLOB NOT NULL)"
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
        return self._one(query, os.fsencode(name), digest)

    def set_source(self, name: str, source: str) -> None:
        if self.source_of(name) != source:
            row = (os.fsencode(name), os.fsencode(source))
            self._database.execute("INSERT OR REPLACE INTO sources VALUES (?, ?)", row)

    def source_of(self, name: str) -> str | None:
        return self._one("SELECT source FROM sources WHERE name = ?", os.fsencode(name))

    def last_name(self) -> str | None:
        return self._one("SELECT name FROM outputs ORDER BY rowid DESC LIMIT 1")

    def _one(self, query: str, *values: bytes | str) -> str | None:
        row = self._database.execute(query, values).fetchone()
        return os.fsdecode(row[0]) if row else None


def recorded_names(folder: Path) -> Collection[str]:
    """The outputs that runs have written to a folder."""
    if not os.path.isfile(folder / RECORD_NAME):
        return ()
    with _connected(folder / RECORD_NAME) as database:
        if database.execute("PRAGMA user_version").fetchone() == (0,):  # killed as it began
            return ()
        return {os.fsdecode(name) for (name,) in database.execute("SELECT name FROM outputs")}


@contextmanager
def open_record(folder: Path) -> Iterator[Record]:
    """Holds the lock until the block ends, or the process does."""
    path = folder / RECORD_NAME
    with _connected(path) as database:
        database.execute("BEGIN EXCLUSIVE")
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > _VERSION:
            raise C2Error(f"{path} was written by a newer spacy-c2. Upgrade the package.")
        if version == 0:
            database.execute(_SCHEMA)
            database.execute(f"PRAGMA user_version = {_VERSION}")
        database.execute(_SOURCES)
        database.execute("COMMIT")
        yield Record(database)


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        raise C2Error(_explain(error, path)) from error


def _explain(error: sqlite3.Error, path: Path) -> str:
    if error.sqlite_errorname.startswith("SQLITE_BUSY"):
        return f"Another run is writing to {path.parent}. Wait for it, or write somewhere else."
    if error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        return f"{path} is damaged. Delete it, and every file is linked again."
    return f"Cannot write {path}: {error}. Free some space, or check the folder's permissions."
