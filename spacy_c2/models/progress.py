"""Lets a caller watch a model work through one long Doc."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_ENCODER_SHARE = 0.75
_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[float], None]) -> Iterator[None]:
    """Within the block, `watcher` hears what fraction of the current Doc is done."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report_encoded(fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(_ENCODER_SHARE * fraction)


def report_linked(fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(_ENCODER_SHARE + (1 - _ENCODER_SHARE) * fraction)
