"""The real command with a cheap stand-in for the model, and helpers to drive it.

A transcript's text tells the stand-in how to misbehave. Workers leave notes in $NOTES.
"""

import os
import re
import signal
import subprocess
import sys
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

from spacy_c2.errors import C2Error, C2Warning
from spacy_c2.jobs import folder as batch
from spacy_c2.jobs.folder.tasks import Outcome

RAY_NOTICE = re.compile(r"\(raylet\)|logging\.cc")
PATIENCE = 600
RECORD = ".spacy-c2.sqlite"


class StandIn(batch.Linker):
    def __init__(self, **options):
        super().__init__(**options)
        self.notes = Path(os.environ["NOTES"])

    def load(self, threads):
        self.note("loads", f"{os.getpid()} {threads} {os.environ['OMP_NUM_THREADS']}")
        if self.model == "unknown":
            raise C2Error("There is no such model.")
        if self.model == "fatal":
            os.kill(os.getpid(), signal.SIGKILL)
        return self.convert

    def read(self, path):
        if path.read_text() == "unreadable":
            raise C2Error("The file is unreadable.")

    def convert(self, task):
        path, source, text = task.path, task.source, task.path.read_text()
        if text == "bad":
            raise C2Error(f"{path}: The file is bad.")
        if text == "bug":
            raise KeyError("bug")
        if text == "odd":
            warnings.warn("The file is odd.", C2Warning, stacklevel=1)
        if text == "fatal":
            os.kill(os.getpid(), signal.SIGKILL)
        if text == "slow":
            self.note("waiting", os.getpid())
            wait_until((self.notes / "go").exists)
        self.note("converted", source)
        return Outcome(task, expected(source, text))

    def note(self, name, line):
        with (self.notes / name).open("ab") as file:
            file.write(os.fsencode(f"{line}\n"))


def expected(source, text):
    return os.fsencode(f"{source} says {text}\n")


class Archive:
    def __init__(self, root, files):
        self.inputs, self.outputs, self.notes = root / "in", root / "out", root / "notes"
        self.inputs.mkdir()
        self.notes.mkdir()
        self.add(files)

    def add(self, files):
        for name, text in files.items():
            (self.inputs / name).parent.mkdir(parents=True, exist_ok=True)
            (self.inputs / name).write_text(text)

    @contextmanager
    def running(self, *options, first="", wrapper=()):
        """`first` is Python to run in the command's process."""
        program = f"import stand_in\n{first}\nstand_in.main()"
        command = [*wrapper, sys.executable, "-c", program, "link", self.inputs]
        command += ["--output", self.outputs, *options]
        variables = os.environ | {
            "NOTES": str(self.notes),
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path]),
        }
        with subprocess.Popen(
            command, env=variables, stderr=subprocess.PIPE, text=True, process_group=0
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, *options, **settings):
        """The exit status, and the lines of standard error but the bar and Ray's notices."""
        (self.notes / "converted").unlink(missing_ok=True)
        with self.running(*options, **settings) as process:
            return finish(process)

    def noted(self, name):
        path = self.notes / name
        return sorted(os.fsdecode(path.read_bytes()).splitlines()) if path.exists() else []

    def waiting_worker(self):
        wait_until(lambda: self.noted("waiting"))
        return int(self.noted("waiting")[0])

    def go(self):
        (self.notes / "go").touch()

    def written(self):
        files = (p for p in self.outputs.rglob("*") if p.is_file() and RECORD not in p.name)
        return {path.relative_to(self.outputs).as_posix(): path.read_bytes() for path in files}


def outputs_of(files):
    return {f"{name}.jsonl": expected(name, text) for name, text in files.items()}


def numbered(count):
    return {f"{number % 3}/{number:03}.txt": f"text {number}" for number in range(count)}


def finish(process):
    errors = process.communicate(timeout=PATIENCE)[1]
    lines = [line for line in errors.splitlines() if line.strip() and not RAY_NOTICE.search(line)]
    return process.returncode, [line for line in lines if not line.rstrip().endswith("]")]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] in (b"", b"Z")


def main():
    from spacy_c2 import cli

    batch.Linker = StandIn
    cli.main()
