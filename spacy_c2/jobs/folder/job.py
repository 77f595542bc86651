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
from .inputs import Inputs
from .linker import Linker
from .outputs import Outputs, open_outputs
from .tasks import Engine, Outcome, Task, attempt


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


def folder_and_files(
    paths: Sequence[str], output: str | None, has_folder_options: bool
) -> tuple[Path, list[Path]] | None:
    """The folder whose tree the outputs mirror, and the files if only some are named.

    None if the results go to one file or to standard output.
    """
    if folders := [Path(path) for path in paths if path != "-" and os.path.isdir(path)]:
        if len(paths) > 1:
            raise C2Error(f"{folders[0]} is a folder. Give one folder alone, or only files.")
        return folders[0], []
    if output and (output.endswith(("/", os.sep)) or os.path.isdir(output)):
        if missing := [path for path in paths if not os.path.isfile(path)]:
            raise C2Error(
                f"{output} is a folder, where each output is named after a file, and "
                f"{missing[0]!r} is no file. Check the path, or give --output FILE."
            )
        files = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))
        return Path(os.path.commonpath([file.parent for file in files])), files
    if has_folder_options:
        raise C2Error(
            f"There is no folder {paths[0]!r}, and --workers, --engine and --ray-address "
            "are for a folder. Name one, or leave them out."
        )
    return None


def link_folder(
    folder: Path,
    output: str | Path | None,
    linker: Linker,
    engine: Engine,
    watcher: Watcher,
    files: Sequence[Path] = (),
    on_done: Callable[[Task], None] = lambda task: None,
) -> Tally:
    """Give `folder/NAME` the output `output/NAME.SUFFIX`, unless it has an up-to-date one.

    `on_done` hears of each file that has such an output, whether new or old.
    """
    folder, output = folder.absolute(), _checked_output(folder, output)
    mirror = output.resolve()

    def is_ignored(path: Path) -> bool:
        # The record cannot tell this run's own outputs: it is locked, and may have been lost.
        if path.suffix == linker.suffix and mirror in path.parents:
            return os.path.isfile(folder / path.relative_to(mirror).with_suffix(""))
        return path in linker.own_paths

    inputs = Inputs(folder, files, is_ignored)
    tally = Tally(total=sum(1 for _ in inputs))
    if not tally.total:
        raise C2Error(f"There are no transcripts in {folder}. Check the path.")
    for cast in sorted(inputs.stray_casts):
        _warn(cast, "This cast is not used. Name it NAME.cast.yml, after a transcript beside it.")
    readers.check_shared_cast(linker.shared_cast, tally.total)
    with open_outputs(output, folder) as outputs:
        job = _Job(folder, outputs, linker, tally, watcher, on_done)
        with closing(engine(linker.load, job.tasks(inputs))) as outcomes:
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
    on_done: Callable[[Task], None]

    def tasks(self, inputs: Iterable[tuple[Path, str | None]]) -> Iterator[Task]:
        has_work = False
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
            task, name = Task(path, source, fingerprint), source + self.linker.suffix
            if self.outputs.claim_if_current(name, path, fingerprint):
                self.tally.current += 1
                self.on_done(task)
                self.watcher(self.tally, None)
                continue
            problem = self.outputs.other_owner(name, path)
            if not problem and not has_work:  # no model is loaded for unreadable files alone
                problem = attempt(self._read, task).error
            if problem:
                self._skip(path, problem)
            else:
                has_work = True
                yield task

    def _read(self, task: Task) -> Outcome:
        self.linker.read(task.path)
        return Outcome(task)

    def finish(self, outcome: Outcome) -> None:
        task = outcome.task
        for message in outcome.warnings:
            _warn(task.path, message)
        problem = outcome.error
        if problem is None:
            name = task.source + self.linker.suffix
            problem = self.outputs.save(name, task.path, outcome.output, task.fingerprint)
        if problem is None:
            self.tally.linked += 1
            self.on_done(task)
            self.watcher(self.tally, None)
        else:
            self._skip(task.path, problem)

    def _skip(self, path: Path, problem: str) -> None:
        self.tally.skipped += 1
        self.watcher(self.tally, _about(path, problem))


def _warn(path: Path, message: str) -> None:
    # `warn` would remember every distinct message for good.
    warnings.warn_explicit(_about(path, message), C2Warning, str(path), 0)


def _about(path: Path, message: str) -> str:
    return " ".join(f"{path}: {message.removeprefix(f'{path}: ')}".splitlines())


def _checked_output(folder: Path, given: str | Path | None) -> Path:
    if given is None:
        raise C2Error(f"{folder} is a folder. Give --output FOLDER for its outputs.")
    output = Path(given)
    if output.resolve() == folder.resolve():
        raise C2Error(f"The outputs would lie among the inputs. Give --output {folder / 'linked'}.")
    if not output.is_dir() and (output.exists() or _has_format_suffix(given)):
        raise C2Error(
            f"{output} names a file, and each transcript in a folder gets its own output. "
            "Give --output FOLDER, and --format."
        )
    return output


def _has_format_suffix(path: str | Path) -> bool:
    with suppress(C2Error):
        return bool(writers.format_for(path)) and not str(path).endswith(("/", os.sep))
    return False
