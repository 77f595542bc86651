"""The formats by name, and the reading of a file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import C2Error
from ..turns import MAX_TOKENS, Turn, check_length
from .archives import archive_text
from .captions.subtitles import read_subtitles
from .detect import SERVICES, detect_format, detect_json_format
from .documents.childes import read_childes
from .documents.court import read_court
from .documents.otter import read_otter
from .documents.text import read_prose, read_text
from .documents.whatsapp import read_whatsapp
from .doubts import doubts
from .json_values import parse_json
from .scripts.play import read_play
from .scripts.screenplay import read_screenplay
from .source import MAX_TEXT, check_encoding, check_size, decode, naming, read_bytes, warn
from .tables.json_records import read_json_records
from .tables.table import read_table

# These can keep a script's action.
_SCRIPT_READERS: dict[str, Callable[[str, bool], list[Turn]]] = {
    "text": read_text,
    "fountain": read_screenplay,
    "screenplay": read_screenplay,
    "play": read_play,
}
_TEXT_READERS: dict[str, Callable[[str], list[Turn]]] = {
    "prose": read_prose,
    "court": read_court,
    "childes": read_childes,
    "otter": read_otter,
    "vtt": read_subtitles,
    "srt": read_subtitles,
    "whatsapp": read_whatsapp,
    "csv": read_table,
    "tsv": read_table,
}
_JSON_READERS: dict[str, Callable[[Any], list[Turn]]] = {
    **{name: service.read for name, service in SERVICES.items()},
    "whisperx": SERVICES["whisper"].read,
    "jsonl": read_json_records,
    "convokit": read_json_records,
}
FORMATS = ("docx", "json", *_SCRIPT_READERS, *_TEXT_READERS, *_JSON_READERS)
_ZIP = b"PK\x03\x04"
_MARKUP = re.compile(r"\s*(?:(\{\\rtf)|<(?:!doctype|\?xml|html|body|cite)[ >])", re.IGNORECASE)


class Reading(NamedTuple):
    """A file's format and turns, and the lines that they were read from. JSON has no lines."""

    format: str
    turns: list[Turn]
    lines: list[str]


def read(
    path: str | Path,
    *,
    input_format: str | None = None,
    encoding: str | None = None,
    keep_action: bool = False,
) -> list[Turn]:
    """The turns of a transcript. A doubtful reading gets a `C2Warning`.

    path: The file, or "-" for standard input.
    input_format: One of `FORMATS`. By default, it is told from the content.
    encoding: The name of the text's encoding, where that is neither Unicode nor cp1252.
    keep_action: Keep a script's action and directions, as turns with no speaker.
    """
    return read_file(path, input_format, encoding, keep_action).turns


def read_file(
    path: str | Path, input_format: str | None, encoding: str | None, keep_action: bool
) -> Reading:
    """As `read`, with how the file was understood."""
    with naming(path):
        if input_format is not None and input_format not in FORMATS:
            raise C2Error(f"There is no format {input_format!r}. Use one of {', '.join(FORMATS)}.")
        check_encoding(encoding)
        data = read_bytes(path)
        unpack = archive_text if data.startswith(_ZIP) or input_format == "docx" else decode
        text = unpack(data, encoding)
        if markup := _MARKUP.match(text):
            kind = "RTF" if markup[1] else "HTML or XML"
            raise C2Error(f"This is {kind}, not plain text. Save it as .txt or .docx.")
        # A Word document is only a wrapper, round text in any layout.
        if input_format is None or input_format == "docx":
            input_format = detect_format(text, Path(path).suffix.lower())
        reading = _read_as(text, input_format, keep_action)
        if not reading.turns:
            raise C2Error(
                f"Read as {input_format}, the file has no speech. "
                "Check the export, or name its format with --input-format."
            )
        if doubt := next(doubts(*reading), None):
            warn(doubt)
    return reading


def _read_as(text: str, name: str, keep_action: bool) -> Reading:
    if name == "json" or name in _JSON_READERS:
        value = parse_json(text)
        name = detect_json_format(value) if name == "json" else name
        return Reading(name, _JSON_READERS[name](value), [])
    check_size(len(text), MAX_TEXT, "The text")
    # Lines this long are speech in any layout, and take long to read.
    check_length(Turn((), line) for line in text.split("\n") if len(line) > MAX_TOKENS // 100)
    # A table's other columns are not speech that was lost.
    lines = [] if name in ("csv", "tsv") else text.split("\n")
    if name in _SCRIPT_READERS:
        return Reading(name, _SCRIPT_READERS[name](text, keep_action), lines)
    return Reading(name, _TEXT_READERS[name](text), lines)
