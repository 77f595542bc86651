"""From a path to bytes, and from bytes to clean text."""

import html
import re
import sys
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import C2Error, C2Warning

MEGABYTE = 2**20
# A day of speech is 2 MB of text, but 120 MB of a recogniser's word-by-word JSON.
MAX_BYTES = 256 * MEGABYTE
MAX_TEXT = 32 * MEGABYTE

# Left free, the detector takes names in cp1252 for those of its neighbours.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "utf_16_le", "utf_16_be"]
# All but the one that CHILDES puts round each time.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x14\x16-\x1f]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
_INVISIBLE = re.compile("[\ufeff\u200b\x00-\x08\x0e-\x1f]")
_FENCED = re.compile(r"\A\s*```\w*(\n.*\n)```\s*\Z", re.DOTALL)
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
            with open(path, "rb") as file:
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


def check_encoding(name: str | None) -> None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise C2Error(f"There is no encoding {name!r}. Use a name such as cp1250.") from None


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, with plain line ends and without invisible marks."""
    if data.startswith(b"%PDF-"):
        raise C2Error("This is a PDF, not text. Export it as .txt or .docx.")
    readings = [] if encoding else list(from_bytes(data, threshold=10, cp_isolation=_ENCODINGS))
    # best() can put cp1252 above valid UTF-8. A wrong reading always thins out the spaces.
    spaces = {r.encoding: sum(map(str(r).count, " \n")) / (len(str(r)) + 1) for r in readings}
    try:
        found = encoding or max(sorted(spaces, key=_ENCODINGS.index), key=spaces.__getitem__)
        text = data.decode(found)
    except ValueError:
        raise C2Error(
            "The file is binary, or the encoding is wrong. "
            "Save it as UTF-8 text, or name its encoding with --encoding."
        ) from None
    sample = _COLOUR_CODE.sub("", text[:_SAMPLE])
    # A stray control character, such as the end mark of DOS, does not make a file binary.
    if len(_CONTROL.findall(sample.rstrip("\x1a"))) * 50 > len(sample):
        raise C2Error(
            "The file is binary, not text. Export it as text, or transcribe a recording first."
        )
    if not encoding and found == "cp1252" and (odd := re.search(r"[^\0-~]\w{0,20}", text)):
        warn(
            f"The file is not Unicode, so it is read as cp1252, which gives {odd[0]!r}. If that is "
            "wrong, save it as UTF-8, or name a transcript's encoding with --encoding."
        )
    text = _FENCED.sub(r"\1", _LINE_END.sub("\n", clean(text)))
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


def unescape(text: str) -> str:
    # Whole entities only: html.unescape alone turns "cut&copy" into "cut©".
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)
