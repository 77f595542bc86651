"""Cast files, and the cast that belongs to one transcript."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from ..cast import Member, name_key, parse_cast
from ..errors import C2Error
from ..turns import is_anonymous
from .delimited import Header, column_key, find_header, read_rows
from .json_values import parse_json
from .source import MEGABYTE, decode, naming, read_bytes

Entry = dict[str, Any]

MAX_CAST_BYTES = 8 * MEGABYTE
_MAX_DEPTH = 20
_SIDECARS = (".cast.yml", ".cast.yaml", ".cast.json")
_WRAPPERS = ("cast", "characters", "people", "speakers", "members")
_COLUMNS = {
    "name": "name|fullname|character|person",
    "id": "id",
    "aliases": r"(?:alias|aliases|nicknames?|aka|labels?|speaker|speakerlabel)\d*",
    "pronouns": "pronouns?",
}
_LOOKS_LIKE_YAML = re.compile(r"^(?:- |[^,;\t\n:#]+:(?: |$))", re.MULTILINE)


def read_cast(path: str | Path) -> list[Entry]:
    """The members in a JSON, YAML or CSV file, or in a file of one name a line."""
    with naming(path):
        text = decode(read_bytes(path, MAX_CAST_BYTES))
        entries = _parse(text, Path(path).suffix.lower())
        if not entries:
            raise C2Error("The cast has no names. List one name a line.")
        return _checked(entries)


def is_cast_file(path: str | Path) -> bool:
    """Whether a file is the cast of the transcript beside it."""
    return Path(path).name.lower().endswith(_SIDECARS)


def cast_for(transcript_path: str | Path, shared: list[Entry]) -> list[Entry]:
    """The shared cast, extended by `NAME.cast.yml` beside the transcript."""
    if str(transcript_path) == "-":
        return list(shared)
    path = Path(transcript_path)
    places = (path.parent / (name + end) for name in (path.name, path.stem) for end in _SIDECARS)
    found = list(dict.fromkeys(place for place in places if place.is_file()))
    if not found:
        return list(shared)
    if len(found) > 1:
        raise C2Error(f"{path}: {found[0].name} and {found[1].name} are both its cast. Keep one.")
    own = read_cast(found[0])
    with naming(found[0]):
        return _checked(_merged(_checked(shared), own))


def check_shared_cast(shared: list[Entry], n_files: int) -> None:
    """Refuse one cast that says who SPEAKER_00 is in several recordings."""
    if n_files < 2:
        return
    for member in parse_cast(shared):
        for label in filter(is_anonymous, member.names):
            if person := next((n for n in (member.id, *member.names) if n != label), None):
                raise C2Error(
                    f"The cast says that {label} is {person}, but {label} is somebody else in each "
                    f"of the {n_files} files. Move that label to NAME.cast.yml beside each one."
                )


def _parse(text: str, suffix: str) -> Any:
    if suffix == ".json" or (suffix not in (".yml", ".yaml") and text.lstrip()[0] in "[{"):
        return _from_value(parse_json(text))
    if suffix not in (".yml", ".yaml") and (header := find_header(text, _is_header)):
        return _from_table(text, header)
    if suffix not in (".csv", ".tsv") and _LOOKS_LIKE_YAML.search(text):
        return _from_value(_parse_yaml(text))
    if text.lstrip()[0] in "[{":
        return _from_value(_parse_yaml(text))
    separator = next((sign for sign in "\t;|" if sign in text), ",")
    rows = ([cell for cell in cells if cell] for _, cells in read_rows(text, separator))
    return [_person(row[0], ",".join(row[1:])) for row in rows if not row[0].startswith("#")]


def _parse_yaml(text: str) -> Any:
    try:
        _check_yaml_is_small(yaml.parse(text, Loader=yaml.BaseLoader))
        # This loader leaves every value as text, so that No and 007 stay names.
        return yaml.load(text, Loader=_TextLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "it has a forbidden character"
        raise C2Error(f"The YAML is broken{place}: {problem}. Correct it.") from None


class _TextLoader(yaml.BaseLoader):
    def construct_scalar(self, node: Any) -> Any:
        is_null = node.style is None and node.value in ("", "~", "null")
        return None if is_null else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise C2Error(
                f"A key comes twice in the block at line {node.start_mark.line + 1}. Keep one."
            )
        return mapping


def _check_yaml_is_small(events: Iterable[Any]) -> None:
    """A few lines of references or of nesting can stand for more than memory holds."""
    depth = 0
    for event in events:
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            raise C2Error(
                f"Line {event.start_mark.line + 1} has a YAML reference or deep nesting. "
                "Write the cast as a plain list."
            )


def _from_value(value: Any) -> Any:
    if isinstance(value, dict):
        wrapped = [value[key] for key in _WRAPPERS if isinstance(value.get(key), list | dict)]
        value = wrapped[0] if wrapped else value
    if isinstance(value, dict):
        return [value] if "name" in value else _from_pairs(value.items())
    if not isinstance(value, list):
        return value
    pairs = [next(iter(item.items())) for item in value if _is_pair(item)]
    return [item for item in value if not _is_pair(item)] + _from_pairs(pairs)


def _is_pair(item: Any) -> bool:
    return isinstance(item, dict) and len(item) == 1 and not _COLUMNS.keys() & item.keys()


def _from_pairs(pairs: Iterable[tuple[str, Any]]) -> list[Entry]:
    """Entries from `Ana: [Annie]`, `Ana: {pronouns: she}` and `SPEAKER_00: Ana`."""
    entries = []
    labelled = []
    for key, value in pairs:
        if isinstance(value, dict) and "name" in value and is_anonymous(key or ""):
            labelled += _merged(_checked([value]), [_person(value["name"], key)])
        elif isinstance(value, dict):
            entries.append({"id" if "name" in value else "name": key} | value)
        elif isinstance(value, str) and is_anonymous(key or ""):
            labelled.append(_person(key, value))
        else:
            entries.append(_person(key, value))
    return _merged(_checked(entries), _checked_each(labelled))


def _person(name: str, aliases: Any) -> Entry:
    if isinstance(aliases, str):
        aliases = [alias.strip() for alias in re.split("[,;|]", aliases) if alias.strip()]
        # People write the label first as often as the name.
        if aliases and is_anonymous(name or "") and not is_anonymous(aliases[0]):
            name, aliases = aliases[0], [name, *aliases[1:]]
    return {"name": name, "aliases": aliases}


def _is_header(keys: list[str]) -> bool:
    return "name" in map(_field, keys)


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
        entries.append(entry | _person(entry["name"], aliases))
    return entries


def _merged(cast: list[Entry], extra: list[Entry]) -> list[Entry]:
    """An extra entry whose id or name is already known adds to that member."""
    merged = list(cast)
    places = {key: place for place, entry in enumerate(cast) for key in _keys(entry)}
    for entry in extra:
        place = places.get(name_key(entry.get("id", entry["name"])))
        if place is None:
            place = places.get(name_key(entry["name"]))
        if place is None or _ids_differ(merged[place], entry):
            place = len(merged)
            merged.append(entry)
        else:
            known = merged[place]
            names = [*known.get("aliases", ()), entry["name"], *entry.get("aliases", ())]
            aliases = [name for name in dict.fromkeys(names) if name != known["name"]]
            merged[place] = known | entry | {"name": known["name"], "aliases": aliases}
        places.update(dict.fromkeys(_keys(entry), place))
    return merged


def _keys(entry: Entry) -> list[str]:
    names = (entry["name"], entry.get("id", entry["name"]), *entry.get("aliases", ()))
    return [name_key(name) for name in names]


def _ids_differ(one: Entry, other: Entry) -> bool:
    return "id" in one and "id" in other and one["id"] != other["id"]


def _checked(entries: Any) -> list[Entry]:
    return [_entry(member) for member in parse_cast(entries)]


def _checked_each(entries: list[Entry]) -> list[Entry]:
    return [checked for entry in entries for checked in _checked([entry])]


def _entry(member: Member) -> Entry:
    fields = {
        "name": member.name,
        "id": member.id if member.id != member.name else None,
        "aliases": list(member.aliases),
        "pronouns": member.pronouns,
    }
    return {field: value for field, value in fields.items() if value}
