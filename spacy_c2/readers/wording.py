"""Signs that words are talk, and not a name, a title or a direction."""

import re

_SPEECH = re.compile(r"[?!]|\bI\b(?!\.)|\b(?i:you|your|me|my|we|our|thou|thee|thy|hi|hello)\b")
_TALK = re.compile(
    r"\b(?:I(?!\.)|s?he|him|her|his|they|them|your?|we|me|my|it|is|are|was|were"
    r"|said|says|asked|wrote|told)\b|^(?:He|She|They|You|We|It)\b"
    r"|^(?i:okay|ok|so|well|right|all right|yes|yeah|no|thanks|thank|sorry|hi|hey|hello|welcome"
    r"|good (?:morning|afternoon|evening)|let['’]s|and|but|um|uh)\b"
)


def one_line(text: str) -> str:
    return " ".join(text.split())


def in_capitals(name: str) -> bool:
    return re.sub(r"\b(?:Ma?c|De|Di|La|Le)(?=[A-Z])| and ", "", name).isupper()


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)]*_ ").endswith((".", "?", "!", "…"))


def sounds_spoken(text: str) -> bool:
    """Whether words address somebody, as titles and stage directions do not."""
    return _SPEECH.search(text) is not None


def reads_as_talk(text: str) -> bool:
    """Whether words have a pronoun, a verb or a greeting, as names and most titles do not."""
    return _TALK.search(text) is not None
