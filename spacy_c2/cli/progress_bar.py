"""Shows how far a long transcript has got."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from tqdm import tqdm

from ..models.progress import watching
from ..writers.escaping import printable

_SHAPE = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@contextmanager
def progress_bar(source: str) -> Iterator[None]:
    """A bar on standard error, which short work never shows. A log gets it less often."""
    wait = 2 if sys.stderr.isatty() else 10
    with ExitStack() as stack:
        # Made at the first report, so that loading the model does not count as long work.
        @cache
        def bar() -> tqdm:
            name = printable(Path(source).name)
            return stack.enter_context(
                tqdm(total=1, desc=name, bar_format=_SHAPE, delay=wait, mininterval=wait / 2)
            )

        with watching(lambda fraction: bar().update(fraction - bar().n)):
            yield
