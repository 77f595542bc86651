import json
import sys
from typing import Annotated

import typer

from . import options


def read(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A transcript, or - for stdin.")],
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    keep_action: options.KeepAction = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Print the format, the speakers and what is left out.")
    ] = False,
) -> None:
    """Print a transcript's turns as JSON lines. Loads no model."""
    from ..readers import turn_to_json
    from ..readers.formats import read_file
    from ..writers.explanation import explanation

    reading = read_file(path, input_format, encoding, keep_action)
    turns = (json.dumps(turn_to_json(turn), ensure_ascii=False) for turn in reading.turns)
    for line in explanation(reading) if explain else turns:
        sys.stdout.buffer.write(f"{line}\n".encode())
