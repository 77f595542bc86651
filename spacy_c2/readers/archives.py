"""The text inside a Word document, or inside WhatsApp's or Slack's zip."""

import io
import json
import zipfile
from typing import Any

from ..errors import C2Error
from .json_values import parse_json
from .services.slack import exported_messages
from .source import MAX_BYTES, check_size, decode
from .wording import one_line

_BLOCKS = "(.//w:p | .//w:tr)[not(ancestor::w:p or ancestor::w:tr)]"
_CHARACTERS = ".//w:t | .//w:r/w:tab | .//w:br | .//w:cr | .//w:noBreakHyphen"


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

    # python-docx's own text omits tracked insertions and content controls.
    return "\n".join(map(_line, docx.Document(io.BytesIO(data)).element.body.xpath(_BLOCKS)))


def _line(block: Any) -> str:
    """A paragraph, or a table's row with tabs between its cells."""
    if block.tag.endswith("}tr"):
        cells = (" ".join(map(_line, cell.xpath(".//w:p"))) for cell in block.tc_lst)
        return "\t".join(map(one_line, cells))
    return "".join("\n" if p.tag.endswith("}br") else str(p) for p in block.xpath(_CHARACTERS))
