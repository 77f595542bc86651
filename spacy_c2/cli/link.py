import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import writers
from . import options
from .folder_bar import folder_bar
from .progress_bar import progress_bar

if TYPE_CHECKING:
    from spacy.tokens import Doc

_REWRITE_THRESHOLD = 0.5
# Apart from 1, a run that stopped, and 2, a mistake in the command line.
_SOME_FILES_SKIPPED = 3


def link(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, one folder, or - for stdin.")
    ],
    cast: options.Cast = None,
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
        Path | None,
        typer.Option(
            "--output", "-o", help="A file, whose suffix sets the format. For a folder, a folder."
        ),
    ] = None,
    input_format: options.InputFormat = None,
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
    from .. import readers
    from ..jobs import folder as folder_job
    from ..jobs.overwriting import protect_inputs

    rewrite_threshold = _REWRITE_THRESHOLD if threshold is None else threshold
    if folder := folder_job.only_folder(paths, any((workers, engine, ray_address))):
        run = folder_job.choose_engine(engine, workers, ray_address, gpu_id)
        linker = folder_job.Linker(
            model=model,
            cast=cast,
            threshold=threshold,
            format=format or "jsonl",
            style=style,
            rewrite_threshold=rewrite_threshold,
            input_format=input_format,
            gpu_id=gpu_id,
        )
        with folder_bar() as watcher:
            tally = folder_job.link_folder(folder, output, linker, run, watcher)
        typer.echo(f"spacy-c2: {tally}.", err=True)
        raise typer.Exit(_SOME_FILES_SKIPPED if tally.skipped else 0)

    protect_inputs(output, [*paths, cast], model)
    shared = readers.read_cast(cast) if cast else []
    readers.check_shared_cast(shared, len(paths))
    format = format or (writers.format_for(output) if output else "table")

    def results() -> Iterator[tuple[str, "Doc"]]:
        # Every file is read first, so that a mistake shows before the model has loaded.
        inputs = [
            (path, readers.read(path, input_format=input_format), readers.cast_for(path, shared))
            for path in paths
        ]
        from ..jobs.pipeline import link_turns, open_pipeline

        nlp = open_pipeline(model, threshold, gpu_id)
        for path, turns, members in inputs:
            source = "stdin" if path == "-" else path
            with progress_bar(source):
                doc = link_turns(nlp, turns, members)
            yield source, doc

    settings: dict[str, Any] = {"style": style, "threshold": rewrite_threshold}
    if output:
        writers.write_file(results(), format, output, **settings)
    else:
        writers.write(results(), format, sys.stdout.buffer, **settings)
