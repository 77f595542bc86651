"""Each shipped model keeps its accuracy on invented talk that none has been trained on."""

from pathlib import Path

import pytest

import spacy_c2
from spacy_c2.jobs.evaluation import compare_with_rules
from spacy_c2.training.convert import read_labelled

GUARD = Path(__file__).parents[2] / "assets" / "guard"
# A few points under today's scores, since a close call can fall otherwise on another CPU.
FLOORS = {
    "default": {"talk": 0.93, "you_f": 0.88, "first": 0.97},
    "fast": {"talk": 0.90, "you_f": 0.88, "first": 0.97},
    "medium": {"talk": 0.90, "you_f": 0.88, "first": 0.97},
}


@pytest.mark.parametrize("name", FLOORS)
def test_a_shipped_model_stays_above_its_floor(name):
    nlp = spacy_c2.load(name)
    scores = compare_with_rules(nlp, read_labelled(nlp, [GUARD]), raw=True)["model"]
    assert not {key: scores[key] for key, floor in FLOORS[name].items() if scores[key] < floor}
