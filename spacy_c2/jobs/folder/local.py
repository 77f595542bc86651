"""The local engine: worker processes that each hold one file at a time.

A process pool would not do, because it cannot tell which file a dead worker had.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from ...errors import C2Error
from .cores import limit_threads, share_cores
from .tasks import (
    ATTEMPTS,
    DIED_LOADING,
    Load,
    Outcome,
    Task,
    attempt,
    killed_its_workers,
    load_or_explain,
)

_LOADED = "loaded"


def run_locally(
    load: Load, tasks: Iterable[Task], *, workers: int
) -> Generator[Outcome, None, None]:
    workers, threads = share_cores(workers)
    pool = [_Worker(load, threads) for _ in range(workers)]
    waiting = iter(tasks)
    try:
        while True:
            for worker in pool:
                if worker.task is None and (task := next(waiting, None)):
                    worker.give(task)
            busy = {worker.pipe: worker for worker in pool if worker.task}
            if not busy:
                return
            ready = wait(list(busy))
            for pipe, worker in busy.items():
                if pipe in ready and (outcome := worker.receive()):
                    yield outcome
    finally:
        for worker in pool:
            worker.stop()


class _Worker:
    """One place in the pool. Its process starts with its first task, and again after a death."""

    pipe: Connection

    def __init__(self, load: Load, threads: int) -> None:
        self.task: Task | None = None
        self._load, self._threads = load, threads
        self._process: multiprocessing.context.SpawnProcess | None = None
        self._has_loaded = False
        self._deaths = 0

    def give(self, task: Task, deaths: int = 0) -> None:
        self.task, self._deaths = task, deaths
        if self._process is None:
            self._start()
        with suppress(OSError):  # `receive` finds out that it is dead
            self.pipe.send(task)

    def receive(self) -> Outcome | None:
        """The task's outcome, or None if there is more to wait for."""
        try:
            message = self.pipe.recv()
        except (EOFError, OSError):
            return self._after_death()
        if isinstance(message, C2Error):
            raise message
        if message == _LOADED:
            self._has_loaded = True
            return None
        self.task = None
        return message

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()  # a worker writes nothing, so it has nothing to finish
            self._process.join()
            self.pipe.close()
            self._process = None

    def _start(self) -> None:
        # A forked child would hang in torch if this process had used it.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        process = context.Process(
            target=_serve, args=(theirs, self._load, self._threads), daemon=True
        )
        process.start()
        theirs.close()
        self._process, self._has_loaded = process, False

    def _after_death(self) -> Outcome | None:
        self.stop()
        if not self._has_loaded:
            raise C2Error(DIED_LOADING)
        task, self.task = self.task, None
        assert task is not None
        if self._deaths + 1 == ATTEMPTS:
            return killed_its_workers(task)
        self.give(task, self._deaths + 1)
        return None


def _serve(pipe: Connection, load: Load, threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    limit_threads(threads)
    with suppress(EOFError, OSError):  # the parent has gone
        try:
            convert = load_or_explain(load, threads)
        except C2Error as error:
            pipe.send(error)
            return
        pipe.send(_LOADED)
        while True:
            pipe.send(attempt(convert, pipe.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
