"""How much longer `link` takes while other programs use every core."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import typer
from measuring import TWO_LINES, endless_lines, few_speakers, link_text, take


@contextmanager
def busy_cores() -> Iterator[None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ExitStack() as stack:
        for _ in range(cores or 1):
            loop = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(loop.kill)
        yield


def main(model: str = "fast", words: int = 10_000) -> None:
    """Run it on an idle machine, and without OMP_NUM_THREADS."""
    text = few_speakers(take(endless_lines(), words))
    link_text(TWO_LINES, model)  # makes the ready copy
    idle = link_text(text, model)
    with busy_cores():
        busy = link_text(text, model)
    for name, cost in (("idle", idle), ("busy", busy)):
        print(f"{name}: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU")
    print(f"{busy.seconds / idle.seconds:.1f} times")


if __name__ == "__main__":
    typer.run(main)
