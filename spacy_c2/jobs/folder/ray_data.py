"""The Ray engine: the same tasks, mapped over a pool of Ray Data actors.

Ray is imported late, because it is optional and reads its settings as it is imported.
"""

import logging
import math
import pickle
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ...errors import C2Error
from .cores import limit_threads, share_cores
from .ray_session import joined_ray, private_ray
from .tasks import (
    ATTEMPTS,
    DIED_LOADING,
    Convert,
    Load,
    Outcome,
    Task,
    attempt,
    killed_its_workers,
    load_or_explain,
)

# A block's outputs arrive together, so this is also the most that a worker's death costs.
_MAX_BLOCK = 32
_BLOCKS_A_WORKER = 8


def run_on_ray(
    load: Load, tasks: Iterable[Task], *, workers: int | None, address: str | None, use_gpus: bool
) -> Generator[Outcome, None, None]:
    # Pickled, because Arrow holds neither paths nor names that are not valid Unicode.
    rows = [{"task": pickle.dumps(task)} for task in tasks]
    if not rows:
        return
    if address:
        session, threads = joined_ray(address), 1
    else:
        workers, threads = share_cores(workers or 1)
        session = private_ray(cpus=workers * threads)
    with session:
        import ray.exceptions

        try:
            workers = min(workers or len(rows), len(rows), _room_for_workers(use_gpus))
            yield from _map(load, rows, workers, threads, use_gpus)
        except ray.exceptions.RayError as error:
            raise C2Error(
                f"Ray failed ({type(error).__name__}). Check that every node is up and "
                "has spacy-c2 installed. The same command carries on from here."
            ) from error


def _room_for_workers(use_gpus: bool) -> int:
    """Ray would wait for ever for a worker that does not fit."""
    import ray

    resources = ray.cluster_resources()
    needs = ("CPU", "GPU") if use_gpus else ("CPU",)
    for need in needs:
        if resources.get(need, 0) < 1:
            raise C2Error(f"This Ray has no {need}. Add a node that has one.")
    return int(min(resources[need] for need in needs))


def _map(
    load: Load, rows: list[dict[str, bytes]], workers: int, threads: int, use_gpus: bool
) -> Iterator[Outcome]:
    import ray
    import ray.data

    settings = ray.data.DataContext.get_current()
    settings.enable_progress_bars = False
    settings.execution_no_progress_timeout_s = -1  # a block of long recordings is not a hang
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    attempts = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(_Attempts).remote()
    blocks = max(min(len(rows), workers * _BLOCKS_A_WORKER), math.ceil(len(rows) / _MAX_BLOCK))
    results = ray.data.from_items(rows, override_num_blocks=blocks).map(
        _Actor,
        fn_constructor_args=(load, threads, attempts),
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=threads,
        num_gpus=int(use_gpus),
    )
    answers: Any = results.iter_batches(batch_size=None, prefetch_batches=0, batch_format="pyarrow")
    for block in answers:
        for result in map(pickle.loads, block["result"].to_pylist()):
            if isinstance(result, C2Error):
                raise result
            yield result


class _Attempts:
    """Counts work begun and not ended. Ray alone would retry a fatal file for ever."""

    def __init__(self) -> None:
        self._begun: Counter[tuple[str, str]] = Counter()

    def begin(self, work: tuple[str, str]) -> int:
        self._begun[work] += 1
        return self._begun[work]

    def end(self, work: tuple[str, str]) -> None:
        del self._begun[work]


class _Actor:
    """One worker. Ray restarts it after a death, and gives out its block again."""

    def __init__(self, load: Load, threads: int, attempts: Any) -> None:
        limit_threads(threads)
        self._load, self._threads, self._attempts = load, threads, attempts
        self._convert: Convert | None = None
        self._load_error: C2Error | None = None

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        # An error travels as a result, since Ray would bury a raised one in tracebacks.
        if self._load_error is None:
            try:
                return {"result": pickle.dumps(self._outcome(pickle.loads(row["task"])))}
            except C2Error as error:
                self._load_error = error
        return {"result": pickle.dumps(self._load_error)}

    def _outcome(self, task: Task) -> Outcome:
        if self._convert is None:
            with self._counted("load", task) as may_try:
                if not may_try:
                    raise C2Error(DIED_LOADING)
                self._convert = load_or_explain(self._load, self._threads)
        with self._counted("link", task) as may_try:
            return attempt(self._convert, task) if may_try else killed_its_workers(task)

    @contextmanager
    def _counted(self, step: str, task: Task) -> Iterator[bool]:
        import ray

        work = (step, task.source)
        may_try = ray.get(self._attempts.begin.remote(work)) <= ATTEMPTS
        yield may_try
        if may_try:
            ray.get(self._attempts.end.remote(work))
