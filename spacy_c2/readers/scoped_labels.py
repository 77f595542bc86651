"""A label that a shared cast gives to somebody in one recording only: `a.vtt::SPEAKER_00`."""

import os
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from ..people.cast import name_key
from .cast_entries import Entry, checked, names_of

_SIGN = "::"


def scoped(source: str, label: str) -> str:
    return f"{source}{_SIGN}{label}"


def is_scoped(name: str) -> bool:
    source, _, label = name.partition(_SIGN)
    return bool(label.strip()) and source == source.rstrip() != ""


def resolve_scopes(cast: list[Entry], transcript_path: str | Path) -> list[Entry]:
    """The cast with this transcript's scoped labels as plain ones, and without the others.

    A scope is the end of a path. Where `a.vtt` and `may/a.vtt` both fit, the longer one holds.
    """
    names = [name for entry in cast for name in names_of(entry) if is_scoped(name)]
    if not names:
        return list(cast)
    path = _parts(Path(os.path.abspath(transcript_path)).as_posix())
    scopes = {name: _parts(name.partition(_SIGN)[0]) for name in names}
    fitting = (scope for scope in scopes.values() if scope == path[-len(scope) :])
    own = max(fitting, key=len, default=None)
    labels = {name: name.partition(_SIGN)[2].strip() for name in names if scopes[name] == own}
    claimed = set(map(name_key, labels.values()))
    resolved = []
    for entry in cast:
        # Here, the scoped label wins over the same label on somebody else.
        kept = [
            labels.get(name, name)
            for name in names_of(entry)
            if name in labels or not (name in scopes or name_key(name) in claimed)
        ]
        if kept:
            id = entry.get("id", entry["name"])
            resolved.append(entry | {"id": id, "name": kept[0], "aliases": kept[1:]})
    return checked(resolved)


def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(normalize("NFC", path)).parts
