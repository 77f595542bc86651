"""Finds an encoder's files. Those of the shipped models are pinned to a revision and checked."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from ...errors import C2Error

FOLDER_VARIABLE = "SPACY_C2_ENCODERS"
PINS = Path(__file__).with_name("pins.json")


def pins() -> dict[str, Any]:
    """For each encoder's name, its `revision` on the hub and the `sha256` of each file."""
    return json.loads(PINS.read_text(encoding="utf8"))


def own_folder(name: str) -> Path | None:
    """Where the user keeps this encoder, if they keep encoders themselves."""
    parent = os.environ.get(FOLDER_VARIABLE)
    return Path(parent) / name.split("/")[-1] if parent else None


def may_get(name: str) -> bool:
    """False if this machine is set to work offline, and lacks this pinned encoder."""
    if folder := own_folder(name):
        return folder.is_dir()
    from huggingface_hub import constants, try_to_load_from_cache

    cached = try_to_load_from_cache(name, "model.safetensors", revision=pins()[name]["revision"])
    return isinstance(cached, str) or not constants.HF_HUB_OFFLINE


def find_pinned(name: str) -> Path:
    """The folder with a pinned encoder's files: the user's own, or else the hub's cache."""
    folder = own_folder(name)
    if folder is None:
        return _download(name)
    if missing := [file for file in pins()[name]["sha256"] if not (folder / file).is_file()]:
        raise C2Error(
            f"{FOLDER_VARIABLE} is set, and {folder} lacks {', '.join(missing)}. "
            f"Copy the files of {name} there, or unset the variable."
        )
    return folder


def check_pinned(name: str, folder: Path) -> None:
    for file, wanted in pins()[name]["sha256"].items():
        if checksum(folder / file) != wanted:
            raise C2Error(
                f"{(folder / file).resolve()} is not the file {file} of {name} at revision "
                f"{pins()[name]['revision']}. Delete it to download it again, "
                f"or point {FOLDER_VARIABLE} at a good copy."
            )


def find_for_training(name: str) -> str:
    """What to ask transformers for. An encoder that the user's folder lacks comes from the hub."""
    if Path(name).is_dir():
        return name
    own = own_folder(name)
    has_own = own is not None and own.is_dir()
    if name not in pins():
        return str(own) if has_own else name
    folder = find_pinned(name) if has_own else _download(name)
    check_pinned(name, folder)
    return str(folder)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(name: str) -> Path:
    """Asked for a commit, the hub's client makes no request for a file that it has."""
    from huggingface_hub import hf_hub_download

    pin = pins()[name]
    try:
        paths = [hf_hub_download(name, file, revision=pin["revision"]) for file in pin["sha256"]]
    except Exception as error:  # the client has no one class for its network errors
        raise C2Error(
            f"The encoder {name} cannot be downloaded from huggingface.co "
            f"({type(error).__name__}). Connect to the network once, or set {FOLDER_VARIABLE} "
            f"to a folder that holds a copy named {name.split('/')[-1]}."
        ) from None
    return Path(paths[0]).parent
