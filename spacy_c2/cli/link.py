import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from .. import writers
from . import options
from .folder_bar import folder_bar
from .progress_bar import progress_bar

# Apart from 1, a run that stopped, and 2, a mistake in the command line.
SOME_FILES_SKIPPED = 3


def link(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, one folder, or - for stdin.")
    ],
    cast: options.Cast = None,
    name_speakers: options.NameSpeakers = False,
    model: options.Model = "default",
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="P", help="Give no name below this score. [default: 0; text: 0.5]"
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(writers.FORMATS)}. [default: table; a folder: jsonl]"),
    ] = None,
    style: Annotated[str, typer.Option(help="For text: annotate, replace or light.")] = "annotate",
    output: Annotated[
        str | None,  # a Path would lose the slash that marks a folder
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, whose suffix sets the format, or FOLDER/.",
        ),
    ] = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    keep_action: options.KeepAction = False,
    gpu_id: options.GpuId = -1,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="For a folder: processes. [default: 1; a cluster: one a CPU]"
        ),
    ] = None,
    engine: Annotated[
        str | None, typer.Option(help="For a folder: local or ray. [default: local]")
    ] = None,
    ray_address: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Join this Ray cluster instead of starting one."),
    ] = None,
) -> None:
    """Say who each person mention in a transcript is."""
    from ..jobs import folder as folder_job
    from ..jobs.files import FileLinker
    from ..jobs.overwriting import protect_inputs

    settings: dict[str, Any] = {
        "model": model,
        "cast": cast,
        "name_speakers": name_speakers,
        "threshold": threshold,
        "style": style,
        "input_format": input_format,
        "encoding": encoding,
        "keep_action": keep_action,
        "gpu_id": gpu_id,
    }
    if found := folder_job.folder_and_files(paths, output, any((workers, engine, ray_address))):
        folder, files = found
        run = folder_job.choose_engine(engine, workers, ray_address, gpu_id)
        linker = folder_job.Linker(format=format or "jsonl", **settings)
        mention_text(style, linker.format)
        with folder_bar() as watcher:
            tally = folder_job.link_folder(folder, output, linker, run, watcher, files)
        mention_naming(linker.unnamed_label)
        typer.echo(f"spacy-c2: {tally}.", err=True)
        raise typer.Exit(SOME_FILES_SKIPPED if tally.skipped else 0)

    protect_inputs(output, [*paths, cast], model)
    format = format or (writers.format_for(output) if output else "table")
    job = FileLinker(format=format, **settings)
    mention_text(style, format)
    job.write(job.link(paths, progress_bar), Path(output) if output else sys.stdout.buffer)
    mention_naming(job.unnamed_label)


def mention_text(style: str, format: str) -> None:
    if style != "annotate" and format != "text":
        typer.echo(f"spacy-c2: --style has no effect on {format}. Add --format text.", err=True)


def mention_naming(label: str | None) -> None:
    if label:
        typer.echo(f"spacy-c2: To find out who {label} is, add --name-speakers.", err=True)
