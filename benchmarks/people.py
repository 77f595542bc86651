"""The time and memory of `people` on a quarter, a half and all of a folder, and whom it merges.

Whatever LINKED lacks is linked first. The most frequent people come last, to be judged by reading.
"""

# Not `measuring`: it imports spaCy, and a command's peak memory starts from its parent's.
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import typer


def cost(*arguments: object) -> str:
    command = [sys.executable, "-m", "spacy_c2", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit("The command failed.")
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 2**20
    return f"{usage.ru_utime + usage.ru_stime:.1f} CPU seconds, {memory:.1f} MiB"


def main(folder: Path, linked: Path, model: str = "fast", most_frequent: int = 30) -> None:
    """FOLDER holds transcripts and nothing else."""
    print("Linking:", cost("link", folder, "--output", f"{linked}{os.sep}", "--model", model))
    files = sorted(folder.iterdir())
    options = ("--linked", linked, "--model", model, "--output")
    with TemporaryDirectory() as reports:
        rows, page = Path(reports, "people.jsonl"), Path(reports, "people.html")
        for some in (files[::4], files[::2], files):
            costs = [cost("people", *some, *options, report) for report in (rows, page)]
            people = [json.loads(line) for line in rows.read_text("utf8").splitlines()]
            size = f"{len(some)} recordings, {len(people):,} people"
            print(f"{size}. Rows: {costs[0]}. Page: {costs[1]}.", flush=True)
    for person in people[:most_frequent]:
        print(f"{len(person['sources']):4}  {'; '.join([person['name'], *person['aliases']])}")


if __name__ == "__main__":
    typer.run(main)
