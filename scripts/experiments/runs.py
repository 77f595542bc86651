"""Trains one row of an experiment with `spacy train`, scores it, and keeps the result."""

import hashlib
import json
import shutil
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config, set_dot_to_object
from thinc.api import Config

from spacy_c2.scoring.scorer import score_examples
from spacy_c2.training.convert import read_docbin
from spacy_c2.training.examples import make_example
from spacy_c2.writers.files import write_whole

MODEL = "components.c2_coref_linker.model"
Result = dict[str, Any]


@dataclass
class Experiment:
    config: Path
    train: Path
    dev: Path
    test: Path
    folder: Path
    given_mentions: bool
    count: Callable[[Sequence[Example]], list[Any]]  # what the bootstrap needs of each document
    gpu_id: int = -1
    scorer: Callable[[Sequence[Example]], Result] = score_examples

    def run(self, name: str, seed: int, changes: Mapping[str, Any]) -> Result:
        """A run whose config and data are unchanged since it finished is not repeated."""
        folder = self.folder / f"{name}-seed{seed}"
        config = self._config({"system.seed": seed, **changes})
        digest = hashlib.sha256(config.to_bytes())
        for corpus in (self.train, self.dev, self.test):
            digest.update(corpus.read_bytes())
        saved = folder / "result.json"
        if saved.exists() and (old := json.loads(saved.read_bytes()))["key"] == digest.hexdigest():
            return old
        print(f"Training {folder.name}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        config.to_disk(folder / "config.cfg")
        start = time.perf_counter()
        self._train(folder)
        seconds = round(time.perf_counter() - start)
        nlp = spacy.load(folder / "model-best")
        keep_caching(nlp)
        result = {"key": digest.hexdigest(), "seed": seed, "seconds": seconds}
        result |= {"dev": nlp.meta["performance"], **self.score(nlp)}
        shutil.rmtree(folder / "model-last")
        write_json(saved, result)
        return result

    def score(self, nlp: Language) -> Result:
        references = self.references(nlp)
        answers = nlp.pipe(make_example(doc, self.given_mentions).predicted for doc in references)
        examples = [Example(*pair) for pair in zip(answers, references, strict=True)]
        return {"test": self.scorer(examples), "counts": self.count(examples)}

    def references(self, nlp: Language) -> list[Doc]:
        return read_docbin(nlp, self.test)

    def _config(self, changes: Mapping[str, Any]) -> Config:
        config = load_config(self.config)
        paths = {"paths.train": str(self.train), "paths.dev": str(self.dev)}
        for name, value in {**paths, **changes}.items():
            set_dot_to_object(config, name, value)
        return config

    def _train(self, folder: Path) -> None:
        # In this process, since importing spaCy and loading an encoder are much of a short run.
        with (folder / "log.txt").open("w", encoding="utf8") as log, redirect_stdout(log):
            train(folder / "config.cfg", folder, use_gpu=self.gpu_id)


def keep_caching(nlp: Language) -> None:
    """A frozen encoder adds to its cache only once initialized, and the test set belongs there."""
    for layer in nlp.get_pipe("c2_coref_linker").model.walk():
        if layer.name == "frozen_transformer":
            layer.initialize()


def budget(steps: int, evaluations: int) -> dict[str, int]:
    if evaluations < 1 or steps < 1 or steps % evaluations:
        sys.exit(f"{steps} steps cannot be split into {evaluations} evaluations. Change either.")
    return {
        "training.max_steps": steps,
        "training.optimizer.learn_rate.total_steps": steps,
        "training.eval_frequency": steps // evaluations,
    }


def numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        sys.exit(f"{text!r} is not a list of numbers. Write it like 0,1,2.")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1) + "\n")


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, [text.encode()])
