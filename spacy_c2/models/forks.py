"""Keeps forked workers, such as those of `nlp.pipe(n_process=2)`, from hanging."""

import os
from functools import cache

import torch


@cache
def guard_forks() -> None:
    """Once torch has used its thread pool, a forked child that uses it too hangs.

    So children compute on one thread. This process's own thread count stays as it is.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
