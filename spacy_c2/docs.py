"""Importing this registers the extensions, for reading linked Docs without a pipeline."""

from .annotations import *  # noqa: F403
from .annotations import install_extensions

install_extensions()
