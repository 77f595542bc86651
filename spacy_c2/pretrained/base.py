"""Finds the base encoder of a shipped model, and verifies it."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from spacy_transformers.data_classes import HFObjects
from thinc.api import get_torch_default_device
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from ..errors import C2Error
from ..models.encoder.transformer import finish_loading
from ..models.forks import guard_forks
from .names import FOLDER_VARIABLE

CHECKED_FILES = ("model.safetensors", "tokenizer.json")
_FILES = (*CHECKED_FILES, "config.json", "tokenizer_config.json")


def load_base(model: Any, encoder: dict[str, Any]) -> None:
    """Load the encoder that a manifest describes into a TransformerModel."""
    guard_forks()
    name, vocabulary = encoder["name"], encoder["vocabulary"]
    folder = find_base(name, vocabulary)
    if _first_changed(folder, encoder):  # the hub's main branch may have moved on
        folder = find_base(name, vocabulary, encoder["revision"])
        if file := _first_changed(folder, encoder):
            raise C2Error(
                f"{folder / file} is not the file of {name!r} that the model was trained on. "
                f"Delete it to download it again, or point {FOLDER_VARIABLE} at a good copy."
            )
    with _quietly():
        config = AutoConfig.from_pretrained(folder, **model._init_transformer_config)
        transformer = AutoModel.from_pretrained(folder, config=config, use_safetensors=True)
        tokenizer = AutoTokenizer.from_pretrained(folder, **model._init_tokenizer_config)
    # No head reads the pooler, and one made at random would make each saved copy differ.
    for weights in transformer.pooler.parameters():
        weights.data = weights.new_zeros(weights.shape)
    # Saved pipelines should name the encoder, and not this machine's folder.
    transformer.config.name_or_path = tokenizer.name_or_path = name
    entries = (folder / vocabulary[0]).read_bytes()
    loaded = HFObjects(tokenizer, transformer.to(get_torch_default_device()), entries)
    model.attrs["set_transformer"](model, loaded)
    finish_loading(model, name)


def find_base(name: str, vocabulary: Sequence[str], revision: str = "main") -> Path:
    """The folder with an encoder's files: the user's own, or else the hub's cache."""
    files = [*_FILES, *vocabulary]
    if own := os.environ.get(FOLDER_VARIABLE):
        folder = Path(own) / name.split("/")[-1]
        if missing := [file for file in files if not (folder / file).is_file()]:
            raise C2Error(
                f"{FOLDER_VARIABLE} is set, and {folder} lacks {', '.join(missing)}. "
                f"Copy the files of {name} there, or unset the variable."
            )
        return folder
    try:
        return [_fetch(name, file, revision) for file in files][0].parent
    except Exception as error:  # the hub's client has no one class for its network errors
        raise C2Error(
            f"The encoder {name} cannot be downloaded from huggingface.co "
            f"({type(error).__name__}). Connect to the network once, or set {FOLDER_VARIABLE} "
            f"to a folder that holds a copy named {name.split('/')[-1]}."
        ) from None


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _quietly() -> Iterator[None]:
    """Without a progress bar, or a report of the layers that are left out on purpose."""
    had_bars, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _first_changed(folder: Path, encoder: dict[str, Any]) -> str | None:
    sums = encoder["sha256"]
    return next((file for file in sums if checksum(folder / file) != sums[file]), None)


def _fetch(name: str, file: str, revision: str) -> Path:
    try:
        return Path(hf_hub_download(name, file, revision=revision, local_files_only=True))
    except LocalEntryNotFoundError:
        return Path(hf_hub_download(name, file, revision=revision))
