"""Take the weights that the rebuild starts from out of the project's history."""

import subprocess
import sys
from pathlib import Path

import typer

# Git checks each file against this commit, which is release 0.1.
COMMIT = "011a9f2b24a70c8e248a8154add96d391dd03b6b"


def main(output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for name in ("default", "medium", "fast"):
        for file in (f"{name}.json", f"{name}.safetensors"):
            command = ["git", "cat-file", "blob", f"{COMMIT}:spacy_c2/pretrained/{file}"]
            found = subprocess.run(command, capture_output=True)
            if found.returncode:
                sys.exit(f"This clone lacks commit {COMMIT}. Run `git fetch --unshallow`.")
            (output / file).write_bytes(found.stdout)


if __name__ == "__main__":
    typer.run(main)
