"""Who is each "I", "you" and "she" in a conversation?

Names are imported on first use, because importing spaCy imports torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotations import join_docs, make_doc
    from .errors import C2Error, C2Warning
    from .factory import load
    from .models.naming.finding import find_cast
    from .readers import read
    from .turns import Turn
    from .writers.html import render
    from .writers.text import rewrite

__all__ = [
    "C2Error",
    "C2Warning",
    "Turn",
    "find_cast",
    "join_docs",
    "load",
    "make_doc",
    "read",
    "render",
    "rewrite",
]

_HOMES = {
    "C2Error": "errors",
    "C2Warning": "errors",
    "Turn": "turns",
    "join_docs": "annotations",
    "find_cast": "models.naming.finding",
    "load": "factory",
    "make_doc": "annotations",
    "read": "readers",
    "render": "writers.html",
    "rewrite": "writers.text",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
