"""Digests of content. Names and dates do not tell whether a file or a model has changed."""

import hashlib
import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...pretrained.names import SHIPPED, is_shipped, usable


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def value_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def model_folder(model: str) -> Path | None:
    """Where a trained or an installed pipeline is. None for a shipped or an unknown one."""
    if is_shipped(model):
        return None
    if (Path(model) / "config.cfg").is_file():
        return Path(model).resolve()
    spec = find_spec(model) if model.isidentifier() else None
    return Path(spec.origin).parent if spec and spec.origin and spec.parent == model else None


def model_digest(model: str) -> str:
    """An unknown model has no files. Loading it is what reports the mistake."""
    if is_shipped(model):
        files = {path.suffix: path for path in SHIPPED.glob(f"{usable(model)}.*")}
    elif folder := model_folder(model):
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    else:
        files = {}
    kept = (name for name, path in files.items() if path.is_file() and path.suffix != ".pyc")
    return value_digest({name: file_digest(files[name]) for name in kept})
