"""JSON records with the usual field names, such as ConvoKit's."""

from typing import Any

from ...turns import Turn
from ..json_values import dig, objects
from .records import read_records, roles_of
from .saved import are_saved_turns, read_saved_turns

_WRAPPERS = (
    "turns utterances messages transcript dialogue conversation sentences chunks lines entries "
    "data segments phrases speakers words".split()
)


def read_json_records(value: Any) -> list[Turn]:
    if isinstance(value, dict):
        value = _wrapped(value) or [value]
    records = objects(value, "the transcript")
    if records and "text" not in roles_of(records[0]) and all(map(_wrapped, records)):
        # Each line is a whole conversation.
        records = [
            record | {"conversation_id": number}
            for number, wrapper in enumerate(records)
            for record in objects(_wrapped(wrapper), "a conversation")
        ]
    if are_saved_turns(records):
        return read_saved_turns(records)
    return read_records(_replies_last(records))


def _replies_last(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """ConvoKit's utterances come in any order, so each is put after the one that it answers."""
    places = {str(record["id"]): place for place, record in enumerate(records) if "id" in record}
    order: dict[int, None] = {}
    for last in range(len(records)):
        chain: dict[int, None] = {}
        place: int | None = last
        while place is not None and place not in order and place not in chain:
            chain[place] = None
            parent = records[place].get("reply-to", records[place].get("reply_to"))
            place = None if parent is None else places.get(str(parent))
        order.update(dict.fromkeys(reversed(chain)))
    return [records[place] for place in order]


def _wrapped(value: dict[str, Any]) -> list[Any]:
    """The list of records inside an object. One that names speakers wins."""
    inner = (value.get(key) for key in ("result", "data", "response", "transcript"))
    lists = [
        items
        for wrapper in (value, *(one for one in inner if isinstance(one, dict)))
        for items in map({k.lower(): v for k, v in wrapper.items()}.get, _WRAPPERS)
        if isinstance(items, list) and isinstance(dig(items, 0), dict)
    ]
    wanted = ("text", "speaker")
    return max(lists, key=lambda items: [r in roles_of(items[0]) for r in wanted], default=[])
