"""Turn a pipeline trained from configs/default.cfg into weights that the package ships."""

import json
from pathlib import Path

import spacy
import typer
from transformers import AutoModel

from spacy_c2.architectures import head_shim
from spacy_c2.pretrained import FOLDER
from spacy_c2.pretrained.base import CHECKED_FILES, checksum, find_base
from spacy_c2.pretrained.weights import write_weights


def main(trained: Path, name: str, folder: Path = FOLDER) -> None:
    nlp = spacy.load(trained)
    encoder = dict(nlp.get_pipe_config("transformer")["model"])
    architecture = dict(nlp.get_pipe_config("c2_coref_linker")["model"])
    architecture["tok2vec"] = encoder | {"@architectures": "spacy_c2.Tok2VecTransformer.v1"}
    base = find_base(encoder["name"])
    shim = head_shim(nlp.get_pipe("c2_coref_linker").model)
    write_weights(
        folder / f"{name}.safetensors",
        shim.head,
        nlp.get_pipe("transformer").model.transformer,
        AutoModel.from_pretrained(base),
    )
    (folder / f"{name}.safetensors").chmod(0o644)
    manifest = {
        "architecture": architecture,
        "sizes": shim.sizes,
        "encoder": {
            "name": encoder["name"],
            "revision": base.name,
            "sha256": {file: checksum(base / file) for file in CHECKED_FILES},
        },
    }
    (folder / f"{name}.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf8")


if __name__ == "__main__":
    typer.run(main)
