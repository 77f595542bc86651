from pathlib import Path
from typing import Annotated

import typer

from ..errors import C2Error
from . import options


def convert(
    paths: options.Corpus,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    format: options.CorpusFormat = None,
    cast: options.Cast = None,
    seasons: Annotated[str, typer.Option(help="For emory: such as 1,2. By default, all.")] = "all",
    lower: options.Lower = False,
    parser: Annotated[
        str | None, typer.Option(metavar="NAME_OR_DIR", help="A pipeline to parse the text with.")
    ] = None,
) -> None:
    """Turn labelled corpora into a DocBin for `spacy train`."""
    from spacy.lang.en import English

    from ..jobs.overwriting import protect_inputs
    from ..jobs.pipeline import load_saved
    from ..readers import read_cast
    from ..training.convert import add_parses, corpus_sources, read_labelled, write_docbin

    protect_inputs(output, [*corpus_sources(paths, format), cast], parser)
    members = read_cast(cast) if cast else []
    docs = read_labelled(English(), paths, format, members, parse_seasons(seasons), lower)
    if parser:
        add_parses(load_saved(parser), docs)
    write_docbin(docs, output)
    typer.echo(f"Wrote {len(docs)} documents to {output}", err=True)


def parse_seasons(seasons: str) -> list[int]:
    try:
        return [] if seasons == "all" else [int(number) for number in seasons.split(",")]
    except ValueError:
        raise C2Error(f"The seasons are {seasons!r}. Give numbers such as 1,2, or all.") from None
