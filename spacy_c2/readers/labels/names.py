"""How much some words look like a name, before the rest of the file is asked."""

import re
from enum import Enum
from functools import lru_cache

from ...turns import split_joint
from ..wording import ends_sentence, reads_as_talk
from .parts import split_label

LABELLED = re.compile(r"([^:]{1,80}):(?:\s|$)")
OPENER = re.compile(
    r"(?i:remember|first|second|third|next|finally|now|look|listen|okay|ok|yes|no|well|question"
    r"|answer|step|rule|tip|number|part|chapter|lesson|fact|reminder|spoiler|important|quote)"
    r"(?: [a-z\d#]\w*| One| Two| Three){0,3}"
)
_HEADING = re.compile(
    r"(?i)notes?|warning|example|subject|title|date|time|p\.?s\.?|re|tip|edit|update|source"
)
# Headings that are also what an interview calls its people.
_ROLE = re.compile(r"(?i)subject|source|question|answer")
_PARTICLES = "the of on in at de del della da di du van von der den la le al el bin".split()
_SENTENCE_WORDS = frozenset(
    "i you he she it we they me him her us them my your is are was were am said says asked "
    "this that here there one thing so and but like things anyway also well ok okay first "
    "second next then finally".split()
)
_NOTE = re.compile(r"[(\[][^()\[\]]*[)\]]?|(?:IN|EX)T(?:ERIOR|\..*)?")
_STARTS_CLAUSE = re.compile(r"(?:[Ff]or|[Ii]n|[Bb]y|[Aa]s|[Tt]o|[Tt]hen|[Aa]nother) ")
_STARTS_PHRASE = re.compile(r"(?i)(?:the|an?|two|three) ")
_DESCRIPTION = re.compile(
    r"[A-Z]\w* (?:in|from|with|at|on) [\w ]+|.*[A-Z]\S*|.* (?:member|voice|speaker|\w*man)"
)
_INTRODUCER = re.compile(r"(?i)(?:presenter|champion|scribe|note ?taker|chair|moderator)s?")
_EXAMINER = re.compile(r"BY (?:M[RS]S?\.|DR\.|ATTORNEY) [^:]{1,40}:\s*")


class Kind(Enum):
    NAME = "Ana Silva, ana, Ana's iPad"
    DESCRIPTION = "Man in hat"
    PHRASE = "The trouble"
    HEADING = "Note, First"
    SENTENCE = "Then he wrote"


def looks_like_speaker(name: str) -> bool:
    """Whether the words before a colon read as a name, and not as the start of a sentence."""
    words = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", name).split()
    if not 0 < len(words) <= 6 or re.search(r'[!;"“”=<>{}]|\w\?', name):
        return False
    if not any(letter.isalnum() or letter == "?" for letter in name) or _HEADING.fullmatch(name):
        return False
    if all(not word[0].islower() or word in _PARTICLES for word in words):
        return True
    return name.islower() and len(words) <= 3 and not _SENTENCE_WORDS.intersection(words)


@lru_cache(maxsize=4096)
def kind_of(label: str) -> Kind:
    label = label.removesuffix(" pro tempore")
    name = split_label(label).name
    if _HEADING.fullmatch(label) or OPENER.fullmatch(label):
        return Kind.DESCRIPTION if _ROLE.fullmatch(label) else Kind.HEADING
    if label.lower() in ("me", "you"):
        return Kind.NAME if label.istitle() else Kind.DESCRIPTION
    is_clause = _STARTS_CLAUSE.match(name)
    if _NOTE.fullmatch(label) or (is_clause and name.islower()):
        return Kind.SENTENCE
    is_phrase = _STARTS_PHRASE.match(name)
    if all(map(looks_like_speaker, split_joint(label) or [""])):
        return Kind.PHRASE if is_phrase and name.islower() else Kind.NAME
    words = name.lower().split()
    is_talk = reads_as_talk(label.partition("(")[0]) or not _SENTENCE_WORDS.isdisjoint(words)
    if is_clause or is_talk or len(words) > 6 or re.search(r"^[!-/“‘—–•…]|[;!?=<>{}]", name):
        return Kind.SENTENCE
    # A company or a role can be in lower case, but after a comma so can the rest of a sentence.
    if "," in label and label.split()[-1].islower():
        return Kind.PHRASE if len(label.split()) <= 5 else Kind.SENTENCE
    if (name != label and looks_like_speaker(name)) or not any(map(str.islower, name.split())):
        return Kind.NAME
    is_description = _DESCRIPTION.fullmatch(name) and len(words) <= 5 and not is_phrase
    return Kind.DESCRIPTION if is_description else Kind.PHRASE


def label_of(line: str) -> str | None:
    """The name that a `Name: words` line starts with, judged from that line alone."""
    match = LABELLED.match(line)
    names = split_joint(match[1]) if match else ()
    return match[1].strip() if match and names and all(map(looks_like_speaker, names)) else None


def introduces(line: str) -> bool:
    """Whether a line only says who has a role, as "Presenter: Ana Silva" and "BY MR. ROE:" do."""
    role, _, who = line.partition(": ")
    if not _INTRODUCER.fullmatch(role) or reads_as_talk(who) or ends_sentence(who):
        return _EXAMINER.fullmatch(line.lstrip()) is not None
    names = re.split(", | and | & ", who)
    return " " in who and all(name[:1].isupper() and looks_like_speaker(name) for name in names)
