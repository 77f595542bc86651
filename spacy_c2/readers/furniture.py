"""What exports put round the speech: markup, titles, attendee lists and footers."""

import re
from collections import Counter

from ..turns import looks_like_speaker, split_joint
from .pieces import ends_sentence, sounds_spoken
from .times import CLOCK

LABELLED = re.compile(r"([^:]{1,80}):(?:\s|$)")

_IS_MARKDOWN = re.compile(r"\*\*|^#{1,6} |\\\[|^__|\]\(", re.MULTILINE)
_IMAGE = re.compile(r"!\[[^\[\]\n]*\](?:\([^()\n]*\)|\[[^\[\]\n]*\])")
_LINK = re.compile(r"(?<!\\)\[([^\[\]\n]*)\]\((?:https?:|mailto:|[#/?])[^()\n]*\)")
_BOLD = re.compile(r"(?<![\w*])(\*\*|__)([^*_\n][^*\n]{0,200}?)\1(?!\*)")
_BOLD_NAME = re.compile(r"^\*\*([A-Z][^*:\n]{0,40})\*\* {1,3}(?:[-–—] )?(?=[A-Z])", re.MULTILINE)
_ITALIC_LABEL = re.compile(r"^(?:[-*>] )?([*_])([^*_:\n]{1,80})(?::\1|\1:)", re.MULTILINE)
_ESCAPE = re.compile(r"\\([\[\]()_*#+.!<>~=&|-])")
_ANCHOR = re.compile(r"\{#[^{}\n]*\}|<!--[^<>]*-->")
_YAML_BLOCK = re.compile(r"\A\s*---\n(?:[a-z][\w-]*:.*\n)(?:.*\n){0,60}?---\n")

_HEADING = re.compile(r"#{1,6}\s|[-=*_ ]{3,}$|```|(?:PART|CHAPTER|SECTION|SEGMENT) [A-Z\d]{1,6}$")
_NOTICE = re.compile(
    rf"(?:meeting|transcription|recording|session|call) ended after {CLOCK}.{{0,100}}"
    r"|this (?:editable )?transcript (?:was|is) (?:computer|auto\w*|ai)[ -]generated.{0,150}"
    r"|transcri(?:bed|pt|ption) by (?:https?://)?[\w-]{1,40}\.\w{2,4}\S{0,40}"
    r"|[^:?!]{0,80}(?:started|stopped) transcription"
    r"|(?-i:(?:[A-Z][\w'’,-]{1,30} ){2,5})(?:joined|left) the meeting"
    r"|end of (?:the )?(?:transcript|recording|interview)\.?",
    re.IGNORECASE,
)
_TRANSCRIPT_HEADING = re.compile(r"\W{0,9}(?:(?:full|episode|meeting) )?transcript\W{0,9}", re.I)
_LIST_KEYS = (
    "attendees|participants|speakers|present|absent|apologies|invited|in attendance|guests|hosts"
    "|panelists|cast|characters|(?:summary )?keywords|tags|agenda|attachments"
)
_LIST_HEADING = re.compile(rf"\W{{0,9}}(?:{_LIST_KEYS})(?: \(\d+\))?\W{{0,9}}", re.IGNORECASE)
_FACT = re.compile(
    rf"(?:(?:meeting|episode|recording|call|start|end|air) )?(?:{_LIST_KEYS}|title|date|time"
    r"|date (?:and|&) time|duration|length|location|venue|subject|topic|meeting|episode|podcast|id"
    r"|recorded|recording|published|transcript|file|language|source|url|link|summary|description"
    r"|organi[sz]er|project|name|notes?|(?:transcribed|written|recorded) (?:by|on))",
    re.IGNORECASE,
)
_ROLE = re.compile(
    r"(?:co-?)?host|guest|interview(?:er|ee)|moderator|chair|facilitator|author", re.I
)
_TITLE_WORD = re.compile(r"\b(?:episode|meeting|transcript|podcast|interview)\b", re.I)
_MAX_TITLE_WORDS = 16
_MAX_TITLES = 10


def plain_lines(text: str) -> list[str]:
    """The lines of a text, without Markdown's marks and without the notices of meeting tools."""
    text = _YAML_BLOCK.sub("", text)
    if _IS_MARKDOWN.search(text):
        text = _with_colons(_LINK.sub(r"\1", _ANCHOR.sub("", _IMAGE.sub("", text))))
        text = _ESCAPE.sub(r"\1", _BOLD.sub(r"\2", text))
    lines = (line.strip() for line in _ITALIC_LABEL.sub(r"\2:", text).split("\n"))
    return [line for line in lines if not _NOTICE.fullmatch(line.strip("#*_[]() "))]


def _with_colons(text: str) -> str:
    """Some pages mark a speaker by bold type alone, as in `**Ana** Hello`."""
    names = _BOLD_NAME.findall(text)
    is_layout = len(names) > len(set(names)) and len(names) > text.count(":**") + text.count("**:")
    return _BOLD_NAME.sub(r"\1: ", text) if is_layout else text


def is_heading(line: str) -> bool:
    return _HEADING.match(line) is not None


def is_direction(line: str) -> bool:
    """Whether a whole line is a note such as "[Music]" or "(They leave.)"."""
    line = line.strip("*_ ")
    if re.fullmatch(r"\[[^\[\]]*\]", line):
        return True
    return re.fullmatch(r"\([^()]*\)", line) is not None and not sounds_spoken(line)


def label_of(line: str) -> str | None:
    """The name that a `Name: words` line starts with."""
    match = LABELLED.match(line)
    names = split_joint(match[1]) if match else ()
    return match[1].strip() if match and names and all(map(looks_like_speaker, names)) else None


def notes_end(lines: list[str]) -> int:
    """Where the speech starts, in a page that has notes above a "Transcript" heading."""
    for place, line in enumerate(lines):
        if _TRANSCRIPT_HEADING.fullmatch(line):
            above = [label for line in lines[:place] if (label := label_of(line))]
            below = [label for line in lines[place:] if (label := label_of(line))]
            return place + 1 if below and not set(above) & set(below) else 0
    return 0


def front_matter(lines: list[str], speakers: set[str]) -> set[int]:
    """The places of the titles, dates and attendee lists above the first speaker's words."""
    names = {word for speaker in speakers for word in speaker.lower().split()}
    uses = Counter(match[1] for line in lines if (match := LABELLED.match(line)))
    places = set()
    listed = None  # How many lines the open list has, if one is open.
    titles = 0
    in_sentence = False
    for place, line in enumerate(lines):
        match = LABELLED.match(line)
        key, value = (match[1], line[match.end() :]) if match else ("", "")
        if not line:
            listed, in_sentence = None if listed else listed, False
        elif _LIST_HEADING.fullmatch(line):
            listed = 0
        elif is_heading(line) or (uses[key] == 1 and _is_fact(key, value, names, speakers)):
            listed = None
        elif label_of(line) or uses[key] > 1:
            break
        elif listed is not None and not sounds_spoken(line):
            listed += 1
        elif in_sentence or titles == _MAX_TITLES or not _is_title(line):
            in_sentence = not ends_sentence(line)
            continue
        else:
            titles += 1
        places.add(place)
    return places


def _is_fact(key: str, value: str, names: set[str], speakers: set[str]) -> bool:
    """Whether a `Key: value` line describes the recording, as "Date: 5 March" does."""
    if speakers == {key}:
        return False
    if _FACT.fullmatch(key.strip("-•* ")):
        return True
    if ends_sentence(value) or sounds_spoken(value):
        return False
    # "Host: Ana Silva" introduces a speaker, and "Host: Welcome" is speech.
    is_name = not names.isdisjoint(re.findall(r"\w+", value.lower())[:2])
    return bool(_TITLE_WORD.search(key) or (is_name and _ROLE.fullmatch(key)))


def _is_title(line: str) -> bool:
    words = line.split()
    if len(words) > _MAX_TITLE_WORDS or line.endswith(",") or ends_sentence(line):
        return False
    in_title_case = len(words) > 2 and all(not w[0].islower() or len(w) < 4 for w in words)
    is_sentence = sounds_spoken(line) or (line[0].islower() and not re.search(r"\d", line))
    return (in_title_case and line[0].isupper()) or not is_sentence
