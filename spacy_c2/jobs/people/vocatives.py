"""Whether a name calls somebody, as in "Thanks, Ana", or tells of them, as in "Thanks to Ana"."""

import re

from ...people.lexicon import TITLES

_REACH = 80
_TITLE = re.compile(rf"\b(?:{'|'.join(TITLES)})\.? $", re.IGNORECASE)
_NAME = r"[A-Z][\w'’-]+(?: [A-Z][\w'’-]+)?"
_ANOTHER = rf"(?!(?:Yeah|Yes|No|Okay|OK|So|Well|Right|Sorry|Thanks|Oh|Um|Uh|I['’]\w+)\b){_NAME}"
# These call the name after them, wherever they stand.
_GREETING = re.compile(
    r"\b(?:hey|hi|hello|bye|goodbye|morning|thanks(?: a lot| again| so much)?|cheers|welcome"
    r"|congrat\w+|go ahead|go for it|thank you(?: (?:so|very) much)?|(?:to|about|and) you),? $",
    re.IGNORECASE,
)
_THANKS_FOR = re.compile(r"\bthank(?:s| you)[\w ]{0,12} for\b[^.?!]*, $", re.IGNORECASE)
_PAUSE_BEFORE = re.compile(
    r"(?:^|[,.?!…:—–\"“]|--?)\s*(?:(?:so|okay|ok|and|but|well|now|oh|um|uh|yeah|yes|no|then|maybe"
    r"|sorry|please|right|alright) )*$",
    re.IGNORECASE,
)
_PAUSE_AFTER = re.compile(r"\s*(?:$|[,.?!…:—–]|--?(?!\w))")
_REQUEST = re.compile(
    r"[\s,.…?]*(?:(?:uh|um|so|maybe),? )*(?:(?:do|did|are|were|can|could|would|will|have|if) you\b"
    r"|(?:you|your|please|go ahead|wanna|want to)\b)",
    re.IGNORECASE,
)
_QUEUE = re.compile(rf",? and then {_NAME}[.?]")
_OTHERS_CALLED = re.compile(rf",? (?:and|or) {_NAME}")
_LIST_BEFORE = re.compile(rf"\w,? {_ANOTHER},(?: and| or)? $")
_LIST_AFTER = re.compile(
    rf"(?:, {_ANOTHER})*,? (?:and|or) {_ANOTHER}|, {_ANOTHER},|, (?:who|from)\b"
)
_APPOSITION = re.compile(r"\b(?:my|our|his|her|their)(?: \w+){1,2}, $", re.IGNORECASE)
_VERB_AFTER = re.compile(r", (?:is|was|has|had|will|said|says|\w+ed)\b(?! (?:it|that|there|this))")


def is_vocative(text: str, start: int, end: int, is_present: bool) -> bool:
    """For somebody who never speaks, commas round a name in mid-sentence are not enough."""
    before, after = _TITLE.sub("", text[max(start - _REACH, 0) : start]), text[end : end + _REACH]
    if after[:1] in ("'", "’"):
        return False
    others = _OTHERS_CALLED.match(after)
    is_asked = bool(_REQUEST.match(after, others.end() if others else 0))
    if is_present and _THANKS_FOR.search(before) and (others or after.startswith(".")):
        return True
    if _GREETING.search(before):
        return bool(is_asked or others or _PAUSE_AFTER.match(after) or after.startswith(" for "))
    if not _PAUSE_BEFORE.search(before):
        return False
    if is_asked:
        return not re.match(r"\W*you know\b", after) or is_present
    if is_present and _QUEUE.match(after):
        return True
    is_told_of = _LIST_BEFORE.search(before) or _APPOSITION.search(before)
    if is_told_of or _LIST_AFTER.match(after) or _VERB_AFTER.match(after):
        return False
    is_at_edge = not before.rstrip().endswith(",") or not after.startswith(",")
    return bool(_PAUSE_AFTER.match(after)) and (is_present or is_at_edge)
