"""The job: find what is left to do, have an engine do it, and save what comes back.

Only this process writes, so a stray or repeated worker cannot harm the output folder.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from ... import readers, writers
from ...errors import C2Error, C2Warning
from .inputs import find_inputs
from .linker import Linker
from .outputs import Outputs, open_outputs
from .tasks import Engine, Outcome, Task


@dataclass
class Tally:
    total: int
    linked: int = 0
    current: int = 0
    skipped: int = 0

    @property
    def seen(self) -> int:
        return self.linked + self.current + self.skipped

    def __str__(self) -> str:
        return f"{self.linked:,} linked, {self.current:,} already done, {self.skipped:,} skipped"


# Hears of each file once, with the reason if it is skipped.
Watcher = Callable[[Tally, str | None], None]


def only_folder(paths: Sequence[str], has_folder_options: bool) -> Path | None:
    """The folder that the paths name, or None if they name files."""
    folders = [Path(path) for path in paths if path != "-" and os.path.isdir(path)]
    if folders and len(paths) > 1:
        raise C2Error(f"{folders[0]} is a folder. Give one folder alone, or only files.")
    if not folders and has_folder_options:
        raise C2Error(
            f"There is no folder {paths[0]!r}, and --workers, --engine and --ray-address "
            "are for a folder. Name one, or leave them out."
        )
    return folders[0] if folders else None


def link_folder(
    folder: Path, output: Path | None, linker: Linker, engine: Engine, watcher: Watcher
) -> Tally:
    """Give `folder/NAME` the output `output/NAME.SUFFIX`, unless it has an up-to-date one."""
    folder, output = folder.absolute(), _checked_output(folder, output)
    ignored = {output.resolve(), *linker.own_paths}
    # The folder is walked twice, so that the list of its files is never held.
    tally = Tally(total=sum(1 for _ in find_inputs(folder, ignored)))
    if not tally.total:
        raise C2Error(f"There are no transcripts in {folder}. Check the path.")
    readers.check_shared_cast(linker.cast, tally.total)
    with open_outputs(output, folder) as outputs:
        job = _Job(folder, outputs, linker, tally, watcher)
        with closing(engine(linker.load, job.tasks(find_inputs(folder, ignored)))) as outcomes:
            for outcome in outcomes:
                job.finish(outcome)
    return tally


@dataclass
class _Job:
    folder: Path
    outputs: Outputs
    linker: Linker
    tally: Tally
    watcher: Watcher

    def tasks(self, inputs: Iterable[tuple[Path, str | None]]) -> Iterator[Task]:
        for path, problem in inputs:
            if problem:
                self._skip(path, problem)
                continue
            try:
                fingerprint = self.linker.fingerprint(path)
            except (C2Error, OSError) as error:
                self._skip(path, str(error))
                continue
            source = path.relative_to(self.folder).as_posix()
            if self.outputs.is_current(source + self.linker.suffix, fingerprint):
                self.tally.current += 1
                self.watcher(self.tally, None)
            else:
                yield Task(path, source, fingerprint)

    def finish(self, outcome: Outcome) -> None:
        task = outcome.task
        for message in outcome.warnings:
            # `warn` would remember every distinct message for good.
            warnings.warn_explicit(_about(task.path, message), C2Warning, str(task.path), 0)
        problem = outcome.error
        if problem is None:
            name = task.source + self.linker.suffix
            problem = self.outputs.save(name, outcome.output, task.fingerprint)
        if problem is None:
            self.tally.linked += 1
            self.watcher(self.tally, None)
        else:
            self._skip(task.path, problem)

    def _skip(self, path: Path, problem: str) -> None:
        self.tally.skipped += 1
        self.watcher(self.tally, _about(path, problem))


def _about(path: Path, message: str) -> str:
    return " ".join(f"{path}: {message.removeprefix(f'{path}: ')}".splitlines())


def _checked_output(folder: Path, output: Path | None) -> Path:
    if output is None:
        raise C2Error(f"{folder} is a folder. Give --output FOLDER for its outputs.")
    if output.resolve() == folder.resolve():
        raise C2Error(f"The outputs would lie among the inputs. Give --output {folder / 'linked'}.")
    if not output.is_dir() and (output.exists() or _has_format_suffix(output)):
        raise C2Error(
            f"{output} names a file, and each transcript in a folder gets its own output. "
            "Give --output FOLDER, and --format."
        )
    return output


def _has_format_suffix(path: Path) -> bool:
    with suppress(C2Error):
        return bool(writers.format_for(path))
    return False
