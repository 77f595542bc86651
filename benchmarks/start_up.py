"""How long `link` takes on two lines, beside a program that only starts spaCy."""

import typer
from measuring import TWO_LINES, blank_spacy, link_text


def main(models: str = "fast,default", rounds: int = 3) -> None:
    """The best of some rounds, so a first one that makes a model's ready copy does not count."""
    names = models.split(",")
    costs = [[blank_spacy(), *(link_text(TWO_LINES, n) for n in names)] for _ in range(rounds)]
    best = [
        (min(cost.seconds for cost in runs), min(cost.cpu_seconds for cost in runs))
        for runs in zip(*costs, strict=True)
    ]
    for name, (seconds, cpu) in zip(["spaCy alone", *names], best, strict=True):
        print(
            f"{name}: {seconds:.1f} s, {seconds / best[0][0]:.2f} times; "
            f"{cpu:.1f} s of CPU, {cpu / best[0][1]:.2f} times"
        )


if __name__ == "__main__":
    typer.run(main)
