"""What `link` does to a file. Imports spaCy only once the files have been read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from .. import readers, writers
from ..errors import C2Error
from ..people.cast import name_key, parse_cast
from ..people.roster import MAX_SPEAKERS, Roster
from ..readers.source import check_encoding, naming
from ..turns import Turn, check_length, is_anonymous

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_REWRITE_THRESHOLD = 0.5


@dataclass(kw_only=True)
class FileLinker:
    """The options of `link`, checked, and the steps that use them."""

    model: str = "default"
    cast: Path | None = None
    name_speakers: bool = False
    threshold: float | None = None
    format: str = "jsonl"
    style: str = "annotate"
    input_format: str | None = None
    encoding: str | None = None
    keep_action: bool = False
    gpu_id: int = -1

    def __post_init__(self) -> None:
        # In a folder, a mistake here would otherwise be reported once for every file.
        writers.check_rewrite_options(self.style, self.threshold or 0)
        if self.input_format not in (None, *readers.FORMATS):
            known = ", ".join(readers.FORMATS)
            raise C2Error(f"There is no format {self.input_format!r}. Use one of {known}.")
        check_encoding(self.encoding)
        self.suffix = writers.suffix_for(self.format)
        self.unnamed_label: str | None = None  # such as SPEAKER_00, of the files read so far

    @cached_property
    def shared_cast(self) -> list[Any]:
        return readers.read_cast(self.cast) if self.cast else []

    def read(self, path: str | Path) -> tuple[list[Turn], list[Any]]:
        """A file's turns and its cast, which are within the limits."""
        turns = readers.read(
            path,
            input_format=self.input_format,
            encoding=self.encoding,
            keep_action=self.keep_action,
        )
        with naming(path):
            check_length(turns)
            if len(labels := {label for turn in turns for label in turn.speakers}) > MAX_SPEAKERS:
                Roster((), labels)  # refuses them, unless they are spellings of fewer
        cast = readers.cast_for(path, self.shared_cast)
        if not self.name_speakers and not self.unnamed_label:
            self.unnamed_label = _first_unnamed(labels, cast)
        return turns, cast

    def open_pipeline(self) -> "Language":
        from .pipeline import open_pipeline

        return open_pipeline(self.model, self.threshold, self.gpu_id, self.name_speakers)

    def link(
        self, paths: Sequence[str], watching: Callable[[str], AbstractContextManager[None]]
    ) -> Iterator[tuple[str, "Doc"]]:
        """Each source and its Doc. All are read first, so a mistake shows before a model loads."""
        readers.check_shared_cast(self.shared_cast, len(paths))
        inputs = [("stdin" if path == "-" else path, self.read(path)) for path in paths]
        from .pipeline import link_turns

        nlp = self.open_pipeline()
        for source, (turns, cast) in inputs:
            with watching(source):
                doc = link_turns(nlp, turns, cast)
            yield source, doc

    def write(self, results: writers.Results, target: Path | BinaryIO) -> None:
        threshold = _REWRITE_THRESHOLD if self.threshold is None else self.threshold
        write: Any = writers.write_file if isinstance(target, Path) else writers.write
        write(results, self.format, target, style=self.style, threshold=threshold)


def _first_unnamed(labels: Iterable[str], cast: list[Any]) -> str | None:
    named = {name_key(name) for member in parse_cast(cast) for name in (member.id, *member.names)}
    return min((s for s in labels if is_anonymous(s) and name_key(s) not in named), default=None)
