"""Opens the pipeline that a user names, and runs it on a transcript."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .. import annotations
from ..component import CorefLinker
from ..errors import C2Error
from ..factory import FACTORY, load
from ..pretrained import loading
from ..pretrained.names import is_shipped
from ..turns import Turn


def open_pipeline(
    model: str = "default",
    threshold: float | None = None,
    gpu_id: int = -1,
    name_speakers: bool = False,
) -> Language:
    """`model` is a shipped model's name, a pipeline's folder or an installed package."""
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise C2Error(f"GPU {gpu_id} cannot be used ({error}). Leave out --gpu-id.") from None
    nlp = load(model) if is_shipped(model) else load_saved(model)
    linkers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, CorefLinker)]
    if not linkers:
        raise C2Error(
            f"The pipeline {model!r} has no {FACTORY}. Name one that was trained with it."
        )
    for linker in linkers:
        linker.name_speakers |= name_speakers
        if threshold is not None:
            linker.threshold = threshold
    return nlp


def link_turns(nlp: Language, turns: Sequence[Turn], cast: Sequence[Any] = ()) -> Doc:
    doc = annotations.make_doc(nlp, turns)
    annotations.set_cast(doc, cast)
    return nlp(doc)


def load_saved(model: str) -> Language:
    if not Path(model).is_dir() and not (model.isidentifier() and spacy.util.is_package(model)):
        raise C2Error(
            f"There is no model {model!r}. Give {', '.join(loading.names())}, "
            "the folder of a trained pipeline, or an installed pipeline's name."
        )
    try:
        return spacy.load(model)
    except C2Error:
        raise
    except (OSError, ValueError, AttributeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise C2Error(
            f"{model!r} cannot be loaded as a spaCy pipeline ({cause}). "
            "Give a folder such as training/model-best."
        ) from None
