"""The text inside a Word document, or inside WhatsApp's or Slack's zip."""

import io
import json
import zipfile
from typing import Any

from ..errors import C2Error
from .json_values import parse_json
from .services.slack import exported_messages
from .source import MAX_BYTES, check_size, decode

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {
    f"{_WORD}{tag}": sign
    for tag, sign in {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}.items()
}


def archive_text(data: bytes, encoding: str | None) -> str:
    try:
        return _unpack(data, encoding)
    except C2Error:
        raise
    # zipfile, zlib, lxml and python-docx share no error class.
    except Exception as error:
        raise C2Error(
            f"This is not a whole .docx or .zip file ({str(error)[:80]}). Export it again."
        ) from None


def _unpack(data: bytes, encoding: str | None) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        check_size(sum(member.file_size for member in members), MAX_BYTES, "Unpacked, the file")
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise zipfile.BadZipFile("its compression is not a Word document's")
        # The sizes may be false. This reads in small steps, and stops at the stated size.
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} is damaged")
        names = archive.namelist()
        if any(name.startswith("word/") for name in names):
            return decode(_word_text(data).encode(), "utf-8")
        if messages := exported_messages(names, lambda n: parse_json(decode(archive.read(n)))):
            return json.dumps(messages)
        chats = [name for name in names if name.endswith(".txt") and "__MACOSX" not in name]
        if "_chat.txt" in chats or len(chats) == 1:
            return decode(archive.read("_chat.txt" if len(chats) > 1 else chats[0]), encoding)
    raise C2Error(
        "This is neither a Word document nor a zip of one chat. "
        "Unpack it, or save a spreadsheet as CSV."
    )


def _word_text(data: bytes) -> str:
    # Imported here, because it would double the start-up time for every other format.
    import docx

    lines: list[str] = []
    _collect(docx.Document(io.BytesIO(data)).element.body, lines)
    return "\n".join(lines)


def _collect(element: Any, lines: list[str]) -> None:
    """Walk the XML, since python-docx's own text omits tracked insertions and content controls."""
    for child in element:
        if child.tag == f"{_WORD}p":
            lines.append(_words(child))
        elif child.tag == f"{_WORD}tr":
            cells = (map(_words, cell.iter(f"{_WORD}p")) for cell in child.findall(f"{_WORD}tc"))
            lines.append("\t".join(" ".join(" ".join(cell).split()) for cell in cells))
        else:
            _collect(child, lines)


def _words(paragraph: Any) -> str:
    parts = (part for run in paragraph.iter(f"{_WORD}r") for part in run)
    return "".join(
        (part.text or "") if part.tag == f"{_WORD}t" else _SIGNS.get(part.tag, "") for part in parts
    )
