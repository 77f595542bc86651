"""A folder of transcripts to a folder of outputs. Only the workers import spaCy."""

from .engines import choose_engine
from .job import Tally, folder_and_files, link_folder
from .linker import Linker

__all__ = ["Linker", "Tally", "choose_engine", "folder_and_files", "link_folder"]
