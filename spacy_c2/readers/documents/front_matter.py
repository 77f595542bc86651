"""Where the speech starts and ends: titles, attendee lists and notes are not part of it."""

import re
from collections import Counter

from ..labels.names import LABELLED, introduces, label_of, looks_like_speaker
from ..labels.shapes import Mark
from ..wording import ends_sentence, reads_as_talk, sounds_spoken
from .furniture import is_heading

_TRANSCRIPT_HEADING = re.compile(r"\W{0,9}(?:(?:full|episode|meeting) )?transcript\W{0,9}", re.I)
_LIST_KEYS = (
    "attendees|participants|speakers|present|absent|apologies|invited|in attendance|guests|hosts"
    "|panelists|cast|characters|(?:summary )?keywords|tags|agenda|attachments"
)
_LIST_HEADING = re.compile(rf"\W{{0,9}}(?:{_LIST_KEYS})(?: \(\d+\))?\W{{0,9}}", re.IGNORECASE)
_FACT = re.compile(
    rf"(?:(?:meeting|episode|recording|call|start|end|air) )?(?:{_LIST_KEYS}|title|date|time"
    r"|date (?:and|&) time|duration|length|place|location|venue|subject|topic|meeting|episode"
    r"|podcast|id|recorded|recording|published|transcript|file|language|source|url|link|summary"
    r"|description|organi[sz]er|project|name|notes?|(?:transcribed|written|recorded) (?:by|on))",
    re.IGNORECASE,
)
_ROLE = re.compile(
    r"(?:co-?)?host|guest|interview(?:er|ee)|moderator|chair|facilitator|author", re.I
)
# Keys that name people can be a speaker's label as well.
_PEOPLE = re.compile(
    r"(?i)(?:attendees|participants|speakers|guests|hosts|panelists|organi[sz]er|source|recording)$"
)
_NOTES_HEADING = re.compile(
    r"#{1,6} \W{0,9}(?:(?:show |episode )?(?:links|notes|resources)|references|credits|sponsors"
    r"|action items|next steps|picks|decisions?|(?:speaker['’]s )?(?:summary|conclusion|resolution)"
    r"s?(?: of key points| ?/ ?\w+)?)\W{0,9}",
    re.IGNORECASE,
)
_TITLE_WORD = re.compile(r"\b(?:episode|meeting|transcript|podcast|interview)\b", re.I)
_TITLE_KEY = re.compile(rf"{_TITLE_WORD.pattern}(?: #?\d+| notes| minutes)?$", re.IGNORECASE)
_MAX_TITLE_WORDS = 16
_MAX_TITLES = 10


def notes_end(lines: list[str]) -> int:
    """Where the speech starts, in a page that has notes above a "Transcript" heading."""
    for place, line in enumerate(lines):
        if _TRANSCRIPT_HEADING.fullmatch(line):
            above = [label for line in lines[:place] if (label := label_of(line))]
            below = [label for line in lines[place:] if (label := label_of(line))]
            is_talk = bool(place and label_of(lines[place - 1]) and sounds_spoken(lines[place - 1]))
            return place + 1 if below and not is_talk and not set(above) & set(below) else 0
    return 0


def notes_between(lines: list[str], marks: dict[int, Mark]) -> set[int]:
    """The places of the links, lists and conclusions that stand under headings among the speech."""
    uses = Counter(mark.person for mark in marks.values())
    places = {place for place, line in enumerate(lines) if introduces(line)}
    heading = ""
    for place, line in enumerate(lines):
        mark = marks.get(place)
        if mark and (uses[mark.person] > 1 or ends_sentence(line)):
            heading = ""
        elif line.startswith("#") and is_heading(line) and not mark:
            heading = line
        elif _NOTES_HEADING.fullmatch(heading) or (
            heading and not mark and line[:2] in ("- ", "* ")
        ):
            places.add(place)
    return places


def front_matter(lines: list[str], speakers: set[str]) -> set[int]:
    """The places of the titles, dates and attendee lists above the first speaker's words."""
    names = {word for speaker in speakers for word in speaker.lower().split()}
    uses = Counter(match[1] for line in lines if (match := LABELLED.match(line)))
    header = _header(lines)
    places = set()
    listed = None  # How many lines the open list has, if one is open.
    titles = 0
    in_sentence = False
    for place, line in enumerate(lines):
        match = LABELLED.match(line)
        key, value = (match[1], line[match.end() :]) if match else ("", "")
        is_fact = uses[key] == 1 and _is_fact(key, value, names, speakers)
        is_fact = is_fact or (place in header and (uses[key] == 1 or bool(_ROLE.fullmatch(key))))
        if not line:
            listed, in_sentence = None if listed else listed, False
        elif _LIST_HEADING.fullmatch(line):
            listed = 0
        elif is_heading(line) or is_fact or line.endswith((" - Transcript", " – Transcript")):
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
    return set() if len(places) == 1 and _may_be_speech(lines, min(places)) else places


def _header(lines: list[str]) -> set[int]:
    """The places of names and numbers in a first block of facts, such as "Producer: Cy Lee"."""
    start = next((place for place, line in enumerate(lines) if LABELLED.match(line)), len(lines))
    if "" not in lines[start:]:
        return set()
    block = [line.partition(":") for line in lines[start : lines.index("", start)]]
    has_fact = any(_FACT.fullmatch(key) or _ROLE.fullmatch(key) for key, _, _ in block)
    values = {place: value.strip() for place, (_, _, value) in enumerate(block, start)}
    data = {place for place, value in values.items() if _is_data(value)}
    is_header = has_fact and len(data) > 1 and len(data) * 2 >= len(block)
    return data if is_header else set()


def _is_data(value: str) -> bool:
    is_name = " " in value and value[0].isupper() and looks_like_speaker(value)
    is_talk = reads_as_talk(value) or sounds_spoken(value) or ends_sentence(value)
    is_number = bool(re.search(r"\d", value)) and not re.search(r"\b[a-z]{3}", value)
    return not is_talk and (is_name or is_number)


def _may_be_speech(lines: list[str], place: int) -> bool:
    """Whether a lone line that touches the first speech has nothing to mark it as a title."""
    line, below = lines[place], "".join(lines[place + 1 : place + 2])
    if not label_of(below) or is_heading(line):
        return False
    if match := LABELLED.match(line):
        return bool(_ROLE.fullmatch(match[1])) and len(line[match.end() :].split()) == 1
    has_small_word = any(word.islower() and len(word) > 3 for word in line.split())
    return has_small_word and not _TITLE_WORD.search(line) and not re.search(r"\d", line)


def _is_fact(key: str, value: str, names: set[str], speakers: set[str]) -> bool:
    """Whether a `Key: value` line describes the recording, as "Date: 5 March" does."""
    if speakers == {key}:
        return False
    value = re.sub(r"https?://\S+|\([^()]*\)", "", value).strip()
    is_talk = reads_as_talk(value) or value.endswith(("?", "!"))
    if _FACT.fullmatch(key.strip("-•* ")):
        return not (is_talk and _PEOPLE.match(key))
    if _TITLE_KEY.search(key) and not ends_sentence(value.rstrip("?!")):
        return True
    if is_talk or sounds_spoken(value) or ends_sentence(value):
        return False
    # "Host: Ana Silva" introduces a speaker, and "Host: Ana next" is speech.
    first = re.split(r",| [-–|] | and | & ", value)[0]
    is_name = first[:1].isupper() and looks_like_speaker(first)
    is_speaker = is_name and not names.isdisjoint(re.findall(r"\w+", first.lower())[:2])
    if _ROLE.fullmatch(key.rpartition(" ")[2]):
        return is_speaker
    return _TITLE_WORD.search(key) is not None


def _is_title(line: str) -> bool:
    words = line.split()
    if len(words) > _MAX_TITLE_WORDS or line.endswith(",") or ends_sentence(line):
        return False
    in_title_case = len(words) > 2 and all(not w[0].islower() or len(w) < 4 for w in words)
    is_talk = reads_as_talk(line) and not _TITLE_WORD.search(line)
    is_sentence = sounds_spoken(line) or (
        (is_talk or line[0].islower()) and not re.search(r"\d", line)
    )
    return (in_title_case and line[0].isupper()) or not is_sentence
