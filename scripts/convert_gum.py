"""Convert GUM by split: its spoken genres for scoring, and all that may ship for training."""

import re
import sys
from pathlib import Path

import typer
from spacy.lang.en import English

from spacy_c2.training.convert import read_labelled, write_docbin

SPOKEN = ("conversation", "interview", "vlog")
# Podcasts are left out because their texts are for non-commercial use only.
MAY_SHIP = (*SPOKEN, "court", "bio", "news")


def names_in(folder: Path, split: str) -> list[str]:
    if not (folder / "splits.md").is_file():
        sys.exit(f"{folder} has no splits.md. Name the folder that holds GUM.")
    sections = (folder / "splits.md").read_text(encoding="utf8").split("\n## ")
    listing = next(section for section in sections if section.split()[0] == split)
    return re.findall(r"GUM_\w+", listing)


def files_of(folder: Path, split: str, genres: tuple[str, ...]) -> list[Path]:
    names = [name for name in names_in(folder, split) if name.split("_")[1] in genres]
    return [folder / "dep" / f"{name}.conllu" for name in names]


def main(folder: Path, train: Path, scoring: Path) -> None:
    nlp = English()
    write_docbin(read_labelled(nlp, files_of(folder, "train", MAY_SHIP)), train)
    for split in ("dev", "test"):
        files = files_of(folder, split, SPOKEN)
        write_docbin(read_labelled(nlp, files), scoring / f"gum-{split}.spacy")
        write_docbin(read_labelled(nlp, files, lower=True), scoring / f"gum-{split}-lower.spacy")


if __name__ == "__main__":
    typer.run(main)
