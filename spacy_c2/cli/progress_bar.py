"""Shows how far a long transcript has got."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from ..progress import watching


@contextmanager
def progress_bar(source: str) -> Iterator[None]:
    """A bar on standard error, which short work never shows. A log gets it less often."""
    wait = 2 if sys.stderr.isatty() else 10
    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    bar = tqdm(total=1, desc=Path(source).name, bar_format=shape, delay=wait, mininterval=wait / 2)
    with bar, watching(lambda fraction: bar.update(fraction - bar.n)):
        yield
