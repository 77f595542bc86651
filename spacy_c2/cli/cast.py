import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import C2Error
from . import options

_OTHER_CAST_FORMATS = (".json", ".csv", ".tsv")


def cast(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A transcript, or - for stdin.")],
    cast: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Names to match the labels to, such as the attendees."),
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="NAME_OR_DIR", help="Every model gives the same names.")
    ] = "default",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A .yml file to write.")
    ] = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Work out who SPEAKER_00 is, and write a cast file to correct."""
    from ..jobs.files import FileLinker
    from ..jobs.overwriting import protect_inputs

    if output and output.suffix.lower() in _OTHER_CAST_FORMATS:
        raise C2Error(f"The cast is written as YAML. Name it {output.with_suffix('.yml')}.")
    protect_inputs(output, [path, cast], model)
    turns, members = FileLinker(cast=cast, input_format=input_format, encoding=encoding).read(path)
    from ..jobs.casting import draft_cast, save_cast

    text = draft_cast("stdin" if path == "-" else path, turns, members)
    if output:
        save_cast(text, output)
    else:
        sys.stdout.buffer.write(text.encode())
