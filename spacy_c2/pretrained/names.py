"""Which shipped model a name means. Imports no spaCy, since a folder job asks before loading."""

import json
import os
from pathlib import Path

SHIPPED = Path(__file__).parent
FOLDER_VARIABLE = "SPACY_C2_ENCODERS"


def is_shipped(model: str) -> bool:
    """A pipeline of the user's own in a folder called medium keeps that name."""
    if model == "medium" and (Path(model) / "config.cfg").is_file():
        return False
    return any(path.stem == model for path in SHIPPED.glob("*.json"))


def usable(name: str) -> str:
    """A machine that is set up offline with the smaller encoder alone gets the smaller model."""
    if name == "default" and not _may_get_encoder(name) and _may_get_encoder("medium"):
        return "medium"
    return name


def _may_get_encoder(model: str) -> bool:
    name = json.loads((SHIPPED / f"{model}.json").read_text(encoding="utf8"))["encoder"]["name"]
    if own := os.environ.get(FOLDER_VARIABLE):
        return (Path(own) / name.split("/")[-1]).is_dir()
    from huggingface_hub import constants, try_to_load_from_cache

    is_cached = isinstance(try_to_load_from_cache(name, "model.safetensors"), str)
    return is_cached or not constants.HF_HUB_OFFLINE
