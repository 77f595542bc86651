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
        keys = (name_key(entry.get("id") or entry["name"]), name_key(entry["name"]))
        place = next((places[key] for key in keys if key in places), None)
        if place is None or len({result[place].get("id"), entry.get("id")} - {None}) > 1:
            place = len(result)
            result.append(entry)
        else:
            known = result[place]
            _, *aliases = dict.fromkeys([*names_of(known), *names_of(entry)])
            result[place] = known | entry | {"name": known["name"], "aliases": aliases}
        places.update(dict.fromkeys(_keys(entry), place))
    return result


def names_of(entry: Entry) -> list[str]:
    return [entry["name"], *entry.get("aliases", ())]


def _keys(entry: Entry) -> list[str]:
    return [name_key(name) for name in (*names_of(entry), entry.get("id") or entry["name"])]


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
