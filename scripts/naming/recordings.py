"""Recordings whose labels are their speakers' names, and variations on them."""

import json
import lzma
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy_c2.training.corpora.markup import read_markup
from spacy_c2.turns import is_placeholder

INVENTED = "invented"


class Recording(NamedTuple):
    source: str
    series: str
    labels: list[str | None]
    texts: list[str]

    @property
    def cast(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.labels)))

    @property
    def speakers(self) -> list[int | None]:
        cast = self.cast
        return [cast.index(label) if label else None for label in self.labels]


def read_recordings(path: Path) -> Iterator[Recording]:
    """A line has a `source`, a `series`, and `turns` of {speaker, text}."""
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf8") as lines:
        for line in map(json.loads, lines):
            labels = [None if is_placeholder(t["speaker"]) else t["speaker"] for t in line["turns"]]
            texts = [turn["text"] for turn in line["turns"]]
            yield Recording(line["source"], line["series"], labels, texts)


def read_invented(folder: Path) -> Iterator[Recording]:
    for path in sorted(folder.glob("*.txt")):
        for scene in read_markup(path):
            labels = [line.speakers[0] if len(line.speakers) == 1 else None for line in scene.lines]
            series = f"{INVENTED} {path.stem.partition('-')[0]}"
            yield Recording(INVENTED, series, labels, [line.text for line in scene.lines])


def excerpt(recording: Recording, rng: random.Random) -> Recording:
    """Some turns, from the start as often as not. Half lose their capitals and punctuation."""
    size = rng.randint(4, 40)
    start = rng.choice([0, rng.randrange(max(len(recording.texts) - size, 1))])
    texts = recording.texts[start : start + size]
    if rng.random() < 0.5:
        texts = [re.sub(r"[^\w\s'’]", " ", text.lower()) for text in texts]
    return recording._replace(labels=recording.labels[start : start + size], texts=texts)
