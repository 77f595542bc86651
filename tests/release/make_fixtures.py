"""Writes what release 0.1.0 (commit 011a9f2) stores, for later code to open.

    git worktree add ../release 011a9f2
    PYTHONPATH=../release python tests/release/make_fixtures.py

The files are a promise. If a test of them fails, mend the code, and do not write them again.
"""

import json
import os
import string
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import released_program
import spacy
import torch
from spacy.cli.train import train
from spacy.tokens import DocBin
from transformers import BertConfig, BertModel, BertTokenizer

import spacy_c2

HERE = Path(__file__).resolve().parent
RELEASE = Path(spacy_c2.__file__).resolve().parent.parent
FILES = {
    "calls/monday.txt": "Maya: Did you call Tom?\nBen: I tried, but he was out.\n",
    "calls/2024/lunch.vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\n"
    "<v SPEAKER_00>Raj and I cooked. We ate.\n\n00:04.000 --> 00:06.000\n"
    "<v Raj>You never know. I liked your pie.\n",
    "calls/2024/lunch.cast.yml": "SPEAKER_00: Ana\n",
    "casts/entries.yml": "- name: Tom Hale\n  id: t1\n  aliases: [Tom]\n  pronouns: he/him\n- Bea",
    "casts/entries.json": '[{"name": "Tom Hale", "id": 7, "aliases": ["Tom"]}, "Bea"]',
    "casts/table.csv": "name,aliases,pronouns\nTom Hale,Tom; Dr Hale,he/him\n",
    "casts/lines.txt": "Tom Hale: Tom, Dr Hale\nBea\n",
    "marked.txt": "# cast: Maya, Ben\nMaya: Did {you|Ben} call {Tom}?\n"
    "Ben: I tried, but {he|Tom} was out.\n---\n"
    "Ana: {Raj} and I cooked. {We|Ana+Raj} ate.\n"
    "Raj: {You|*} never know. I liked {your|Ana} pie.\n---\n# A comment.\n"
    "Lee: A {clerk|?clerk} said {she|?clerk} saw {him|?}, so {we|Lee+} told {them|?clients+}.\n",
}
MODEL = "components.c2_coref_linker.model"
ENCODER = {"components.transformer.model.name": "encoder"}
PIPELINES = {
    "any_cast": ("medium", 200, {f"{MODEL}.width": 16, f"{MODEL}.pair_width": 8, **ENCODER}),
    "paper": ("paper", 100, {f"{MODEL}.hidden_width": 8, **ENCODER}),
}


def make_encoder():
    letters = string.ascii_lowercase
    words = "you he she we your was and did call tom ana raj but out".split()
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *".,:?", *words]
    entries += [f"##{letter}" for letter in letters]
    BertTokenizer(vocab={entry: i for i, entry in enumerate(entries)}).save_pretrained("encoder")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(entries), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained("encoder")


def make_pipeline(name, config, steps, overrides):
    settings = {
        "paths.train": "corpus.spacy",
        "paths.dev": "corpus.spacy",
        "components.transformer.model.frozen_layers": 0,
        "components.transformer.model.mixed_precision": False,
        "training.max_steps": steps,
        "training.eval_frequency": steps,
        "training.optimizer.learn_rate.total_steps": steps,
        "training.optimizer.learn_rate.initial_rate": 0.003,
        "training.batcher.size": 1 if config == "paper" else 40,
    }
    train(RELEASE / "configs" / f"{config}.cfg", "training", overrides=settings | overrides)
    Path("training/model-last").rename(name)


def main():
    from spacy_c2.readers import read_cast

    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    command = released_program.command
    command("convert marked.txt --output corpus.spacy")
    make_encoder()
    for name, recipe in PIPELINES.items():
        make_pipeline(name, *recipe)
    Path("encoder").rename("training/encoder")  # a saved pipeline must not need it
    command("link calls/monday.txt calls/2024/lunch.vtt --model any_cast -o linked.spacy")
    command("link calls --model any_cast --output outputs")
    Path("turns.jsonl").write_text(command("read calls/2024/lunch.vtt"))
    with tarfile.open(HERE / "stored.tar.xz", "w:xz") as archive:
        for name in sorted(set(os.listdir()) - {"training"}):
            archive.add(name, filter=lambda file: file.replace(uname="", gname="", deep=False))

    def stored(path):
        docs = DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
        return [released_program.describe(doc) for doc in docs]

    pinned = {
        "answers": {name: released_program.answers(name) for name in PIPELINES},
        "docbins": {name: stored(name) for name in ("linked.spacy", "corpus.spacy")},
        "casts": {name: read_cast(name) for name in FILES if "cast" in name},
        "program": released_program.main(),
    }
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in pinned.items())
    (HERE / "pinned.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=RELEASE, text=True)
    if not commit.startswith("011a9f2"):
        sys.exit(f"{RELEASE} is not the release. Put a checkout of it on PYTHONPATH.")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
