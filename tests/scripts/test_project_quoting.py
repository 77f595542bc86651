"""project.yml gives its programs the same arguments on Windows as elsewhere."""

import re
import runpy
import shlex
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


def test_each_command_splits_alike_on_windows():
    unquoted = runpy.run_path(ROOT / "scripts" / "unquoted.py")["unquoted"]
    commands = yaml.safe_load((ROOT / "project.yml").read_text(encoding="utf8"))["commands"]
    for line in (line for command in commands for line in command["script"]):
        line = re.sub(r"\$\{.*?\}", "1", re.sub(r"'\$\{.*?\}'", r"'C:\\my files\\a'", line))
        on_windows = shlex.split(line, posix=False)
        if on_windows[1] == "scripts/unquoted.py":
            on_windows = list(map(unquoted, on_windows))
        assert on_windows == shlex.split(line)
