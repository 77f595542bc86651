"""Turns as JSON."""

from typing import Any

from ..turns import Turn


def turn_to_json(turn: Turn) -> dict[str, Any]:
    """The line that `spacy-c2 read` prints, which `read` reads back."""
    return {
        "speakers": list(turn.speakers),
        "text": turn.text,
        "time": turn.time,
        "cues": [{"start": cue.start, "time": cue.time} for cue in turn.cues],
    }
