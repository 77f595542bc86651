"""Text to measure on, and the time and memory that a command takes."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from spacy_c2.training.corpora.markup import read_markup
from spacy_c2.training.scenes import Line

CONVERSATIONS = Path(__file__).parent.parent / "assets" / "conversations"


def endless_lines() -> Iterator[Line]:
    scenes = (scene for path in sorted(CONVERSATIONS.glob("*.txt")) for scene in read_markup(path))
    return cycle(line for scene in scenes for line in scene.lines if line.speakers)


def take(lines: Iterator[Line], words: int) -> Iterator[Line]:
    while words > 0:
        yield (line := next(lines))
        words -= len(line.text.split())


def link(*arguments: object) -> tuple[float, float]:
    """The seconds that `spacy-c2 link` takes, and the peak GiB of its largest process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "spacy_c2", "link", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 2**30
