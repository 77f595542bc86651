"""Sharing this machine's cores between workers."""

import os
from contextlib import suppress
from pathlib import Path

_CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "RAYON_NUM_THREADS",
)


def share_cores(workers: int) -> tuple[int, int]:
    """How many workers to start, and how many threads each gets."""
    cores = _count_cores()
    workers = min(workers, cores)
    return workers, cores // workers


def limit_threads(threads: int) -> None:
    """The numeric libraries read these as they are imported, so call this before that."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(threads)))


def _count_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    with suppress(OSError, ValueError):  # there is no such file, or the quota is "max"
        quota, period = map(int, _CONTAINER_QUOTA.read_text().split())
        limits.append(max(1, quota // period))
    return min(limits)
