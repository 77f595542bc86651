"""Turns as the JSON lines that `spacy-c2 read` prints."""

from typing import Any

from ...errors import C2Error
from ...turns import Cue, Turn
from ..json_values import as_text, objects


def turn_to_json(turn: Turn) -> dict[str, Any]:
    """The line that `spacy-c2 read` prints, which `read` reads back."""
    return {
        "speakers": list(turn.speakers),
        "text": turn.text,
        "time": turn.time,
        "cues": [{"start": cue.start, "time": cue.time} for cue in turn.cues],
    }


def are_saved_turns(records: list[dict[str, Any]]) -> bool:
    return all(
        isinstance(record.get("speakers"), list)
        and isinstance(record.get("text"), str)
        and ("cues" in record or record.keys() <= {"speakers", "text", "time"})
        and not isinstance(record.get("time"), str)
        for record in records
    )


def read_saved_turns(records: list[dict[str, Any]]) -> list[Turn]:
    """The turns as they are: none is joined to another, and no label is respelt."""
    turns = (_turn(record, number) for number, record in enumerate(records, start=1))
    return [turn for turn in turns if turn.text]


def _turn(record: dict[str, Any], number: int) -> Turn:
    text = as_text(record["text"])
    indent, text = len(text) - len(text.lstrip()), text.strip()
    cues: list[Cue] = []
    for cue in objects(record.get("cues"), f"the cues of turn {number}"):
        start = cue.get("start")
        if not isinstance(start, int) or start < (cues[-1].start if cues else 0):
            raise C2Error(f"The cues of turn {number} lack a rising start. Correct or delete them.")
        # Somebody may have shortened the text since it was saved.
        if start - indent < len(text):
            cues.append(Cue(max(start - indent, 0), _time(cue.get("time"), number)))
    speakers = tuple(filter(None, map(as_text, record["speakers"])))
    return Turn(speakers, text, _time(record.get("time"), number), tuple(cues))


def _time(value: Any, number: int) -> float | None:
    if value is None:
        return None
    if not isinstance(value, int | float) or not abs(value) < 1e20:
        raise C2Error(f"A time of turn {number} is not a number. Give seconds, or null.")
    return float(value)
