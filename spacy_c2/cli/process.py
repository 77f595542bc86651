"""Settings for the command's own process, which a library must not make for its host."""

import atexit
import gc
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def tune_process() -> None:
    if "torch" in sys.modules:  # a host program has called the command
        return
    # A thread that spins while it waits takes a busy core from the thread that it waits for.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # Imports make a million lasting objects. Searching them for garbage, again and again
    # and once more at exit, would take a quarter of a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
