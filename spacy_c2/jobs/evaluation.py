"""Scores a pipeline beside the rule baseline."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..component import CorefLinker
from ..scoring.chains import is_general
from ..scoring.rules import judge_rules
from ..scoring.scorer import beside_other_scores, score_judged
from ..scoring.talk import is_talk, score_talk, score_talk_rules
from ..training.examples import make_example

Scores = dict[str, dict[str, Any]]
_MOST_CHARACTERS_SHOWN = 30


def compare_with_rules(nlp: Language, references: Sequence[Doc], raw: bool = False) -> Scores:
    """The rules find no mentions, so they are scored only on given mentions of people.

    References in the talk format are always linked from raw text, and have rules of their own.
    """
    inputs = (make_example(doc, given_mentions=not raw).predicted for doc in references)
    answered = tqdm(
        nlp.pipe(inputs, batch_size=8), total=len(references), disable=None, leave=False
    )
    examples = [
        Example(doc, reference) for doc, reference in zip(answered, references, strict=True)
    ]
    linker = next(pipe for _, pipe in nlp.pipeline if isinstance(pipe, CorefLinker))
    talk = [doc for doc in references if is_talk(doc)]
    others = [doc for doc in references if not is_talk(doc)]
    if talk and not others:
        model = score_talk(examples, linker.spans_key, linker.span_cluster_prefix)
        return {"model": model, "rules": score_talk_rules(talk)}
    scores = {"model": linker.score(examples)}
    if raw or any(map(is_general, references)):
        return scores
    rules = score_judged([judge_rules(doc) for doc in others])
    return scores | {"rules": rules | beside_other_scores(score_talk_rules(talk))}


def score_table(scores: Scores) -> str:
    """Percentages, with precision and recall where a measure has them."""
    columns = {system: _cells(values) for system, values in scores.items()}
    width = max(map(len, columns["model"]), default=0) + 2
    header = "".join(f"{system + ' P':>10}{'R':>7}{'F':>7}" for system in columns)
    lines = [" " * width + header]
    for measure in columns["model"]:
        rows = (cells.get(measure, {}) for cells in columns.values())
        numbers = "".join(
            f"{100 * row[key]:{size}.1f}" if key in row else " " * size
            for row in rows
            for key, size in zip("prf", (10, 7, 7), strict=True)
        )
        lines.append(f"{measure:<{width}}{numbers}".rstrip())
    return "\n".join(lines)


def _cells(scores: dict[str, Any]) -> dict[str, dict[str, float]]:
    cells: dict[str, dict[str, float]] = {}
    for key, value in scores.items():
        measure, _, part = key.rpartition("_")
        if key == "link_per_character" and len(value) > _MOST_CHARACTERS_SHOWN:
            continue
        if key == "per_source":
            headlines = {name: row["talk"] for name, row in value.items() if "talk" in row}
            cells |= {f"talk, {name}": {"f": score} for name, score in headlines.items()}
        elif isinstance(value, dict):
            prefix = "link" if key == "link_per_character" else "names,"
            cells |= {f"{prefix} {name}": row for name, row in value.items()}
        elif part in ("p", "r", "f"):
            cells.setdefault(measure, {})[part] = value
        else:
            cells.setdefault(key, {})["f"] = value
    return cells
