"""Cast files, and the cast that belongs to one transcript."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import C2Error
from ..people.cast import parse_cast
from ..turns import is_anonymous
from .cast_entries import Entry, checked, merged
from .delimited import Header, column_key, find_header, read_rows
from .json_values import parse_json
from .scoped_labels import resolve_scopes
from .source import MEGABYTE, decode, naming, read_bytes
from .yaml_values import parse_yaml

MAX_CAST_BYTES = 8 * MEGABYTE
_SIDECARS = (".cast.yml", ".cast.yaml", ".cast.json")
_WRAPPERS = ("cast", "characters", "people", "speakers", "members")
_COLUMNS = {
    "name": "name|fullname|character|person",
    "id": "id",
    "aliases": r"(?:alias|aliases|nicknames?|aka|labels?|speaker|speakerlabel)\d*",
    "pronouns": "pronouns?",
}
_LOOKS_LIKE_YAML = re.compile(r"^- |^[^#\n]+:(?:\n +\S| \[)", re.MULTILINE)


def read_cast(path: str | Path) -> list[Entry]:
    """The members in a JSON, YAML or CSV file, or in a file of one name a line."""
    with naming(path):
        text = decode(read_bytes(path, MAX_CAST_BYTES))
        entries = _parse(text, Path(path).suffix.lower())
        if not entries:
            raise C2Error("The cast has no names. List one name a line.")
        return checked(entries)


def is_cast_file(path: str | Path) -> bool:
    """Whether a file is the cast of the transcript beside it."""
    return Path(path).name.lower().endswith(_SIDECARS)


def casts_beside(transcript_path: str | Path) -> list[Path]:
    """The files, such as `NAME.cast.yml`, that give one transcript its own cast."""
    path = Path(transcript_path)
    places = (path.parent / (name + end) for name in (path.name, path.stem) for end in _SIDECARS)
    return list(dict.fromkeys(filter(os.path.isfile, places)))


def cast_for(transcript_path: str | Path, shared: list[Entry]) -> list[Entry]:
    """The shared cast as it holds for a transcript, extended by `NAME.cast.yml` beside it."""
    with naming(transcript_path):
        shared = resolve_scopes(shared, transcript_path)
    path, found = Path(transcript_path), casts_beside(transcript_path)
    if not found or str(path) == "-":
        return list(shared)
    if len(found) > 1:
        raise C2Error(f"{path}: {found[0].name} and {found[1].name} are both its cast. Keep one.")
    own = read_cast(found[0])
    with naming(found[0]):
        return checked(merged(checked(shared), own))


def check_shared_cast(shared: list[Entry], n_files: int) -> None:
    """Refuse one cast that says who SPEAKER_00 is in several recordings."""
    if n_files < 2:
        return
    for member in parse_cast(shared):
        for label in filter(is_anonymous, member.names):
            if person := next((n for n in (member.id, *member.names) if n != label), None):
                raise C2Error(
                    f"The cast says that {label} is {person}, but {label} is somebody else in each "
                    f"of the {n_files} files. Write it as FILE::{label}, "
                    "or move it to NAME.cast.yml beside each one."
                )


def _parse(text: str, suffix: str) -> Any:
    is_yaml, is_bracketed = suffix in (".yml", ".yaml"), text.lstrip()[0] in "[{"
    if suffix == ".json" or (is_bracketed and not is_yaml):
        return _from_value(parse_json(text))
    if not is_yaml and (header := find_header(text, lambda keys: "name" in map(_field, keys))):
        return _from_table(text, header)
    if is_bracketed or _LOOKS_LIKE_YAML.search(text) or (is_yaml and ":" in text):
        return _from_value(parse_yaml(text))
    return _from_lines(text)


def _from_lines(text: str) -> list[Entry]:
    """One person a line: a name, then any aliases after a colon or a comma."""
    separator = next((sign for sign in "\t;|" if sign in text), ",")
    pairs = []
    for _, cells in read_rows(text, separator):
        first, *rest = filter(None, cells)
        name, _, alias = first.partition(":")
        if not name.startswith("#"):
            pairs.append((name.strip(), ",".join(filter(None, [alias.strip(), *rest]))))
    return _from_pairs(pairs)


def _from_value(value: Any) -> Any:
    if isinstance(value, dict):
        wrapped = [value[key] for key in _WRAPPERS if isinstance(value.get(key), list | dict)]
        value = wrapped[0] if wrapped else value
    if isinstance(value, dict):
        return [_with_alias_list(value)] if "name" in value else _from_pairs(value.items())
    if not isinstance(value, list):
        return value
    pairs = [next(iter(item.items())) for item in value if _is_pair(item)]
    return [_with_alias_list(item) for item in value if not _is_pair(item)] + _from_pairs(pairs)


def _with_alias_list(entry: Any) -> Any:
    if isinstance(entry, dict) and isinstance(entry.get("aliases"), str):
        return entry | {"aliases": _split(entry["aliases"])}
    return entry


def _split(aliases: str) -> list[str]:
    return [alias.strip() for alias in re.split("[,;|]", aliases) if alias.strip()]


def _is_pair(item: Any) -> bool:
    return isinstance(item, dict) and len(item) == 1 and not _COLUMNS.keys() & item.keys()


def _from_pairs(pairs: Iterable[tuple[str, Any]]) -> list[Entry]:
    """Entries from `Ana: [Annie]`, `Ana: {pronouns: she}` and `SPEAKER_00: Ana`."""
    entries = []
    labels = []
    for key, value in pairs:
        value = _with_alias_list(value)
        is_label = is_anonymous(key or "")
        if isinstance(value, dict) and "name" in value and is_label:
            (entry,) = checked([value])
            labels.append(entry | {"aliases": [*entry.get("aliases", ()), key]})
        elif isinstance(value, dict):
            entries.append({"id" if "name" in value else "name": key} | value)
        elif isinstance(value, str) and is_label and (names := _split(value)):
            labels.append({"name": names[0], "aliases": [key, *names[1:]]})
        else:
            entries.append(_with_alias_list({"name": key, "aliases": value}))
    return merged(checked(entries), labels)


def _field(key: str) -> str | None:
    return next((field for field, names in _COLUMNS.items() if re.fullmatch(names, key)), None)


def _from_table(text: str, header: Header) -> list[Entry]:
    fields = [_field(column_key(cell)) for cell in header.cells]
    entries = []
    for number, cells in read_rows(text, header.separator, after=header.line):
        if len(fields) < len(cells) and any(cells[len(fields) :]) and fields[-1] != "aliases":
            raise C2Error(
                f"Line {number} has more cells than the header. Put quotes round a list of aliases."
            )
        row = list(zip(fields + ["aliases"] * len(cells), cells, strict=False))
        entry = {field: cell for field, cell in reversed(row) if field and cell}
        if "name" not in entry:
            raise C2Error(f"Line {number} has no name. Fill it in, or delete the row.")
        aliases = ",".join(cell for field, cell in row if field == "aliases")
        entries.append(entry | {"aliases": _split(aliases)})
    return entries
