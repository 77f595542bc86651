"""Array helpers that the feature modules share."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy
from numpy.typing import NDArray

Ints = NDArray[numpy.int64]
Bools = NDArray[numpy.bool_]

_EDGES = numpy.array([1, 2, 3, 4, 5, 7, 10, 16, 28, 56, 128])


def ints(values: Iterable[int]) -> Ints:
    return numpy.fromiter(values, dtype=numpy.int64)


def bucket(counts: NDArray[Any]) -> Ints:
    """Twelve sizes, exact when small."""
    return numpy.searchsorted(_EDGES, counts, side="right")


def bucket_if(exists: Bools, counts: Ints) -> Ints:
    """The same, after a first bucket for "there is none"."""
    return numpy.where(exists, bucket(counts) + 1, 0)


def rank(distance: Ints, counts: Bools) -> Ints:
    """1 for the nearest candidate that counts, up to 4, and 0 for those that do not."""
    nearer = (distance[:, None, :] < distance[:, :, None]) & counts[:, None, :]
    return numpy.where(counts, (nearer.sum(-1) + 1).clip(max=4), 0)


def stack(sizes: Mapping[str, int], **columns: NDArray[Any]) -> Ints:
    """Named features, broadcast to one shape, along a last axis in the order of `sizes`."""
    ordered = numpy.broadcast_arrays(*(columns[name] for name in sizes))
    return numpy.stack(ordered, axis=-1).astype(numpy.int64)


class Events:
    """When each character did something, such as speak or be named, for look-up by time."""

    def __init__(self, events: Iterable[tuple[int, int, int]], times: int) -> None:
        """Each event is a character, a time below `times`, and a value to keep."""
        rows = numpy.array(sorted(events), dtype=numpy.int64).reshape(-1, 3)
        self._times = max(times, 1)
        self._keys = rows[:, 0] * self._times + rows[:, 1]
        # A last row, owned by nobody, answers for positions past either end.
        self._rows = numpy.vstack([rows, [[-1, -1, 0]]])

    def before(self, characters: Ints, times: Ints) -> tuple[Ints, Ints]:
        """The time (or -1) and value of each character's last event before each time."""
        return self._at(self._position(characters, times) - 1, characters)

    def after(self, characters: Ints, times: Ints) -> tuple[Ints, Ints]:
        return self._at(self._position(characters, times + 1), characters)

    def value(self, characters: Ints, times: Ints) -> Ints:
        """The value of the event at exactly that time, or 0."""
        found, values = self._at(self._position(characters, times), characters)
        return numpy.where(found == times, values, 0)

    def count(self, characters: Ints, start: Ints, end: Ints) -> Ints:
        return self._position(characters, end) - self._position(characters, start)

    def _position(self, characters: Ints, times: Ints) -> Ints:
        return numpy.searchsorted(self._keys, characters * self._times + times.clip(0, self._times))

    def _at(self, position: Ints, characters: Ints) -> tuple[Ints, Ints]:
        owner, time, value = numpy.moveaxis(self._rows[position], -1, 0)
        return numpy.where(owner == characters, time, -1), value * (owner == characters)
