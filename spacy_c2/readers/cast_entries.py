"""Checking cast entries, and merging those that are about one person."""

from typing import Any

from ..errors import C2Error
from ..people.cast import MAX_CAST, Member, name_key, parse_cast

Entry = dict[str, Any]


def merged(cast: list[Entry], extra: list[Entry]) -> list[Entry]:
    """An extra entry whose id or name is already known adds to that member."""
    if len(extra) > MAX_CAST:
        raise C2Error(f"The cast has over {MAX_CAST:,} labels. List only those that appear.")
    result = list(cast)
    places = {key: place for place, entry in enumerate(cast) for key in _keys(entry)}
    for entry in extra:
        place = places.get(name_key(entry.get("id") or entry["name"]))
        if place is None:
            place = places.get(name_key(entry["name"]))
        if place is None or _ids_differ(result[place], entry):
            place = len(result)
            result.append(entry)
        else:
            known = result[place]
            names = [*known.get("aliases", ()), entry["name"], *entry.get("aliases", ())]
            aliases = [name for name in dict.fromkeys(names) if name != known["name"]]
            result[place] = known | entry | {"name": known["name"], "aliases": aliases}
        places.update(dict.fromkeys(_keys(entry), place))
    return result


def _keys(entry: Entry) -> list[str]:
    names = (entry["name"], entry.get("id") or entry["name"], *entry.get("aliases", ()))
    return [name_key(name) for name in names]


def _ids_differ(one: Entry, other: Entry) -> bool:
    return "id" in one and "id" in other and one["id"] != other["id"]


def checked(entries: Any) -> list[Entry]:
    return [cast_entry(member) for member in parse_cast(entries)]


def cast_entry(member: Member) -> Entry:
    fields = {
        "name": member.name,
        "id": member.id if member.id != member.name else None,
        "aliases": list(member.aliases),
        "pronouns": member.pronouns,
    }
    return {field: value for field, value in fields.items() if value}
