import json
import sys
from typing import Annotated

import typer

from . import options


def read(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A transcript, or - for stdin.")],
    input_format: options.InputFormat = None,
) -> None:
    """Print a transcript's turns as JSON lines. Loads no model."""
    from .. import readers

    for turn in readers.read(path, input_format=input_format):
        line = json.dumps(readers.turn_to_json(turn), ensure_ascii=False)
        sys.stdout.buffer.write(f"{line}\n".encode())
