"""The formats by name, and the reading of a file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import C2Error
from ..turns import Turn
from .archives import archive_text, is_archive
from .assemblyai import read_assemblyai
from .aws import read_aws
from .deepgram import read_deepgram
from .detect import detect_format
from .json_records import read_json, read_json_records
from .json_values import parse_json
from .otter import read_otter
from .play import read_play
from .screenplay import read_screenplay
from .source import MAX_TEXT, check_size, decode, naming, read_bytes, warn
from .subtitles import read_subtitles
from .table import read_table
from .text import read_text
from .whatsapp import read_whatsapp
from .whisper import read_whisper

_TEXT_READERS: dict[str, Callable[[str], list[Turn]]] = {
    "text": read_text,
    "otter": read_otter,
    "vtt": read_subtitles,
    "srt": read_subtitles,
    "whatsapp": read_whatsapp,
    "csv": read_table,
    "tsv": read_table,
    "fountain": read_screenplay,
    "screenplay": read_screenplay,
    "play": read_play,
}
_JSON_READERS: dict[str, Callable[[Any], list[Turn]]] = {
    "json": read_json,
    "jsonl": read_json_records,
    "convokit": read_json_records,
    "whisper": read_whisper,
    "whisperx": read_whisper,
    "aws": read_aws,
    "deepgram": read_deepgram,
    "assemblyai": read_assemblyai,
}
FORMATS = ("docx", *_TEXT_READERS, *_JSON_READERS)
_MARKUP = re.compile(r"\s*(?:(\{\\rtf)|<(?:!doctype|\?xml|html|body|cite)[ >])", re.IGNORECASE)


def read(
    path: str | Path, *, input_format: str | None = None, encoding: str | None = None
) -> list[Turn]:
    """The turns of a transcript. "-" is standard input.

    The format is told from the content, unless `input_format` names one of `FORMATS`.
    """
    with naming(path):
        if input_format is not None and input_format not in FORMATS:
            raise C2Error(f"There is no format {input_format!r}. Use one of {', '.join(FORMATS)}.")
        data = read_bytes(path)
        unpack = archive_text if is_archive(data) or input_format == "docx" else decode
        text = unpack(data, encoding)
        _check_is_not_markup(text)
        # A Word document is only a wrapper, round text in any layout.
        if input_format in (None, "docx"):
            input_format = detect_format(text, Path(path).suffix.lower())
        turns = _read_as(text, str(input_format))
        if not turns:
            raise C2Error(
                f"Read as {input_format}, the file has no speech. "
                "Check the export, or name its format with --input-format."
            )
        if not any(turn.speakers for turn in turns):
            warn(
                'The file names no speakers, so "I" and "you" get no name. '
                "Export it with speaker labels to have them."
            )
    return turns


def _check_is_not_markup(text: str) -> None:
    if markup := _MARKUP.match(text):
        kind = "RTF" if markup[1] else "HTML or XML"
        raise C2Error(f"This is {kind}, not plain text. Save it as .txt or .docx.")


def _read_as(text: str, name: str) -> list[Turn]:
    if name in _JSON_READERS:
        return _JSON_READERS[name](parse_json(text))
    check_size(len(text), MAX_TEXT, "The text")
    return _TEXT_READERS[name](text)
