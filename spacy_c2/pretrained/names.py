"""Which shipped model a name means. Imports no spaCy, since a folder job asks before loading."""

import json
from pathlib import Path

from ..models.encoder.files import may_get

SHIPPED = Path(__file__).parent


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
    manifest = json.loads((SHIPPED / f"{model}.json").read_text(encoding="utf8"))
    return may_get(manifest["encoder"]["name"])
