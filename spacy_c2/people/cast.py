"""The people a user says may appear, and the names they go by."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from ..errors import C2Error

MAX_CAST = 10_000
_FIELDS = ("name", "id", "aliases", "pronouns", "score")


@dataclass(frozen=True)
class Member:
    name: str
    id: str
    aliases: tuple[str, ...] = ()
    pronouns: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


def name_key(name: str) -> str:
    """What two spellings of one label share."""
    return " ".join(normalize("NFC", name).replace("’", "'").casefold().split())


def parse_cast(entries: Any) -> list[Member]:
    """Check a list of names or `{"name": ...}` entries, and give its members."""
    if entries is None:
        return []
    if isinstance(entries, str | bytes | Mapping) or not isinstance(entries, Iterable):
        raise C2Error(
            f"The cast is a {type(entries).__name__}. Give a list of names, "
            'or of {"name": ...} entries.'
        )
    members = list(dict.fromkeys(_parse_member(entry) for entry in entries))
    if len(members) > MAX_CAST:
        raise C2Error(
            f"The cast has {len(members):,} members and the limit is {MAX_CAST:,}. "
            "List only the people who may appear."
        )
    _check_distinct(members)
    return members


def _parse_member(entry: Any) -> Member:
    if isinstance(entry, str):
        entry = {"name": entry}
    if not isinstance(entry, Mapping):
        raise C2Error(f'Cast entry {entry!r} is not a name. Give a name or {{"name": ...}}.')
    if unknown := [key for key in entry if key not in _FIELDS]:
        raise C2Error(
            f"Cast entry {dict(entry)!r} has the unknown field {unknown[0]!r}. "
            f"The fields are {', '.join(_FIELDS)}."
        )
    name = entry.get("name")
    if not isinstance(name, str) or not name.strip():
        raise C2Error(f'Cast entry {dict(entry)!r} has no name. Give it a "name", as text.')
    identifier = entry.get("id")
    if isinstance(identifier, bool) or not isinstance(identifier, str | int | None):
        raise C2Error(f"The id of {name!r} in the cast is {identifier!r}. Write it as text.")
    return Member(
        name=name.strip(),
        id=name.strip() if identifier in (None, "") else str(identifier),
        aliases=_texts(entry, "aliases"),
        pronouns="/".join(_texts(entry, "pronouns")).lower(),
    )


def _texts(entry: Mapping[str, Any], field: str) -> tuple[str, ...]:
    value = entry.get(field)
    values = [] if value is None else value if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, bool) or not isinstance(item, str | int) for item in values):
        raise C2Error(
            f"The {field} of {entry['name']!r} in the cast are {value!r}. "
            "Give text, or a list of texts."
        )
    return tuple(text for item in values if (text := str(item).strip()))


def _check_distinct(members: list[Member]) -> None:
    by_id: dict[str, Member] = {}
    by_name: dict[str, Member] = {}
    for member in members:
        if by_id.setdefault(member.id, member) is not member:
            raise C2Error(
                f"The cast lists {member.id!r} twice. Merge the entries, or give each its own id."
            )
        for name in member.names:
            other = by_name.setdefault(name_key(name), member)
            are_namesakes = name == member.name and name_key(other.name) == name_key(name)
            if other is not member and not (are_namesakes and _have_ids(member, other)):
                raise C2Error(
                    f"In the cast, {other.id!r} and {member.id!r} are both called {name!r}. "
                    "Keep that name for one of them."
                )


def _have_ids(*members: Member) -> bool:
    return all(name_key(member.id) != name_key(member.name) for member in members)
