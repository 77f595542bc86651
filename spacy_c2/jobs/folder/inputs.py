"""Finding the transcripts in a folder."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path

from ...readers import casts_beside, is_cast_file
from .record import recorded_names

# Hidden files, editors' locks and backups, and what systems and archivers leave about.
_LITTER = re.compile(
    r"\..*|~\$.*|.*~|#.*#|.*:Zone\.Identifier|desktop\.ini|(eh)?thumbs\.db|Icon\r"
    r"|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information",
    re.IGNORECASE | re.DOTALL,
)


class Inputs:
    """The files under `folder`, or just `files`. Each comes with the reason if it is unusable.

    It walks the folder each time, so that the list of its files is never held.
    """

    def __init__(
        self, folder: Path, files: Collection[Path], is_ignored: Callable[[Path], bool]
    ) -> None:
        self._folder, self._files, self._is_ignored = folder, files, is_ignored
        self.stray_casts: set[Path] = set()
        # Each record is read in the first walk, before this run locks its own.
        self._recorded_names = cache(recorded_names)

    def __iter__(self) -> Iterator[tuple[Path, str | None]]:
        for path in self._files:
            is_output = self._is_output(Path(os.path.realpath(path)))
            yield path, "This is an earlier run's output. Leave it out." if is_output else None
        if not self._files:
            yield from self._walk(self._folder, ())

    def _walk(self, folder: Path, above: tuple[Path, ...]) -> Iterator[tuple[Path, str | None]]:
        try:
            paths = [folder / name for name in sorted(os.listdir(folder))]
        except OSError as error:
            yield folder, f"The folder cannot be read ({error.strerror}). Check its permissions."
            return
        above, casts = (*above, folder.resolve()), set()
        for path in paths:
            real = Path(os.path.realpath(path))
            # A link to a folder above would never end.
            if _LITTER.fullmatch(path.name) or self._is_ignored(real) or real in above:
                continue
            if os.path.isdir(path):
                yield from self._walk(path, above)
            elif not os.path.isfile(path):
                yield path, "This is a broken link, a pipe or a device. Move it out of the folder."
            elif is_cast_file(path):
                casts.add(path)
            elif not self._is_output(real):
                yield path, None
        if casts:
            self.stray_casts |= casts.difference(*map(casts_beside, paths))

    def _is_output(self, path: Path) -> bool:
        return any(
            path.relative_to(folder).as_posix() in names
            for folder in path.parents
            if (names := self._recorded_names(folder))
        )
