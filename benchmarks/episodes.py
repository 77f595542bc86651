"""What length costs in accuracy: whole episodes against their separate scenes."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

import spacy_c2
from spacy_c2 import docs
from spacy_c2.readers import read_cast
from spacy_c2.scoring.scorer import score_examples
from spacy_c2.training.convert import read_labelled
from spacy_c2.training.examples import make_example

MEASURES = ("coref_avg", "micro", "macro", "who", "who_second", "who_third", "third_f")


def scene_counts(corpus: Path) -> list[int]:
    """For each episode, its scenes that have a mention."""
    return [
        sum(any(any(u["character_entities"]) for u in s["utterances"]) for s in episode["scenes"])
        for episode in json.loads(corpus.read_bytes())["episodes"]
    ]


def answered_together(nlp: Language, references: list[Doc]) -> Iterator[Example]:
    """Resolves the scenes as one Doc, then hands each its answers, to be scored as usual."""
    scenes = [make_example(doc, given_mentions=True).predicted for doc in references]
    whole = Doc.from_docs(scenes, ensure_whitespace=False, exclude=["user_data"])
    whole._.cast = references[0]._.cast
    mentions, start = docs.get_mentions(nlp(whole)), 0
    for scene, reference in zip(scenes, references, strict=True):
        own = (m for m in mentions if start <= m.start < start + len(scene))
        docs.set_mentions(
            scene, [replace(m, start=m.start - start, end=m.end - start) for m in own]
        )
        start += len(scene)
        yield Example(scene, reference)


def main(corpus: Path, cast: Path, model: str = "default") -> None:
    """CORPUS is in Emory's schema."""
    nlp, episodes = spacy_c2.load(model), scene_counts(corpus)
    references = read_labelled(nlp, [corpus], cast=read_cast(cast))
    for unit, sizes in (("scenes", [1] * len(references)), ("episodes", episodes)):
        rest = iter(references)
        groups = [list(islice(rest, size)) for size in sizes if size]
        scores = score_examples(eg for group in groups for eg in answered_together(nlp, group))
        print(len(groups), unit, {key: round(100 * scores[key], 1) for key in MEASURES})


if __name__ == "__main__":
    typer.run(main)
