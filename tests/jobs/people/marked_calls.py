"""Transcripts with given answers, in which a mention reads {he|Tom} or {he|Tom|0.4}."""

import json
import re

from spacy_c2.jobs.folder import Linker, link_folder
from spacy_c2.jobs.folder.tasks import Outcome
from spacy_c2.jobs.people.directory import Directory
from spacy_c2.jobs.people.recording import make_recording
from spacy_c2.people.cast import parse_cast
from spacy_c2.turns import Turn

_MARK = re.compile(r"\{([^{}|]+)\|([^{}|]*)(?:\|([\d.]+))?\}")


def plain(text):
    return _MARK.sub(r"\1", text)


def lines_of(call):
    return [line.split(": ", 1) for line in call.splitlines()]


def rows_of(call):
    for turn, (_, text) in enumerate(lines_of(call)):
        for mark in _MARK.finditer(text):
            start = len(plain(text[: mark.start()]))
            place = {"turn": turn, "start": start, "end": start + len(mark[1])}
            yield place | {"speaker": None, "character": mark[2], "score": float(mark[3] or 0.9)}


def recordings(*calls, cast=()):
    return [
        make_recording(
            f"{number}.txt",
            [Turn(tuple(label.split(" & ")), plain(text)) for label, text in lines_of(call)],
            cast,
            rows_of(call),
        )
        for number, call in enumerate(calls)
    ]


def directory(*calls, cast=()):
    return Directory(recordings(*calls, cast=cast), parse_cast(cast))


def speaking(*labels):
    return "\n".join(f"{label}: Good morning." for label in labels)


def write_linked(folder, linked, calls):
    """The transcripts, and a folder job's record of them with these answers."""
    for name, call in calls.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        turns = ({"speaker": label, "text": plain(text)} for label, text in lines_of(call))
        (folder / name).write_text("".join(json.dumps(turn) + "\n" for turn in turns))

    def engine(_, tasks):
        for task in tasks:
            rows = "".join(json.dumps(row) + "\n" for row in rows_of(calls[task.source]))
            yield Outcome(task, rows.encode())

    link_folder(folder, linked, Linker(model="fast"), engine, lambda *_: None)
