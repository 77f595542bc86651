import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import writers
from . import options
from .progress_bar import progress_bar

if TYPE_CHECKING:
    from spacy.tokens import Doc

_REWRITE_THRESHOLD = 0.5


def link(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, or - for stdin.")],
    cast: options.Cast = None,
    model: options.Model = "default",
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="P", help="Give no name below this score. [default: 0; text: 0.5]"
        ),
    ] = None,
    format: Annotated[
        str | None, typer.Option(help=f"{', '.join(writers.FORMATS)}. [default: table]")
    ] = None,
    style: Annotated[str, typer.Option(help="For text: annotate or replace.")] = "annotate",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file, whose suffix sets the format.")
    ] = None,
    input_format: options.InputFormat = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Say who each person mention in a transcript is."""
    from .. import readers

    shared = readers.read_cast(cast) if cast else []
    readers.check_shared_cast(shared, len(paths))
    format = format or (writers.format_for(output) if output else "table")

    def results() -> Iterator[tuple[str, "Doc"]]:
        # Every file is read first, so that a mistake shows before the model has loaded.
        inputs = [
            (path, readers.read(path, input_format=input_format), readers.cast_for(path, shared))
            for path in paths
        ]
        from ..pipeline import link_turns, open_pipeline

        nlp = open_pipeline(model, threshold, gpu_id)
        for path, turns, members in inputs:
            source = "stdin" if path == "-" else path
            with progress_bar(source):
                doc = link_turns(nlp, turns, members)
            yield source, doc

    settings: dict[str, Any] = {
        "style": style,
        "threshold": _REWRITE_THRESHOLD if threshold is None else threshold,
    }
    if output:
        writers.write_file(results(), format, output, **settings)
    else:
        writers.write(results(), format, sys.stdout.buffer, **settings)
