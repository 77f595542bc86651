"""Lets a caller watch the encoder work through one long Doc."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[float], None]) -> Iterator[None]:
    """Within the block, `watcher` hears what fraction of the current Doc is encoded."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report_progress(fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(fraction)
