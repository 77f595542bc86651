"""Words a second, from raw text to spans, beside a bare roberta-base in the same run."""

import gc
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import torch
import typer
from spacy.lang.en import English
from spacy.language import Language

import spacy_c2
from spacy_c2.models.encoder import transformer
from spacy_c2.models.encoder.quick import Run
from spacy_c2.training.convert import read_labelled

MODELS = ("default", "medium", "fast")


class EncoderClock:
    """Adds up the time spent inside the shipped models' encoders."""

    def __init__(self) -> None:
        self.seconds = 0.0
        runner = transformer.runner

        def timed(run: Run, windows: Any) -> Any:
            start = time.perf_counter()
            vectors = run(windows)
            self.seconds += time.perf_counter() - start
            return vectors

        transformer.runner = lambda *arguments: partial(timed, runner(*arguments))


def seconds_for(nlp: Language, texts: list[str]) -> float:
    gc.collect()  # so that no pipeline pays for the one before
    start = time.perf_counter()
    for _ in nlp.pipe(texts, batch_size=16):
        pass
    return time.perf_counter() - start


def start_up(model: str) -> float:
    """A whole command on one line of text."""
    command = [sys.executable, "-m", "spacy_c2", "link", "-", "--model", model]
    start = time.perf_counter()
    subprocess.run(command, input=b"Ana: I am here.", capture_output=True, check=True)
    return time.perf_counter() - start


def main(corpus: Path, every: int = 1, precisions: str = "own", gpu_id: int = -1) -> None:
    """CORPUS is anything that `spacy-c2 convert` reads. --every 4 takes each fourth scene."""
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    texts = [doc.text for doc in read_labelled(English(), [corpus])][::every]
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts)} scenes, {words:,} words, {torch.get_num_threads()} threads")
    baseline = spacy.blank("en")
    baseline.add_pipe("transformer", config={"model": {"name": "FacebookAI/roberta-base"}})
    baseline.initialize()
    baseline(texts[0])
    theirs = seconds_for(baseline, texts)
    print(f"roberta-base alone: {words / theirs:,.0f} words a second")
    clock = EncoderClock()
    for model in MODELS:
        for precision in precisions.split(","):
            nlp = spacy_c2.load(model, precision=None if precision == "own" else precision)
            nlp(texts[0])
            clock.seconds = 0
            ours = seconds_for(nlp, texts)
            print(
                f"{model}, {precision}: {words / ours:,.0f} words a second, "
                f"{theirs / ours:.1f} times, {1 - clock.seconds / ours:.0%} outside the encoder"
            )
        print(f"{model}: {start_up(model):.1f} seconds to start")


if __name__ == "__main__":
    typer.run(main)
