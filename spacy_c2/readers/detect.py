"""Telling a text's format from its content. The suffix only settles doubts."""

import re
from collections import Counter
from typing import Any

from ..errors import C2Error
from .captions.cues import has_cues
from .documents.childes import is_childes
from .documents.court import has_line_numbers
from .documents.furniture import plain_lines
from .documents.otter import count_headings
from .documents.text import labels_in
from .documents.whatsapp import is_whatsapp
from .json_values import dig
from .labels.shapes import Shape
from .scripts.play import count_speeches, has_acts, is_for_the_stage
from .scripts.screenplay import SCREENPLAY_SIGNS, screenplay_pieces
from .services import assemblyai, aws, deepgram, google, slack, whisper
from .tables.table import is_table

_JSON = re.compile(r'(?:\s|//.*)*+(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
# Enough to get past a play's preface.
_SAMPLE = 300_000
_UNFINISHED = ("error", "FAILED", "queued", "processing", "IN_PROGRESS")
# The first that fits wins.
_IN_ORDER = (aws, deepgram, google, slack, whisper, assemblyai)
SERVICES = {service.__name__.rpartition(".")[2]: service for service in _IN_ORDER}


def detect_json_format(value: Any) -> str:
    if (status := dig(value, "status")) in _UNFINISHED:
        raise C2Error(f"The transcription's status is {status!r}. Save a finished job's result.")
    return next((name for name, service in SERVICES.items() if service.fits(value)), "jsonl")


def detect_format(text: str, suffix: str) -> str:
    if _JSON.match(text) or (suffix in (".json", ".jsonl") and text.lstrip()[0] in "[{"):
        return "json"
    text = text[:_SAMPLE]
    if has_cues(text):
        return "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    if is_childes(text):
        return "childes"
    if is_table(text):
        return "csv"
    if is_whatsapp(text):
        return "whatsapp"
    lines = plain_lines(text)
    marks = labels_in(lines)
    shapes = Counter(mark.shape for mark in marks)
    # A play has these shapes too, so they count only where they cover most of its speeches.
    in_record = shapes[Shape.RECORD] + shapes[Shape.ABOVE]
    labelled = shapes.total() - in_record
    if suffix in (".csv", ".tsv") and labelled * 2 < sum(map(bool, lines)):
        return "csv"
    if has_line_numbers(text):
        return "court"
    headings = count_headings(lines)
    in_play = count_speeches(text)
    if suffix == ".fountain" or (SCREENPLAY_SIGNS.search(text) and not is_for_the_stage(text)):
        in_screenplay = sum(bool(piece.speakers) for piece in screenplay_pieces(text))
        uses = Counter(mark.label for mark in marks if mark.shape is Shape.COLON)
        # A title page has labels too, but none of them twice.
        recurring = sum(n for label, n in uses.items() if n > 1 and f"{label}:" not in lines)
        if in_screenplay * 2 > max(in_play, headings * 2, recurring * 2):
            return "screenplay"
    if in_record > headings and shapes.total() * 3 >= in_play * 2 and not has_acts(text):
        return "text"
    # `Name: words` fits a play too, so a play needs acts or a wide lead.
    if in_play > 2 * max(labelled, headings) or (in_play * 2 > labelled and has_acts(text)):
        return "play"
    return "otter" if headings >= max(labelled, 1) else "text"
