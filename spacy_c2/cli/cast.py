import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import C2Error
from . import options
from .people import linked_archive

_OTHER_CAST_FORMATS = (".json", ".csv", ".tsv")


def cast(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Transcripts or folders, or - for stdin.")
    ],
    cast: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Names to match the labels to, such as the attendees."),
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="NAME_OR_DIR", help="It links several files. One needs none.")
    ] = "default",
    linked: options.Linked = None,
    name_speakers: Annotated[
        bool, typer.Option("--name-speakers", help="Link with it, to reuse work done with it.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A .yml file to write.")
    ] = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    workers: options.Workers = 1,
) -> None:
    """Work out who SPEAKER_00 is, and write one cast file to correct."""
    from ..jobs.files import FileLinker
    from ..jobs.overwriting import protect_inputs

    if output and output.suffix.lower() in _OTHER_CAST_FORMATS:
        raise C2Error(f"The cast is written as YAML. Name it {output.with_suffix('.yml')}.")
    protect_inputs(output, [*paths, cast, linked], model)
    settings: dict[str, Any] = {"cast": cast, "input_format": input_format, "encoding": encoding}
    if len(paths) == 1 and not os.path.isdir(paths[0]):
        turns, members = FileLinker(**settings).read(paths[0])
        from ..jobs.casting import draft_cast

        _save(draft_cast("stdin" if paths[0] == "-" else paths[0], turns, members), output)
        return
    settings |= {"model": model, "name_speakers": name_speakers}
    with linked_archive(paths, linked, workers, settings) as archive:
        from ..jobs.people.casting import draft_shared_cast

        _save(draft_shared_cast(archive), output)


def _save(text: str, output: Path | None) -> None:
    from ..jobs.casting import save_cast

    if output:
        save_cast(text, output)
    else:
        sys.stdout.buffer.write(text.encode())
