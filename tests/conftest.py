import os
import string
import sys
from pathlib import Path

import pytest
from answers import EXAMPLE

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    """The folder of corpora, which the repository may not hold."""
    if not os.environ.get("SPACY_C2_DATA"):
        pytest.skip("SPACY_C2_DATA is not set")
    return Path(os.environ["SPACY_C2_DATA"])


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    """Runs the command in this process, which has spaCy loaded already."""
    from spacy_c2.cli import main

    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.txt").write_text(EXAMPLE)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spacy-c2", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def shipped():
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("c2_coref_linker")
    return nlp


@pytest.fixture(scope="session")
def fast():
    import spacy_c2

    return spacy_c2.load("fast")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random BERT that spells most words letter by letter."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = string.ascii_lowercase + string.digits
    words = "you he she my was the and did call tom ana raj but out".split()
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *string.punctuation, *words]
    entries += [f"##{letter}" for letter in letters]
    (folder / "vocab.txt").write_text("\n".join(entries))
    BertTokenizer(vocab={entry: i for i, entry in enumerate(entries)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(entries), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    from spacy.lang.en import English

    from spacy_c2.training.convert import read_labelled, write_docbin

    folder = tmp_path_factory.mktemp("corpus")
    (folder / "talk.txt").write_text(
        "Maya: Did {you|Ben} call {Tom}?\nBen: I tried, but {he|Tom} was out.\n---\n"
        "Ana: {Raj} and I cooked. {We|Ana+Raj} ate.\n"
        "Raj: {You|*} never know. I liked {your|Ana} pie.\n"
    )
    write_docbin(read_labelled(English(), [folder / "talk.txt"]), folder / "talk.spacy")
    return folder / "talk.spacy"


@pytest.fixture(scope="session")
def train(tiny_encoder, tiny_corpus, tmp_path_factory):
    """Runs `spacy train` on the tiny encoder and corpus, and loads the last checkpoint."""
    import spacy
    from spacy.cli.train import train as run

    def train(config="medium", steps=2, **overrides):
        folder = tmp_path_factory.mktemp("training")
        settings = {
            "paths.train": str(tiny_corpus),
            "paths.dev": str(tiny_corpus),
            "components.transformer.model.name": str(tiny_encoder),
            "components.transformer.model.frozen_layers": 0,
            "training.max_steps": steps,
            "training.optimizer.learn_rate.total_steps": steps,
            "training.eval_frequency": steps,
            "training.optimizer.learn_rate.initial_rate": 0.001,
            "training.batcher.size": 1 if config == "paper" else 30,
        }
        run(ROOT / "configs" / f"{config}.cfg", folder, overrides=settings | overrides)
        return spacy.load(folder / "model-last")

    return train


@pytest.fixture(scope="session")
def trained(train):
    return train(steps=120, **{"components.transformer.model.rank": None})
