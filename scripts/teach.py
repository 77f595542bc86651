"""Have a model go through varied training conversations, and keep what it makes of each."""

import json
import sys
from itertools import islice
from pathlib import Path

import spacy
import typer
from spacy.util import load_config
from thinc.api import xp2torch

from spacy_c2.annotations.gold import get_gold
from spacy_c2.models.architectures import head_shim
from spacy_c2.models.conversation import read_conversation
from spacy_c2.pretrained.loading import load_model
from spacy_c2.training.examples import create_varied_corpus
from spacy_c2.training.lessons import write_lesson


def main(
    corpus: Path,
    output: Path,
    count: int = typer.Option(700, help="Conversations, or pieces of them."),
    teacher: str = "default",
    config: Path = Path("configs/default.cfg"),
    reader: str = typer.Option("{}", help="Settings that replace those of the config's reader."),
) -> None:
    """CORPUS is a DocBin, or a folder of them. Earlier lessons in OUTPUT are replaced."""
    settings = load_config(config, {"paths.train": str(corpus)}, interpolate=True)["corpora"]
    del settings["train"]["@readers"]
    read = create_varied_corpus(**settings["train"] | json.loads(reader))
    model, _ = load_model(teacher)
    head = head_shim(model).head.eval()
    output.mkdir(parents=True, exist_ok=True)
    for earlier in output.glob("lesson-*.safetensors"):
        earlier.unlink()
    for number, example in enumerate(islice(read(spacy.blank("en")), count)):
        [vectors] = model.layers[0].predict([example.predicted])
        conversation = read_conversation(example.predicted)
        lesson = head.teach(conversation, get_gold(example.reference), xp2torch(vectors))
        write_lesson(example.reference, lesson, output / f"lesson-{number:05}.safetensors")
    print(f"Wrote {count} lessons to {output}", file=sys.stderr)


if __name__ == "__main__":
    typer.run(main)
