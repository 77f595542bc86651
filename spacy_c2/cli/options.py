"""Options that several commands share."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from ..errors import C2Warning
from ..pretrained.names import is_shipped


def _warn_if_also_a_folder(model: str) -> str:
    if is_shipped(model) and Path(model).is_dir():
        message = f"--model {model} is the shipped model. For the folder, give --model ./{model}."
        warnings.warn(message, C2Warning, stacklevel=1)
    return model


Cast = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="People who may appear: JSON, YAML, CSV or a name a line."),
]
NameSpeakers = Annotated[
    bool, typer.Option("--name-speakers", help="Work out who SPEAKER_00 is from what is said.")
]
Model = Annotated[
    str,
    typer.Option(
        metavar="NAME_OR_DIR",
        callback=_warn_if_also_a_folder,
        help="default, medium, fast, a package, or a pipeline's folder such as ./fast.",
    ),
]
Workers = Annotated[int, typer.Option(min=1, metavar="N", help="The processes that link.")]
Linked = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="The outputs of `link` for a folder, to reuse and add to."),
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
InputFormat = Annotated[
    str | None, typer.Option(metavar="FORMAT", help="Read as this format. In prose, nobody speaks.")
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The transcript's encoding, such as cp1250, if not Unicode."),
]
KeepAction = Annotated[
    bool, typer.Option("--keep-action", help="Keep a script's action, as turns with no speaker.")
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
