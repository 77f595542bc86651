"""A folder of transcripts to a folder of outputs. Only the workers import spaCy."""

from .engines import choose_engine
from .job import Tally, link_folder, only_folder
from .linker import Linker

__all__ = ["Linker", "Tally", "choose_engine", "link_folder", "only_folder"]
