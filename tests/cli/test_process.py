"""The command tunes its own process, and no other."""

import gc
import os
import subprocess
import sys

from answers import EXAMPLE

import spacy_c2


def test_a_host_program_keeps_its_settings(run, monkeypatch):
    import torch  # noqa: F401

    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    before = gc.get_threshold()
    assert run("--version")[0] == 0
    assert "OMP_WAIT_POLICY" not in os.environ and gc.get_threshold() == before


def test_link_waits_without_spinning_and_imports_nothing_slow():
    spacy_c2.load("fast")(EXAMPLE)  # makes the ready copy
    program = """
import os, sys
from spacy_c2.cli import main
try:
    main()
finally:
    slow = {"transformers.modeling_utils", "torch._dynamo", "scipy.optimize"} & set(sys.modules)
    print(os.environ["OMP_WAIT_POLICY"], sorted(slow))
"""
    environment = {name: value for name, value in os.environ.items() if name != "OMP_WAIT_POLICY"}
    command = [sys.executable, "-c", program, "link", "-", "--model", "fast"]
    done = subprocess.run(command, input=EXAMPLE, capture_output=True, text=True, env=environment)
    assert done.returncode == 0 and done.stdout.splitlines()[-1] == "PASSIVE []"
