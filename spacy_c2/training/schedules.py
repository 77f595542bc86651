"""The learning rate over a run."""

from typing import Any

from spacy.util import registry
from thinc.api import warmup_linear


@registry.schedules("spacy_c2.warmup_share.v1")
def warmup_share(initial_rate: float, share: float, total_steps: int) -> Any:
    """Thinc's linear warm-up and decay, with the warm-up as a share of a run of any length."""
    return warmup_linear(initial_rate, round(share * total_steps), total_steps)
