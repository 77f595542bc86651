"""The closed word classes of English that refer to people."""

import re
from enum import IntEnum


class Form(IntEnum):
    """The grammatical form of a mention."""

    NOUN = 0
    NAME = 1
    FIRST = 2
    SECOND = 3
    HE = 4
    SHE = 5
    WE = 6
    THEY = 7


PRONOUNS = {
    word: form
    for form, words in {
        Form.FIRST: "i me my mine myself",
        Form.SECOND: "you your yours yourself ya yourselves",
        Form.HE: "he him his himself",
        Form.SHE: "she her hers herself",
        Form.WE: "we us our ours ourselves",
        Form.THEY: "they them their theirs themselves",
    }.items()
    for word in words.split()
}

MALE, FEMALE = -1, 1
GENDER_OF_FORM = {Form.HE: MALE, Form.SHE: FEMALE}

# Each title, with the gender that it implies or 0.
TITLES = {
    **dict.fromkeys("mr mister sir lord uncle grandpa".split(), MALE),
    **dict.fromkeys("mrs ms miss madam madame lady dame aunt auntie grandma".split(), FEMALE),
    **dict.fromkeys(
        "dr doctor prof professor nurse captain officer judge senator president mayor "
        "councillor reverend coach mx".split(),
        0,
    ),
}

# Capitalised when they address somebody, yet not names.
TERMS_OF_ADDRESS = frozenset(
    "mom mum mommy mummy ma mama mother dad daddy pa papa pop father nana grandma grandpa granny "
    "grandmother grandfather honey hon sweetie sweetheart darling dear baby babe buddy bud pal "
    "man woman dude guy guys girl boy kid kids son lady ladies gentlemen folks people everybody "
    "everyone sir ma'am madam miss mister mr mrs ms doctor dr doc professor nurse boss aunt uncle "
    "brother sister bro sis friend waiter waitress one it its".split()
)

# Speaker labels with one of these say what somebody is, and not what they are called.
ROLES = TERMS_OF_ADDRESS | frozenset(
    "host cohost guest interviewer interviewee moderator chair presenter narrator announcer caller "
    "agent customer client patient teacher student instructor user assistant operator "
    "receptionist clerk manager director judge officer driver stranger voice speaker me".split()
)
# What people call somebody whose label has another word for the office.
OFFICES = {
    **dict.fromkeys(("honor", "honour", "judge", "lord", "lady"), ("court", "judge", "justice")),
    **dict.fromkeys(("chair", "chairman", "chairwoman"), ("chair", "chairman", "chairwoman")),
    "doctor": ("dr",),
    "professor": ("prof",),
}
NAME_PARTICLES = frozenset("de del della da di du van von der den la le al el bin".split())

_GLUED = re.compile(r"^(?:\w{1,4}[-–—]+)+|['’](?:s|m|d|ll|re|ve)$|^d['’]|\W+$")


def bare_word(text: str) -> str:
    """The word in lower case, without a glued stutter or clitic: "I-I've" gives "i"."""
    text = text.lower()
    return text if text.isalpha() else _GLUED.sub("", text.rstrip("-–—.")) or text


def pronoun_form(text: str) -> Form | None:
    return PRONOUNS.get(bare_word(text))


def is_title(text: str) -> bool:
    return text.lower().rstrip(".") in TITLES
