"""Finding the transcripts in a folder."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from ...readers import is_cast_file
from .record import RECORD_NAME


def find_inputs(
    folder: Path, ignored: Collection[Path], _above: tuple[Path, ...] = ()
) -> Iterator[tuple[Path, str | None]]:
    """Each input, with the reason if it cannot be read. `ignored` holds resolved paths."""
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield folder, f"The folder cannot be read ({error.strerror}). Check its permissions."
        return
    above = (*_above, folder.resolve())
    for name in names:
        path = folder / name
        real = Path(os.path.realpath(path))
        # A link to a folder above would never end.
        if name.startswith(".") or real in ignored or real in above:
            continue
        if os.path.isdir(path):
            if not os.path.exists(path / RECORD_NAME):  # or it holds some run's outputs
                yield from find_inputs(path, ignored, above)
        elif not os.path.isfile(path):
            yield path, "This is a broken link, a pipe or a device. Move it out of the folder."
        elif not is_cast_file(path):
            yield path, None
