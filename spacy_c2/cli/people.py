from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from . import options
from .folder_bar import folder_bar
from .link import SOME_FILES_SKIPPED, mention_naming

if TYPE_CHECKING:
    from ..jobs.people.archive import Archive


def people(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Transcripts or folders.")],
    cast: options.Cast = None,
    name_speakers: options.NameSpeakers = False,
    model: options.Model = "default",
    linked: options.Linked = None,
    format: Annotated[
        str | None, typer.Option(help="table, jsonl, csv or html. [default: table]")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Its suffix sets the format."),
    ] = None,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="List what was said to and about them.")
    ] = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    workers: options.Workers = 1,
) -> None:
    """List the people of many recordings: who speaks, is addressed and is talked about."""
    from ..jobs.overwriting import protect_inputs
    from ..jobs.people.directory import Directory
    from ..jobs.people.report import choose_format, report, save

    format = choose_format(format, output)
    protect_inputs(output, [*paths, cast, linked], model)
    settings: dict[str, Any] = {
        "model": model,
        "cast": cast,
        "input_format": input_format,
        "encoding": encoding,
    }
    settings["name_speakers"] = name_speakers
    with linked_archive(paths, linked, workers, settings) as archive:
        if name_speakers:
            archive.name_speakers()
        directory = Directory(archive, archive.cast)
        save(report(directory, archive, format, person), output)
        mention_naming(archive.linker.unnamed_label)
        doubtful = sum(bool(one.doubts) for one in directory.people)
        if doubtful and format in ("jsonl", "csv") and person is None:
            note = (
                f"Doubtful merges were not made ({doubtful:,}). The table and the page list them."
            )
            typer.echo(f"spacy-c2: {note}", err=True)


@contextmanager
def linked_archive(
    paths: list[str], linked: Path | None, workers: int, settings: dict[str, Any]
) -> Iterator["Archive"]:
    """Links as `link` does a folder, with its progress and its exit status."""
    from ..jobs.folder import Linker, choose_engine
    from ..jobs.people.archive import link_archive, linked_folder

    linker, engine = Linker(**settings), choose_engine(workers=workers)
    with linked_folder(linked) as folder:
        with folder_bar() as watcher:
            archive = link_archive(paths, folder, linker, engine, watcher)
        typer.echo(f"spacy-c2: {archive.tally}.", err=True)
        yield archive
    if archive.tally.skipped:
        raise typer.Exit(SOME_FILES_SKIPPED)
