"""One label, as a name and its trimmings."""

import re
from functools import lru_cache
from typing import NamedTuple

_FORM = r"(?:s?he|hers?|him|his|they|them|theirs?|ze|zir|hir|xe|xem|any|all)"
_PRONOUNS = re.compile(rf"\b{_FORM}(?: ?/ ?{_FORM}){{1,3}}\b", re.IGNORECASE)
_TIME = re.compile(r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?: ?[AP]M)?")
_BRACKETS = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_MANNER = re.compile(
    r"(?i:cont(?:['’]?d|inued|inuing)?\.?|v\.?o\.?|o\.?[sc]\.?|off(?:[ -]?(?:screen|stage))?|aside"
    r"|whispers|shouts|laughs|sighs|sings)|(?:to|on|over|into|TO|ON|OVER|INTO) .+"
    r"|[a-z]{3,}(?:ing|ly)\b.*|[A-Z]{3,}(?:ING|LY)"
)
_SEPARATOR = re.compile(r"\|+|--|[—–•·,@]| [-+/] | -|- |: ")
_GADGET = r"(?i:i?phone|ipad|laptop|tablet|macbook|android|galaxy|pixel|mobile)"
_DEVICE = re.compile(
    rf"(?P<owner>.+?)(?:['’]s?)? (?P<device>{_GADGET}(?: \w+){{0,2}})"
    rf"|(?P<first>{_GADGET}) (?:de|di|von|van|of) (?P<last>.+)"
)
# Letters that follow the names of members of parliaments, doctors and lawyers.
_LETTERS = re.compile(r"(.+ .+?) ((?:AM|MS|MP|MSP|MEP|MLA|TD|QC|KC|MD|PhD|[OMC]BE|Esq)\.?)")
_EMOJI = re.compile("[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")


class Label(NamedTuple):
    """The parts of a label such as "Dr. Ana Silva (she/her) | Acme, CFO".

    name: What the person is called, with any title: "Dr. Ana Silva".
    details: Company, role, handle or device, which a label does not tell apart: "Acme", "CFO".
    pronouns: In lower case, as "she/her", or None.
    manner: How the words are said, as "shouting" or "V.O.", or None.
    time: A time as it is written, or None.
    """

    name: str
    details: tuple[str, ...] = ()
    pronouns: str | None = None
    manner: str | None = None
    time: str | None = None


@lru_cache(maxsize=4096)
def split_label(label: str) -> Label:
    """A speaker's label in parts. A label with no name in it is its own name."""
    label = " ".join(label.split())
    pronouns, time = _PRONOUNS.search(label), _TIME.search(label)
    rest = _TIME.sub("|", _PRONOUNS.sub("|", _EMOJI.sub("", label[:300])))
    notes = [(one or other).strip("|, ") for one, other in _BRACKETS.findall(rest)]
    manner = next(filter(_MANNER.fullmatch, notes), None)
    parts = (" ".join(part.split()) for part in _SEPARATOR.split(_BRACKETS.sub(" ", rest)))
    name, *details = [part for part in parts if part] or [label]
    if f"{name}@" in label:
        name = name.replace(".", " ")
    if device := _DEVICE.fullmatch(name):
        name = device["owner"] or device["last"]
        details.insert(0, device["device"] or device["first"])
    if letters := _LETTERS.fullmatch(name):
        name, details = letters[1], [letters[2], *details]
    return Label(
        name,
        (*details, *(note for note in notes if note and note != manner)),
        pronouns[0].lower().replace(" ", "") if pronouns else None,
        manner,
        time[0] if time else None,
    )


def without_manner(label: str) -> str:
    """A label without "(shouting)" or "(CONT'D)", which do not make it somebody else's."""
    plain = _BRACKETS.sub(lambda note: "" if _MANNER.fullmatch(note[0][1:-1]) else note[0], label)
    return label if plain == label else " ".join(plain.split()) or label
