"""How one file becomes one output, and all that the output depends on."""

import hashlib
import io
from importlib.metadata import version
from pathlib import Path

from ... import readers, writers
from ...errors import C2Error
from ...readers.source import naming, read_bytes
from ...turns import Turn
from .digests import model_digest, model_folder, value_digest
from .tasks import Convert


class Linker:
    """The options of `link`, checked. It is sent to each worker, which calls `load`."""

    def __init__(
        self,
        *,
        model: str = "default",
        cast: Path | None = None,
        threshold: float | None = None,
        format: str = "jsonl",
        style: str = "annotate",
        rewrite_threshold: float = 0.5,
        input_format: str | None = None,
        gpu_id: int = -1,
    ) -> None:
        # A mistake here would otherwise be reported once for every file.
        writers.check_rewrite_options(style, rewrite_threshold)
        if input_format not in (None, *readers.FORMATS):
            known = ", ".join(readers.FORMATS)
            raise C2Error(f"There is no format {input_format!r}. Use one of {known}.")
        self.suffix = writers.suffix_for(format)
        self.cast = readers.read_cast(cast) if cast else []
        folder = model_folder(model)
        # These may lie in the folder of transcripts.
        self.own_paths = [path.resolve() for path in (cast, folder) if path]
        # A worker on another node has another working directory.
        self._model = str(folder) if folder == Path(model).resolve() else model
        self._model_digest = model_digest(model)
        self._threshold, self._input_format, self._gpu_id = threshold, input_format, gpu_id
        self._format, self._style, self._rewrite_threshold = format, style, rewrite_threshold
        options = [threshold, format, style, rewrite_threshold, input_format]
        self._settings_digest = value_digest([version("spacy-c2"), self._model_digest, options])

    def fingerprint(self, path: Path) -> str:
        """Changes whenever the file has to be linked again."""
        with naming(path):
            content = hashlib.sha256(read_bytes(path)).hexdigest()
        return value_digest([self._settings_digest, content, readers.cast_for(path, self.cast)])

    def load(self, threads: int) -> Convert:
        import torch

        from ..pipeline import link_turns, open_pipeline

        torch.set_num_threads(threads)
        nlp = open_pipeline(self._model, self._threshold, self._gpu_id)
        # Weights load on first use, and a failure to load is no transcript's fault.
        link_turns(nlp, [Turn(speakers=("Ana",), text="I am here.")])
        if model_digest(self._model) != self._model_digest:
            raise C2Error(
                f"A worker's copy of {self._model!r} is not the one that the run began with. "
                "Use a copy that does not change, and the same one on every node."
            )

        def convert(path: Path, source: str) -> bytes:
            turns = readers.read(path, input_format=self._input_format)
            cast, output = readers.cast_for(path, self.cast), io.BytesIO()
            # Without the zone, the vocabulary would keep every word of the archive.
            with nlp.memory_zone():
                writers.write(
                    [(source, link_turns(nlp, turns, cast))],
                    self._format,
                    output,
                    style=self._style,
                    threshold=self._rewrite_threshold,
                )
            return output.getvalue()

        return convert
