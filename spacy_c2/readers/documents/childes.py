"""CHAT, the format of CHILDES and TalkBank."""

import re

from ...turns import Turn
from ..pieces import Piece, join
from ..wording import one_line

_MAIN_TIER = re.compile(r"^\*([\w+-]{1,20}):\s(.*(?:\n[\t ].*)*)", re.MULTILINE)
_BULLET = re.compile(r"(?<!\d)(\d{1,12})_\d+")
# Comments, pauses, events, words that were not said, and the marks on words that were.
_CODE = re.compile(
    r"\[[^\[\]]*\]|\([\d:.]+\)|&[=*+]\S+|&[-~]?|(?<!\S)0\w*|@[\w:$]+|(?<!\S)\+[^\w\s.?!]*"
    r"|(?<=\w):|[<>()‡„⌈⌉⌊⌋↑↓]"
)


def is_childes(text: str) -> bool:
    return bool(re.search(r"^@(?:Begin|Participants:)|^\*[A-Z]{3}:\t", text[:5000], re.MULTILINE))


def read_childes(text: str) -> list[Turn]:
    pieces = []
    for speaker, tier in _MAIN_TIER.findall(text):
        bullet = _BULLET.search(tier)
        words = one_line(re.sub("[_+]", " ", _CODE.sub("", _BULLET.sub("", tier))))
        if re.search(r"\w", words):
            pieces.append(Piece((speaker,), words, int(bullet[1]) / 1000 if bullet else None))
    return join(pieces)
