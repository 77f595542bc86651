"""The `spacy-c2` command. Each command imports what it needs, so `--help` and `read` are quick."""

import os
import sys
import warnings
from importlib.metadata import version
from typing import Annotated, Any

import typer

from ..errors import C2Error, C2Warning
from ..writers.escaping import without_controls
from .cast import cast
from .convert import convert
from .evaluate import evaluate
from .link import link
from .people import people
from .process import tune_process
from .read import read

app = typer.Typer(
    help='Who is each "I", "you" and "she" in a conversation?',
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (link, cast, people, read, convert, evaluate):
    app.command()(command)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        typer.echo(f"spacy-c2 {version('spacy-c2')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    tune_process()
    warnings.showwarning = _show_warning
    warnings.simplefilter("always", C2Warning)
    try:
        status = app(prog_name="spacy-c2", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except (C2Error, OSError) as error:
        _say("error", error)
        status = 1
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except Exception as error:
        if not hasattr(error, "format_message"):  # typer's usage errors have no public base
            raise
        if len(sys.argv) > 1:
            _say("error", f"{error.format_message()} See `spacy-c2 --help`.")
        else:
            print(error.format_message(), file=sys.stderr)
        status = 2
    sys.exit(status or 0)


def _show_warning(message: Any, *_: Any, **__: Any) -> None:
    _say("warning", message)


def _say(level: str, message: object) -> None:
    line = without_controls(" ".join(str(message).splitlines()))
    print(f"spacy-c2: {level}: {line}", file=sys.stderr)
