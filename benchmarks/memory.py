"""The peak memory of `link` on a long transcript, beside a program that only starts spaCy."""

import typer
from measuring import TWO_LINES, blank_spacy, endless_lines, few_speakers, link_text, take


def main(model: str = "default", words: int = 200_000) -> None:
    costs = {
        "spaCy alone": blank_spacy(),
        "two lines": link_text(TWO_LINES, model),  # also makes the ready copy, if there is none
        f"{words:,} words": link_text(few_speakers(take(endless_lines(), words)), model),
    }
    for name, cost in costs.items():
        times = cost.memory / costs["spaCy alone"].memory
        print(f"{name}: {cost.memory:.2f} GiB, {times:.1f} times, {cost.seconds:.0f} s")


if __name__ == "__main__":
    typer.run(main)
