"""Words a second, from raw text to spans, beside a bare roberta-base in the same run."""

import gc
import json
import lzma
import time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import torch
import typer
from spacy.lang.en import English
from spacy.language import Language

import spacy_c2
from spacy_c2.models.encoder import pooling, ready
from spacy_c2.models.encoder.quick import Run
from spacy_c2.training.convert import read_labelled

_WARM_UP_CHARACTERS = 1000


class EncoderClock:
    """Adds up the time spent inside the shipped models' encoders."""

    def __init__(self) -> None:
        self.seconds = 0.0
        pool = pooling.pool_windows

        def timed(run: Run, windows: Any) -> Any:
            start = time.perf_counter()
            vectors = run(windows)
            self.seconds += time.perf_counter() - start
            return vectors

        def pool_timed(cutter: Any, doc: Any, run: Run, sums: Any) -> Any:
            return pool(cutter, doc, partial(timed, run), sums)

        pooling.pool_windows = ready.pool_windows = pool_timed


def seconds_for(nlp: Language, texts: list[str]) -> float:
    gc.collect()  # so that no pipeline pays for the one before
    start = time.perf_counter()
    for _ in nlp.pipe(texts, batch_size=16):
        pass
    return time.perf_counter() - start


def read_texts(corpus: Path, every: int) -> list[str]:
    if corpus.suffix != ".xz":
        return [doc.text for doc in read_labelled(English(), [corpus])][::every]
    with lzma.open(corpus, "rt", encoding="utf8") as rows:
        recordings = [json.loads(row)["turns"] for row in islice(rows, 0, None, every)]
    return ["\n".join(f"{t['speaker']}: {t['text']}" for t in turns) for turns in recordings]


def main(
    corpus: Path,
    every: int = 1,
    models: str = "default,medium,fast",
    precisions: str = "own",
    gpu_id: int = -1,
) -> None:
    """CORPUS is anything that `spacy-c2 convert` reads, or a .jsonl.xz of whole recordings.

    Each line of that has `turns` of `speaker` and `text`. --every 4 takes each fourth text.
    """
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    texts = read_texts(corpus, every)
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts)} texts, {words:,} words, {torch.get_num_threads()} threads")
    baseline = spacy.blank("en")
    baseline.add_pipe("transformer", config={"model": {"name": "FacebookAI/roberta-base"}})
    baseline.initialize()
    baseline(texts[0][:_WARM_UP_CHARACTERS])
    theirs = seconds_for(baseline, texts)
    print(f"roberta-base alone: {words / theirs:,.0f} words a second")
    clock = EncoderClock()
    for model in models.split(","):
        for precision in precisions.split(","):
            nlp = spacy_c2.load(model, precision=None if precision == "own" else precision)
            nlp(texts[0][:_WARM_UP_CHARACTERS])
            clock.seconds = 0
            ours = seconds_for(nlp, texts)
            print(
                f"{model}, {precision}: {words / ours:,.0f} words a second, "
                f"{theirs / ours:.1f} times, {1 - clock.seconds / ours:.0%} outside the encoder"
            )


if __name__ == "__main__":
    typer.run(main)
