"""The guard that keeps a command from writing over what it reads."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import C2Error
from ..readers import casts_beside

_PIPELINE_FILES = ("config.cfg", "meta.json", "tokenizer", "*/**/*")


def protect_inputs(
    output: str | Path | None, inputs: Iterable[str | Path | None], model: str | None = None
) -> None:
    """Refuse an output that is an input, under any name or link. Call this before any work.

    The cast beside an input counts, as do standard input ("-"), every file under a folder,
    and the files of the pipeline `model`. None stands for an option that was not given.
    """
    if output is None or not os.path.isfile(output):
        return
    target = os.stat(output)
    files: list[Path] = []
    for path in map(Path, filter(None, inputs)):
        files += path.rglob("*") if os.path.isdir(path) else [path, *casts_beside(path)]
    if model and os.path.isfile(Path(model, "config.cfg")):
        files += (file for pattern in _PIPELINE_FILES for file in Path(model).glob(pattern))
    for file in files:
        with suppress(OSError):  # reading it is what reports that
            if os.path.samestat(target, os.stat(0 if str(file) == "-" else file)):
                name = "standard input" if str(file) == "-" else file
                raise C2Error(
                    f"Writing {output} would destroy an input, {name}. Give another --output."
                )
