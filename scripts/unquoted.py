"""Run Python on these arguments, less the quotes that `spacy project` leaves on Windows."""

import subprocess
import sys


def unquoted(argument: str) -> str:
    is_quoted = len(argument) > 1 and argument[0] == argument[-1] == "'"
    return argument[1:-1] if is_quoted else argument


if __name__ == "__main__":
    sys.exit(subprocess.call([sys.executable, *map(unquoted, sys.argv[1:])]))
