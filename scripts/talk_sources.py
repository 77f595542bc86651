"""The four public sources of real talk, and how their files become turns.

The labels in assets/talk count characters in these turns, so the rules here cannot change.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

Turns = list[dict[str, str]]
# Words with no speaker go on with the turn before.
Speech = tuple[str | None, str]

_BOLD_LABEL = re.compile(r"\*\*(?P<speaker>[^*]+):\*\*")
_NOTE_OR_ESCAPE = re.compile(r"\\\[.*?\\\]|\\")
_CUE = re.compile(r"-->.*\n(?:(?P<speaker>[^:\n]{1,60}): )?(?P<words>.*)")
_NITE = "{http://nite.sourceforge.net/}"


def podcast_turns(folder: Path, name: str) -> Turns:
    speeches: list[Speech] = []
    for line in _find(folder, f"*/{name}.md").read_text(encoding="utf8").splitlines():
        label = _BOLD_LABEL.match(line)
        if not label:
            speeches.append((None, _NOTE_OR_ESCAPE.sub("", line)))
        elif label["speaker"] != "Break":
            words = _NOTE_OR_ESCAPE.sub("", line[label.end() :])
            speeches.append((label["speaker"].strip(), words))
    return _as_turns(speeches)


def call_turns(folder: Path, name: str) -> Turns:
    """A call is named for its series' folder and its own, as acdc-2026-02-05_174."""
    series, call = re.split(r"-(?=\d{4}-\d\d-\d\d)", name, maxsplit=1)
    text = _find(folder, f"**/{series}/{call}/transcript.vtt").read_text(encoding="utf8")
    cues = filter(None, map(_CUE.search, text.split("\n\n")))
    return _as_turns((cue["speaker"], cue["words"]) for cue in cues)


def committee_turns(folder: Path, name: str) -> Turns:
    rows = json.loads(_find(folder, f"{name}.json").read_bytes())["meeting_transcripts"]
    return _as_turns((row["speaker"].partition(" (")[0], row["content"]) for row in rows)


def meeting_turns(folder: Path, name: str) -> Turns:
    """AMI keeps each speaker apart. Their segments are put in the order in which they start."""
    corpus = _find(folder, f"**/segments/{name}.?.segments.xml").parents[1]
    segments = [
        (start, f"Speaker {file.name.split('.')[1]}", words)
        for file in corpus.glob(f"segments/{name}.?.segments.xml")
        for start, words in _segments(file)
    ]
    turns: Turns = []
    for _, speaker, words in sorted(segments, key=lambda segment: segment[:2]):
        if not turns or turns[-1]["speaker"] != speaker:
            turns.append({"speaker": speaker, "text": ""})
        for word in words:
            space = " " if turns[-1]["text"] and not word.get("punc") else ""
            # An acronym is spelt T_V_.
            turns[-1]["text"] += space + word.text.replace("_", "")
    return turns


class Source(NamedTuple):
    repository: str
    commit: str
    folder: str
    read: Callable[[Path, str], Turns]


SOURCES = {
    "podcast": Source(
        "thechangelog/transcripts", "44a0e16c5919d332e05de481919fbfca90a2c90b", "", podcast_turns
    ),
    "call": Source("ethereum/pm", "cea5a16928f6f233a038d237bb0706c3a6f7bc6f", "", call_turns),
    "committee": Source(
        "Yale-LILY/QMSum",
        "83d7768c1f2b4dfeb091385d3dc7e239b8e5bb7e",
        "data/Committee/all",
        committee_turns,
    ),
    "meeting": Source(
        "Hasetomo2142/ami-corpus-preprocessing",
        "5da860f338041fc4b521d8075f0932997f80d6e7",
        "",
        meeting_turns,
    ),
}


def _find(folder: Path, pattern: str) -> Path:
    if found := sorted(folder.glob(pattern)):
        return found[0]
    raise FileNotFoundError(f"{folder} has no {pattern}")


def _as_turns(speeches: Iterable[Speech]) -> Turns:
    runs: list[tuple[str, list[str]]] = []
    for speaker, text in speeches:
        if not (words := text.split()):
            continue
        if runs and speaker in (None, runs[-1][0]):
            runs[-1][1].extend(words)
        elif speaker:
            runs.append((speaker, words))
    return [{"speaker": speaker, "text": " ".join(words)} for speaker, words in runs]


def _segments(file: Path) -> Iterator[tuple[float, list[ElementTree.Element]]]:
    """When each of one speaker's segments starts, and its words."""
    words_file = file.parents[1] / "words" / file.name.replace("segments", "words")
    words = {
        int(number[1]): word
        for word in ElementTree.parse(words_file).findall("w")
        if word.text and (number := re.search(r"words?(\d+)$", word.get(f"{_NITE}id")))
    }
    for segment in ElementTree.parse(file).getroot():
        links = " ".join(child.get("href") for child in segment.iter(f"{_NITE}child"))
        ends = [int(number) for number in re.findall(r"words(\d+)\)", links)]
        numbers = range(ends[0], ends[-1] + 1) if ends else ()
        if said := [words[number] for number in numbers if number in words]:
            yield float(segment.get("transcriber_start")), said
