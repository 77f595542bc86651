"""Turn a pipeline trained from an any-cast config into weights that the package ships."""

import json
from pathlib import Path

import spacy
import typer
from huggingface_hub import hf_hub_download
from spacy.language import Language
from torch.nn import Module
from transformers import AutoModel, AutoTokenizer

from spacy_c2.models.architectures import head_shim
from spacy_c2.models.encoder.files import PINS, checksum, find_for_training, pins
from spacy_c2.pretrained.loading import FOLDER
from spacy_c2.pretrained.weights import write_weights


def modules(nlp: Language) -> list[Module]:
    head = head_shim(nlp.get_pipe("c2_coref_linker").model).head
    return [head, nlp.get_pipe("transformer").model.transformer]


def pin(name: str) -> None:
    """Hold an encoder that no model has used yet to what its main branch has today."""
    vocabulary = AutoTokenizer.from_pretrained(name).vocab_files_names.values()
    files = {"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
    paths = [Path(hf_hub_download(name, file)) for file in sorted(files.union(vocabulary))]
    new = {"revision": paths[0].parent.name, "sha256": {p.name: checksum(p) for p in paths}}
    PINS.write_text(json.dumps(pins() | {name: new}, indent=2) + "\n", encoding="utf8")


def main(
    trained: Path,
    name: str,
    folder: Path = FOLDER,
    rank: int | None = typer.Option(None, help="Store the encoder's change in this rank."),
    encoding: str = typer.Option('{"precision": "bfloat16"}', help="Settings for prediction."),
) -> None:
    nlp = spacy.load(trained)
    encoder = dict(nlp.get_pipe_config("transformer")["model"])
    architecture = dict(nlp.get_pipe_config("c2_coref_linker")["model"])
    architecture["tok2vec"] = encoder | {"@architectures": "spacy_c2.Tok2VecTransformer.v1"}
    architecture["tok2vec"] |= json.loads(encoding)
    if encoder["name"] not in pins():
        pin(encoder["name"])
    untrained = AutoModel.from_pretrained(find_for_training(encoder["name"]))
    write_weights(folder / f"{name}.safetensors", *modules(nlp), untrained, rank)
    (folder / f"{name}.safetensors").chmod(0o644)
    manifest = {
        "architecture": architecture,
        "sizes": head_shim(nlp.get_pipe("c2_coref_linker").model).sizes,
        "encoder": {"name": encoder["name"]},
    }
    (folder / f"{name}.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf8")


if __name__ == "__main__":
    typer.run(main)
