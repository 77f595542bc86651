"""Words a second, from raw text to spans, beside a bare roberta-base in the same run."""

import time
from pathlib import Path

import spacy
import typer
from spacy.lang.en import English
from spacy.language import Language

import spacy_c2
from spacy_c2.corpus.convert import read_labelled


def words_a_second(nlp: Language, texts: list[str]) -> float:
    nlp(texts[0])
    start = time.perf_counter()
    for _ in nlp.pipe(texts):
        pass
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - start)


def main(corpus: Path, scenes: int | None = None) -> None:
    """CORPUS is anything that `spacy-c2 convert` reads."""
    texts = [doc.text for doc in read_labelled(English(), [corpus])][:scenes]
    baseline = spacy.blank("en")
    baseline.add_pipe("transformer", config={"model": {"name": "FacebookAI/roberta-base"}})
    baseline.initialize()
    theirs, ours = words_a_second(baseline, texts), words_a_second(spacy_c2.load(), texts)
    print(f"roberta-base alone  {theirs:6.0f} words a second")
    print(f"default             {ours:6.0f} words a second, {ours / theirs:.1f} times")


if __name__ == "__main__":
    typer.run(main)
