"""From a path to bytes, and from bytes to clean text."""

import codecs
import re
import sys
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ..errors import C2Error, C2Warning

MEGABYTE = 2**20
# A day of speech is 2 MB of text, but 120 MB of a recogniser's word-by-word JSON.
MAX_BYTES = 256 * MEGABYTE
MAX_TEXT = 32 * MEGABYTE

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
_INVISIBLE = re.compile("[\ufeff\u200b\x00-\x08\x0e-\x1f]")
_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)
_LINE_END = re.compile("\r\r?\n|[\r\x0b\x0c]")
_ODD_SPACE = re.compile("[\u00a0\u202f]")
_ACCENTED = re.compile(r"\w[\u0300-\u036f]{1,4}")
_SAMPLE = 8192
_file_name = ContextVar("file_name", default="")


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put the file's name before every error and warning, and keep an error to one line."""
    name = "Standard input" if str(path) == "-" else str(path)
    token = _file_name.set(name)
    try:
        yield
    except C2Error as error:
        raise C2Error(" ".join(f"{name}: {error}".splitlines())) from None
    finally:
        _file_name.reset(token)


def warn(message: str) -> None:
    warnings.warn(f"{_file_name.get()}: {message}", C2Warning, stacklevel=2)


def read_bytes(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        elif Path(path).is_dir():
            raise C2Error("This is a folder. Name a file in it.")
        else:
            check_size(Path(path).stat().st_size, limit)
            with open(path, "rb") as file:
                # A pipe or a device has no size until it is read.
                data = file.read(limit + 1)
    except FileNotFoundError:
        raise C2Error("There is no such file. Check the path.") from None
    except OSError as error:
        raise C2Error(
            f"The file cannot be read ({error.strerror}). Check its path and permissions."
        ) from None
    check_size(len(data), limit)
    return data


def check_size(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise C2Error(f"{what} is over the limit of {limit // MEGABYTE} MB. Split it into parts.")


def decode(data: bytes) -> str:
    """The text of a file, with plain line ends and without invisible marks."""
    if data.startswith(b"%PDF-"):
        raise C2Error("This is a PDF, not text. Export it as .txt or .docx.")
    text = _characters(data)
    sample = _COLOUR_CODE.sub("", text[:_SAMPLE])
    # A stray control character, such as the end mark of DOS, does not make a file binary.
    if len(_CONTROL.findall(sample.rstrip("\x1a"))) * 50 > len(sample):
        raise C2Error(
            "The file is binary, not text. Export it as text, or transcribe a recording first."
        )
    text = _LINE_END.sub("\n", clean(text))
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if not text.strip():
        raise C2Error("The file is empty. Check the export.")
    return text


def clean(text: str) -> str:
    """One spelling for what looks the same: composed accents, plain spaces, no hidden marks."""
    text = _INVISIBLE.sub("", _COLOUR_CODE.sub("", text))
    if not text.isascii():
        # Composing takes quadratic time on a pile of accents, so it goes one letter at a time.
        text = _ACCENTED.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
    return _ODD_SPACE.sub(" ", text)


def _characters(data: bytes) -> str:
    if encoding := _wide_or_marked_encoding(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            raise C2Error(
                f"Byte {error.start} is not {error.encoding}, so the file is binary or damaged. "
                "Save it again as UTF-8 text."
            ) from None
    # Each byte that is not UTF-8 is read as cp1252, which also mends a file that mixes the two.
    text = data.decode("utf-8", errors="surrogateescape")
    return text.translate(_CP1252) if re.search("[\udc80-\udcff]", text) else text


def _wide_or_marked_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # English in UTF-16 has a zero in every other byte.
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if max(even, odd) > min(len(data), _SAMPLE) / 4 + 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


_CP1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
