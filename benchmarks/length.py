"""How the time and memory of `link` grow when a transcript is ten times as long."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from measuring import endless_lines, link, take

from spacy_c2.training.scenes import Line


def few_speakers(lines: Iterable[Line]) -> str:
    names = ("Ana", "Raj", "Bea", "Tom", "Lee")
    return "".join(f"{names[n % len(names)]}: {line.text}\n" for n, line in enumerate(lines))


def one_turn(lines: Iterable[Line]) -> str:
    return "Ana: " + " ".join(line.text for line in lines)


def hundreds_of_speakers(lines: Iterable[Line]) -> str:
    return "".join(f"{' and '.join(line.speakers)}: {line.text}\n" for line in lines)


def main(model: str = "fast", words: int = 20_000) -> None:
    with TemporaryDirectory() as folder:
        path, output = Path(folder, "talk.txt"), Path(folder, "talk.jsonl")
        for shape in (few_speakers, one_turn, hundreds_of_speakers):
            runs = []
            for size in (words, 10 * words):
                path.write_text(shape(take(endless_lines(), size)), encoding="utf8")
                runs.append(link(path, "--model", model, "--output", output))
            (short, _), (long, memory) = runs
            print(
                f"{shape.__name__}: {short:.0f} s, then {long:.0f} s, "
                f"{long / short:.1f} times, {memory:.2f} GiB",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
