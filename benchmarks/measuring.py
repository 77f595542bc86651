"""Text to measure on, and the time and memory that a command takes."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from spacy_c2.training.corpora.markup import read_markup
from spacy_c2.training.scenes import Line

CONVERSATIONS = Path(__file__).parent.parent / "assets" / "conversations"
TWO_LINES = "Maya: Did you call Tom?\nBen: I tried, but he was out.\n"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    memory: float  # the peak GiB of the largest process


def endless_lines() -> Iterator[Line]:
    scenes = (scene for path in sorted(CONVERSATIONS.glob("*.txt")) for scene in read_markup(path))
    return cycle(line for scene in scenes for line in scene.lines if line.speakers)


def take(lines: Iterator[Line], words: int) -> Iterator[Line]:
    while words > 0:
        yield (line := next(lines))
        words -= len(line.text.split())


def few_speakers(lines: Iterable[Line]) -> str:
    names = ("Ana", "Raj", "Bea", "Tom", "Lee")
    return "".join(f"{names[n % len(names)]}: {line.text}\n" for n, line in enumerate(lines))


def link(*arguments: object) -> Cost:
    return _python("-m", "spacy_c2", "link", *arguments)


def link_text(text: str, model: str) -> Cost:
    with TemporaryDirectory() as folder:
        Path(folder, "talk.txt").write_text(text, encoding="utf8")
        return link(Path(folder, "talk.txt"), "--model", model, "-o", Path(folder, "talk.jsonl"))


def blank_spacy() -> Cost:
    return _python("-c", "import spacy; spacy.blank('en')")


def _python(*arguments: object) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 2**30
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, memory)
