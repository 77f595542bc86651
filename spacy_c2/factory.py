"""The registered factory and its defaults."""

from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import Model

from . import annotations
from .component import CorefLinker
from .pretrained import loading
from .training import (
    examples,  # noqa: F401  (registers the corpus readers)
    schedules,  # noqa: F401  (registers the schedule)
)

FACTORY = "c2_coref_linker"


@Language.factory(
    FACTORY,
    assigns=["doc.spans", "span._.character", "span._.characters", "span._.character_score"],
    default_config={
        "model": {"@architectures": "spacy_c2.Pretrained.v1", "name": "default"},
        "cast": None,
        "name_speakers": False,
        "threshold": 0.0,
        "spans_key": annotations.MENTIONS,
        "span_cluster_prefix": annotations.CLUSTER_PREFIX,
        "head_rate_scale": 1.0,
        "scorer": {"@scorers": "spacy_c2.scorer.v1"},
    },
    default_score_weights={"coref_avg": 0.5, "micro": 0.5, "macro": 0.0, "who": 0.0},
)
def make_coref_linker(
    nlp: Language,
    name: str,
    model: Model,
    cast: list[Any] | None,
    threshold: float,
    spans_key: str,
    span_cluster_prefix: str,
    head_rate_scale: float,
    scorer: Callable | None,
    name_speakers: bool = False,
) -> CorefLinker:
    """Build the component for `nlp.add_pipe`. `CorefLinker` describes the settings."""
    return CorefLinker(
        nlp,
        model,
        name,
        cast=cast,
        name_speakers=name_speakers,
        threshold=threshold,
        spans_key=spans_key,
        span_cluster_prefix=span_cluster_prefix,
        head_rate_scale=head_rate_scale,
        scorer=scorer,
    )


def load(name: str = "default", *, precision: str | None = None) -> Language:
    """An English pipeline with the shipped model of that name: "default", "medium" or "fast".

    `precision` replaces the model's own: "int8", "bfloat16", "float32" or "plain".
    """
    loading.check_name(name)
    nlp = spacy.blank("en")
    nlp.add_pipe(FACTORY, config={"model": {"name": name, "precision": precision}})
    return nlp
