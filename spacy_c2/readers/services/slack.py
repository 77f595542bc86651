"""Slack's exports: the zip of a workspace, or the JSON of one day."""

import re
from collections.abc import Callable
from typing import Any

from ...turns import Turn
from ..json_values import as_text, dig, objects
from ..source import unescape
from ..tables.records import read_records

_DAY = re.compile(r"(?!__MACOSX)(.+)/\d{4}-\d\d-\d\d\.json")
_REFERENCE = re.compile(r"<([@#!]|(?=\w+:))([^<>|]*)(?:\|([^<>]*))?>")
_SPOKEN = (None, "bot_message", "me_message", "thread_broadcast", "file_share", "file_comment")


def fits(value: Any) -> bool:
    first = dig(_messages(value), 0)
    has_sender = any(dig(first, key) for key in ("user", "bot_id", "subtype"))
    return has_sender and dig(first, "type") is not None and dig(first, "ts") is not None


def exported_messages(names: list[str], load: Callable[[str], Any]) -> list[dict[str, Any]]:
    """The messages of a zip's channels, then an empty one with the profile of each user."""
    lists = (load(name) for name in names if name.rpartition("/")[2] == "users.json")
    users = [user for value in lists for user in objects(value, "users.json")]
    profiles = [{"user": user.get("id"), "user_profile": user} for user in users]
    messages = [
        message | {"channel": day[1]}
        for day in filter(None, map(_DAY.fullmatch, sorted(names)))
        for message in objects(load(day[0]), day[0])
    ]
    return messages and messages + profiles


def read(value: Any) -> list[Turn]:
    messages = objects(_messages(value), "the messages")
    profiles = [message for message in messages if message.get("user_profile")]
    names = {as_text(one.get("user")): _name(one["user_profile"]) for one in profiles}

    def plain(reference: re.Match[str]) -> str:
        sign, target, shown = reference.groups()
        return names.get(target) or shown or target if sign == "@" else shown or target

    records = [
        {
            "speaker": names.get(as_text(m.get("user"))) or m.get("username") or m.get("user"),
            "text": unescape(_REFERENCE.sub(plain, as_text(m.get("text")))),
            "ts": m.get("ts"),
            "conversation": as_text(m.get("channel")),
        }
        for m in messages
        if m.get("subtype") in _SPOKEN
    ]
    # Slack's API gives the newest message first.
    return read_records(sorted(records, key=lambda one: (one["conversation"], as_text(one["ts"]))))


def _messages(value: Any) -> Any:
    return value.get("messages", [value]) if isinstance(value, dict) else value


def _name(user: Any) -> str:
    return as_text(dig(user, "real_name") or dig(user, "profile", "real_name") or dig(user, "name"))
