"""Names for the labels of one recording in an archive."""

from ...models.naming.speakers import identify_speakers
from ..casting import quote_name
from .recording import Guess, Recording


def guess_names(recording: Recording) -> list[Guess]:
    """The labels that can be named, and that the user's cast does not name already."""
    turns = [line.turn for line in recording.lines]
    return [
        Guess(
            speaker.label,
            speaker.member,
            speaker.score,
            next((quote_name(turns[found.turn], found) for found in speaker.grounds), ""),
        )
        for speaker in identify_speakers(turns, recording.cast)
        if speaker.member and speaker.member not in recording.cast
    ]
