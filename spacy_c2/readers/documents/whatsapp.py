"""WhatsApp's exported chats, from Android and iOS, with the dates of any locale."""

import re

from ...turns import Turn
from ..labels.names import label_of
from ..pieces import Piece, join
from ..times import DATE_TIME, since_first

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Some locales put only a space before the sender. So does Zoom, before its "From".
_NO_MARK = r"(?!From )[^:\n]{1,60}: "
_MESSAGE = re.compile(rf"\[?(?P<stamp>{DATE_TIME})(?:\](?: [-–])?| [-–]|:|(?= {_NO_MARK})) ")
# Messages copied from WhatsApp Web have the time first.
_TIME_FIRST = re.compile(r"^\[(\d\d?:\d\d[^,\]\n]{0,9}), ([\d./-]{6,10})\]", re.MULTILINE)
# iOS puts U+200E before its own words at the end of a caption or after a file's name.
_FILE_FROM_IOS = re.compile(
    r": [^:\u200e]{1,200}\.(?i:pdf|docx?|xlsx?|pptx?|txt|csv|zip|vcf) (?:• )?\u200e.*"
)
_TAIL_FROM_IOS = re.compile(
    r"(?<!:) \u200e(?:<[^<>]{1,200}>|[^\W\d]{2,20}(?: [^\W\d]{2,20}){1,2})$"
)
_SENDER = re.compile(r"(?:~ ?)?(?!<)([^:\n]{1,80}):(?:\s|$)")
# A notice has no sender, but the name of a group in it can hold a colon.
_NOTICE = re.compile(r" (?:changed (?:the|this|their)|created (?:the )?group)\b| [\"“][^\"”]*$")
_NOT_WORDS = re.compile(
    r"<[^<>\n]{1,30}: [^<>\n]{1,200}\.\w{2,5}>"
    r"|^<[\w ]{0,30}(?i:m[eéí]d[iy]|omitted|fichier)[\w ]{0,30}>$"
    r"|<[\w ]{5,30}(?:edit[eóa]|bearbeitet|modifi|bewerkt)[\w .]{0,20}>$"
    r"|^\S{1,200}\.\w{2,5} \([^\W\d]{3,12} [^\W\d]{3,12}\)$"
    r"|^[^\n]{1,200}\.\w{2,5} \((?i:file|Datei|ar[cq]\w{3,4}|fichier|bestand) \w{3,12}\)$"
    r"|^POLL:\n|\nOPTION: .*\(\d+ votes?\)$|^(?i:location): https://maps\.\S+$"
    r"|^(?:Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Mensagem apagada"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Ce message a été supprimé"
    r"|Questo messaggio è stato eliminato|Dit bericht is verwijderd)\.?$"
    r"|\b(?:image|video|audio|sticker|GIF|document|Contact card) omitted$|^null$"
    r"|^(?:This message was deleted|You deleted this message|Missed (?:voice|video) call)\.?$"
    r"|^Messages (?:and calls|to this \w{4,5}) are [^\n]{0,30}end-to-end encrypt.*",
    re.MULTILINE,
)


def is_whatsapp(text: str) -> bool:
    lines = _date_first(_DIRECTION_MARKS.sub("", text[:50_000])).lstrip().split("\n")
    starts = [_MESSAGE.match(line.lstrip()) for line in lines]
    sent = sum(bool(start and _SENDER.match(start.string, start.end())) for start in starts)
    # A meeting's title can look like one message.
    is_alone = sent == 1 and sum(label_of(line) is not None for line in lines) < 2
    return any(starts[:5]) and (sent > 1 or is_alone)


def read_whatsapp(text: str) -> list[Turn]:
    stamps: list[str] = []
    messages: list[list[str]] = []
    for line in _date_first(text).split("\n"):
        words = _TAIL_FROM_IOS.sub("", _FILE_FROM_IOS.sub(":", line.rstrip()))
        plain = _DIRECTION_MARKS.sub("", words).strip()
        if start := _MESSAGE.match(plain):
            stamps.append(start["stamp"])
            message = plain[start.end() :]
            # iOS marks what the app wrote, in any language, with U+200E after the sender.
            is_from_app = line.partition("] ")[2].partition(": ")[2].startswith("\u200e")
            if is_from_app and not message.endswith("POLL:"):
                message = message.partition(": ")[0] + ":"
            messages.append([message])
        elif messages:
            messages[-1].append(plain)
    pieces = (
        Piece((sender[1].strip(),), _NOT_WORDS.sub("", message[sender.end() :]), time)
        for message, time in zip(map("\n".join, messages), since_first(stamps), strict=True)
        if (sender := _SENDER.match(message)) and not _NOTICE.search(sender[1])
    )
    # Messages often lack a full stop, so a line end keeps them apart.
    return join(pieces, separator="\n")


def _date_first(text: str) -> str:
    return _TIME_FIRST.sub(r"[\2, \1]", text)
