import json
from pathlib import Path
from typing import Annotated

import typer

from . import options


def evaluate(
    paths: options.Corpus,
    model: options.Model = "default",
    cast: options.Cast = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="The model finds the mentions itself, as always in talk.")
    ] = False,
    format: options.CorpusFormat = None,
    lower: options.Lower = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A JSON file for every score.")
    ] = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Score a model on labelled conversations, beside the rule baseline."""
    from ..jobs.evaluation import compare_with_rules, score_table
    from ..jobs.overwriting import protect_inputs
    from ..jobs.pipeline import open_pipeline
    from ..readers import read_cast
    from ..training.convert import corpus_sources, read_labelled
    from ..writers.files import write_whole

    protect_inputs(output, [*corpus_sources(paths, format), cast], model)
    nlp = open_pipeline(model, gpu_id=gpu_id)
    references = read_labelled(nlp, paths, format, read_cast(cast) if cast else [], lower=lower)
    scores = compare_with_rules(nlp, references, raw)
    typer.echo(score_table(scores))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        write_whole(output, [json.dumps(scores, indent=2).encode() + b"\n"])
