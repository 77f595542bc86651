"""Many transcripts with their answers, which a folder job makes and which are read one by one."""

import json
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import C2Error, C2Warning
from ...people.cast import Member, parse_cast
from ..folder import Linker, Tally, link_folder
from ..folder.inputs import Inputs
from ..folder.job import Watcher
from ..folder.tasks import Engine, Task
from .recording import Guess, Recording, make_recording
from .spellings import is_nameless


@dataclass
class Archive:
    """It can be read many times, and holds one recording at a time."""

    linker: Linker
    linked: Path
    done: list[Task]
    tally: Tally
    _guesses: dict[str, list[Guess]] = field(default_factory=dict)

    def name_speakers(self) -> None:
        """From now on, a label such as SPEAKER_00 comes with the name that its recording shows."""
        for recording in self:
            if any(is_nameless(label) for line in recording.lines for label in line.speakers):
                from .guessing import guess_names  # it imports torch

                self._guesses[recording.source] = guess_names(recording)

    @property
    def cast(self) -> list[Member]:
        return parse_cast(self.linker.shared_cast)

    def __iter__(self) -> Iterator[Recording]:
        for task in self.done:
            with warnings.catch_warnings(action="ignore", category=C2Warning):  # linking gave them
                turns, cast = self.linker.read(task.path)
                if self.linker.fingerprint(task.path) != task.fingerprint:
                    raise C2Error(f"{task.path} changed after it was linked. Run this again.")
                with (self.linked / (task.source + self.linker.suffix)).open("rb") as rows:
                    recording = make_recording(task.source, turns, cast, map(json.loads, rows))
            recording.guesses = self._guesses.get(task.source, ())
            yield recording


@contextmanager
def linked_folder(given: Path | None) -> Iterator[Path]:
    """The user's folder of outputs, or else one that is deleted afterwards."""
    if given is None:
        with TemporaryDirectory(prefix="spacy-c2-") as folder:
            yield Path(folder)
    elif given.exists() and not given.is_dir():
        raise C2Error(f"{given} is a file. Give --linked the folder that `link --output` wrote.")
    else:
        yield given


def link_archive(
    paths: Sequence[str], linked: Path, linker: Linker, engine: Engine, watcher: Watcher
) -> Archive:
    """Link whatever `linked` has no up-to-date output for."""
    folder, files = _folder_and_files(paths, linker)
    if linked.resolve() == folder.resolve():
        raise C2Error(f"The outputs would lie among the inputs. Give --linked {folder / 'linked'}.")
    done: list[Task] = []
    tally = link_folder(folder, f"{linked}{os.sep}", linker, engine, watcher, files, done.append)
    if not done:
        raise C2Error(f"No transcript in {', '.join(paths)} could be read. Check the path.")
    return Archive(linker, linked, sorted(done, key=lambda task: task.source), tally)


def _folder_and_files(paths: Sequence[str], linker: Linker) -> tuple[Path, list[Path]]:
    """The folder that holds everything, and the files unless it is all of that folder."""
    if missing := [path for path in paths if not os.path.exists(path)]:
        raise C2Error(f"There is no file or folder {missing[0]!r}. Check the path.")
    places = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))
    if len(places) == 1 and places[0].is_dir():
        return places[0], []
    files: list[Path] = []
    for place in places:
        walk = Inputs(place, () if place.is_dir() else [place], linker.own_paths.__contains__)
        files += (path for path, _ in walk)
    if not files:
        raise C2Error(f"There are no transcripts in {', '.join(paths)}. Check the paths.")
    top = os.path.commonpath([place if place.is_dir() else place.parent for place in places])
    return Path(top), list(dict.fromkeys(files))
