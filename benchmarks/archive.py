"""Throughput and memory on a folder, and on one with ten times the files."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from measuring import endless_lines, link, take


def main(model: str = "fast", files: int = 200, words: int = 100, workers: int = 2) -> None:
    lines, runs = endless_lines(), []
    for count in (files, 10 * files):
        with TemporaryDirectory() as inputs, TemporaryDirectory() as outputs:
            total = 0
            for number in range(count):
                text = "".join(f"{t.speakers[0]}: {t.text}\n" for t in take(lines, words))
                Path(inputs, f"{number}.txt").write_text(text, encoding="utf8")
                total += len(text.split())
            seconds, _, memory = link(inputs, "-o", outputs, "--model", model, "--workers", workers)
        runs.append((total, seconds))
        print(f"{count} files, {total:,} words: {seconds:.0f} s, {memory:.2f} GiB", flush=True)
    (few, short), (many, long) = runs
    print(f"{(many - few) / (long - short) / workers:,.0f} words a second a worker, once started")


if __name__ == "__main__":
    typer.run(main)
