"""Give everybody in a converted corpus other names, to see what a model owes to knowing them."""

from pathlib import Path
from random import Random

import typer
from spacy.lang.en import English

from spacy_c2.training.convert import read_docbin, write_docbin
from spacy_c2.training.renaming import renamed
from spacy_c2.training.scenes import doc_to_scene, scene_to_doc


def main(corpus: Path, output: Path, seed: int = 0) -> None:
    nlp, random = English(), Random(seed)
    scenes = (renamed(doc_to_scene(doc), random) for doc in read_docbin(nlp, corpus))
    write_docbin((scene_to_doc(nlp, scene) for scene in scenes), output)


if __name__ == "__main__":
    typer.run(main)
