"""Keeps each shipped encoder in the user's cache, checked and with its change merged in."""

import gc
import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from os import fsync, utime
from pathlib import Path

import tokenizers
import transformers
from filelock import FileLock
from huggingface_hub import constants
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from ..models.encoder.ready import ReadyEncoder, Tensors

Parts = tuple[Tensors, dict[str, str]]
_LAYOUT = 1  # raise it when the same files would make another copy
_PATIENCE = 120  # seconds to wait for another process that is making the copy
# PyTorch reports a file that it cannot map as a RuntimeError.
_FILE_ERRORS = (OSError, RuntimeError, SafetensorError)


def digest_of(shipped: Sequence[Path], base: Sequence[Path]) -> str:
    """Of all that a copy is made from. The base's files are large, so their dates stand in."""
    dates = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in base]
    versions = (_LAYOUT, transformers.__version__, tokenizers.__version__)
    digest = hashlib.sha256(repr((versions, dates)).encode())
    for file in shipped:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:32]


def open_copy(name: str, digest: str, make: Callable[[], Parts], format: str) -> ReadyEncoder:
    """The encoder from its copy, which is made if need be. A cache that fails only costs time."""
    path = Path(constants.HF_ASSETS_CACHE, "spacy-c2", name, f"{digest}.safetensors")
    parts = None
    with suppress(*_FILE_ERRORS):
        if not _is_whole(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_name("lock"), timeout=_PATIENCE):
                if not _is_whole(path):
                    parts = make()
                    _replace_copy(path, *parts)
                    parts = None
                    gc.collect()  # or the whole model, which refers to itself, would linger
        return ReadyEncoder.open(path, format)
    return ReadyEncoder(*(parts or make()), format)


def _is_whole(path: Path) -> bool:
    """A copy holds its own date, so that any later write to it shows."""
    with suppress(*_FILE_ERRORS), safe_open(path, "pt") as file:
        return (file.metadata() or {}).get("date") == str(int(path.stat().st_mtime))
    return False


def _replace_copy(path: Path, tensors: Tensors, metadata: dict[str, str]) -> None:
    for outdated in set(path.parent.iterdir()) - {path.with_name("lock")}:
        with suppress(OSError):  # Windows keeps a file that another process has open
            outdated.unlink()
    date = int(time.time()) // 2 * 2 - 2  # in the past, and even, which every file system can store
    unfinished = path.with_suffix(".part")
    try:
        save_file(tensors, unfinished, metadata | {"date": str(date)})
        with unfinished.open("r+b") as file:
            fsync(file)
        unfinished.chmod(0o644)
        utime(unfinished, (date, date))
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
