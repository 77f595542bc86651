"""Keeps a user's text from being taken for markup or for a terminal's commands."""

import re

_CONTROLS = r"\x00-\x08\x0b\x0e-\x1f\x7f-\x9f"
_CONTROL = re.compile(f"[{_CONTROLS}]")
# A direction mark would reorder whatever stands beside the text.
_CONTROL_OR_DIRECTION = re.compile(rf"[{_CONTROLS}\u200e\u200f\u202a-\u202e\u2066-\u2069]")

_OPENS_HTML = re.compile(r"<(?!\s|==\s)|&(?=#?\w+;)")
_INLINE_SIGN = re.compile(r"[\\`*~]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(:]")
_BLOCK_SIGN = re.compile(
    r"(?<![^\r\n])([ \t]*)(?:(\d+)(?=[.)](?!\S))|(?=[#>|:]|[-+](?!\S)|-[-|:]|=+(?!\S)))"
)
_CODE_INDENT = re.compile(r"(?<![^\r\n])(?: {4}| {0,3}\t)(?=[ \t]*\S)")


def printable(text: str) -> str:
    """The text on one line, with nothing in it that drives a terminal."""
    return _CONTROL_OR_DIRECTION.sub("\ufffd", re.sub(r"\s+", " ", text))


def without_controls(text: str) -> str:
    """The text with its lines and tabs, and no other control character."""
    return _CONTROL.sub("\ufffd", text)


def as_markdown(text: str) -> str:
    """Markdown that shows exactly this text. Ordinary words and SPEAKER_00 need no change."""
    text = _OPENS_HTML.sub(lambda sign: "&lt;" if sign[0] == "<" else "&amp;", text)
    text = _BLOCK_SIGN.sub(r"\1\2\\", _INLINE_SIGN.sub(r"\\\g<0>", text))
    return _CODE_INDENT.sub(lambda indent: f"&#{ord(indent[0][0])};{indent[0][1:]}", text)
