"""Shows how far a folder has got, and each file that is skipped."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tqdm import tqdm

from ..writers.escaping import printable

if TYPE_CHECKING:
    from ..jobs.folder import Tally


@contextmanager
def folder_bar() -> Iterator[Callable[["Tally", str | None], None]]:
    """A bar on standard error, which short work never shows. A log gets it less often."""
    wait = 0.5 if sys.stderr.isatty() else 10
    # Files that are already done fly by, and must not set how often the bar is drawn.
    with tqdm(unit="file", delay=wait, mininterval=wait, miniters=1) as bar:

        def watch(tally: "Tally", problem: str | None) -> None:
            if problem:
                bar.delay = 0  # writing draws the bar, which must then end its line on closing
                bar.write(f"spacy-c2: skipped: {printable(problem)}", file=sys.stderr)
            bar.total = tally.total
            bar.update(tally.seen - bar.n)

        yield watch
