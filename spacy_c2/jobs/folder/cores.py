"""Sharing this machine's cores between workers."""

import os

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "RAYON_NUM_THREADS",
)


def share_cores(workers: int) -> tuple[int, int]:
    """How many workers to start, and how many threads each gets."""
    from joblib import cpu_count  # late, since it imports NumPy

    cores = cpu_count()  # within the process's affinity and a container's quota
    workers = min(workers, cores)
    return workers, cores // workers


def limit_threads(threads: int) -> None:
    """The numeric libraries read these as they are imported, so call this before that."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(threads)))
