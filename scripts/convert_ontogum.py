"""Convert OntoGUM, or OntoNotes in its place, into parsed train, dev and test DocBins."""

import sys
from pathlib import Path

import typer
from convert_gum import names_in
from fetch import unpacked
from spacy.lang.en import English
from spacy.tokens import Doc

from spacy_c2 import C2Error
from spacy_c2.jobs.pipeline import load_saved
from spacy_c2.training.convert import add_parses, read_labelled, write_docbin
from spacy_c2.training.corpora.chains import chains_to_doc
from spacy_c2.training.corpora.conll import read_conll
from spacy_c2.training.corpora.corefud import read_corefud

WITH_SPEAKERS = ("conversation", "court", "interview", "podcast", "vlog")
ONTONOTES_FOLDERS = {"train": "train", "dev": "development", "test": "test"}


def ontogum_files(folder: Path, split: str) -> list[Path]:
    # GUM leaves out the text of its Reddit documents.
    names = [name for name in names_in(folder, split) if not name.startswith("GUM_reddit")]
    # The second place is that of GUM's own repository.
    home = folder / "ontogum" if (folder / "ontogum").is_dir() else folder / "coref/ontogum/conll"
    return [home / f"{name}.conll" for name in names]


def read_ontogum(folder: Path, split: str) -> list[Doc]:
    """The model compares speakers, which OntoGUM's own files leave out and GUM's dep/ has."""
    nlp, docs = English(), []
    for file in ontogum_files(folder, split):
        (chains,) = read_conll(file)
        if chains.genre in WITH_SPEAKERS:
            (spoken,) = read_corefud(folder / "dep" / f"{file.stem}.conllu")
            if len(spoken.words) != len(chains.words):
                sys.exit(f"{file} and its file in dep/ differ in length. Take both from one GUM.")
            chains.speakers = spoken.speakers
        docs.append(chains_to_doc(nlp, chains))
    return docs


def ontonotes_files(folder: Path, split: str) -> list[Path]:
    files = (folder / ONTONOTES_FOLDERS[split]).rglob("*gold_conll")
    if found := sorted(file for file in files if not {"arabic", "chinese"} & set(file.parts)):
        return found
    sys.exit(f"{folder / ONTONOTES_FOLDERS[split]} has no *gold_conll. Name CoNLL-2012's v4/data.")


def main(gum: str, output: Path, parser: str = "en_core_web_md", ontonotes: str = "none") -> None:
    """GUM is a folder, or "upstream"."""
    try:
        nlp = load_saved(parser)
    except C2Error:
        sys.exit(f"The parser {parser} cannot be loaded. Install it, or set vars.english.")
    folder = unpacked("gum", Path("downloads")) if (gum, ontonotes) == ("upstream", "none") else gum
    for split in ONTONOTES_FOLDERS:
        if ontonotes == "none":
            docs = read_ontogum(Path(folder), split)
        else:
            docs = read_labelled(English(), ontonotes_files(Path(ontonotes), split), "conll2012")
        add_parses(nlp, docs)
        write_docbin(docs, output / f"{split}.spacy")


if __name__ == "__main__":
    typer.run(main)
