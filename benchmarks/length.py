"""How the time and memory of `link` grow when a transcript is ten times as long."""

from collections.abc import Iterable

import typer
from measuring import endless_lines, few_speakers, link_text, take

from spacy_c2.training.scenes import Line


def one_turn(lines: Iterable[Line]) -> str:
    return "Ana: " + " ".join(line.text for line in lines)


def hundreds_of_speakers(lines: Iterable[Line]) -> str:
    return "".join(f"{' and '.join(line.speakers)}: {line.text}\n" for line in lines)


def main(model: str = "fast", words: int = 20_000) -> None:
    for shape in (few_speakers, one_turn, hundreds_of_speakers):
        short, long = (
            link_text(shape(take(endless_lines(), n)), model) for n in (words, 10 * words)
        )
        print(
            f"{shape.__name__}: {short.seconds:.0f} s, then {long.seconds:.0f} s, "
            f"{long.seconds / short.seconds:.1f} times, {long.memory:.2f} GiB",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
