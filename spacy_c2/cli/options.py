"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Cast = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="People who may appear: JSON, YAML, CSV or a name a line."),
]
Model = Annotated[
    str,
    typer.Option(metavar="NAME_OR_DIR", help="A shipped model, a trained pipeline or a package."),
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
InputFormat = Annotated[
    str | None, typer.Option(metavar="FORMAT", help="Read as this format instead of detecting it.")
]
Corpus = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Labelled files or folders.")]
CorpusFormat = Annotated[
    str | None,
    typer.Option(
        help="markup, talk, emory, gum or litbank for people; conll2012, ontogum, corefud or "
        "litbank-spans for all noun phrases. By default, by suffix."
    ),
]
Lower = Annotated[bool, typer.Option("--lower", help="Lower-case the text and drop punctuation.")]
