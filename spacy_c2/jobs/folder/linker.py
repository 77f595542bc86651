"""How a worker turns one file into one output, and all that the output depends on."""

import hashlib
import io
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

from ... import readers
from ...errors import C2Error
from ...readers.source import naming, read_bytes
from ...turns import Turn
from ..files import FileLinker
from .digests import model_digest, model_folder, value_digest
from .tasks import Convert, Outcome, Task


class Linker(FileLinker):
    """It is sent to each worker, which calls `load`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        folder = model_folder(self.model)
        # These may lie in the folder of transcripts.
        self.own_paths = [path.resolve() for path in (self.cast, folder) if path]
        if folder == Path(self.model).resolve():  # another node has another working directory
            self.model = str(folder)
        self._model_digest = model_digest(self.model)
        # The model and the cast count by their content, and the device does not count.
        options = asdict(self) | {"model": self._model_digest, "cast": None, "gpu_id": None}
        # Earlier records know nothing of these, so they count only when they are set.
        for name in ("encoding", "keep_action"):
            if not options[name]:
                del options[name]
        if not self.name_speakers:  # so that outputs from before the option stay current
            del options["name_speakers"]
        self._settings_digest = value_digest([version("spacy-c2"), options])

    def fingerprint(self, path: Path) -> str:
        """Changes whenever the file has to be linked again."""
        with naming(path):
            content = hashlib.sha256(read_bytes(path)).hexdigest()
        cast = readers.cast_for(path, self.shared_cast)
        return value_digest([self._settings_digest, content, cast])

    def load(self, threads: int) -> Convert:
        import torch

        from ..pipeline import link_turns

        torch.set_num_threads(threads)
        nlp = self.open_pipeline()
        # Weights load on first use, and a failure to load is no transcript's fault.
        link_turns(nlp, [Turn(speakers=("Ana",), text="I am here.")])
        if model_digest(self.model) != self._model_digest:
            raise C2Error(
                f"A worker's copy of {self.model!r} is not the one that the run began with. "
                "Use a copy that does not change, and the same one on every node."
            )

        def convert(task: Task) -> Outcome:
            # The file may have changed since the task was made, so record what is read now.
            task = replace(task, fingerprint=self.fingerprint(task.path))
            (turns, cast), output = self.read(task.path), io.BytesIO()
            if self.fingerprint(task.path) != task.fingerprint:
                raise C2Error("The file changed while it was being read. Run the command again.")
            # Without the zone, the vocabulary would keep every word of the archive.
            with nlp.memory_zone():
                self.write([(task.source, link_turns(nlp, turns, cast))], output)
            return Outcome(task, output.getvalue())

        return convert
