"""The HTML outputs' Jinja templates. Each extends base.html, which makes one offline file."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..cells import clock
from ..escaping import without_controls

_environment = Environment(
    loader=PackageLoader(__name__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_environment.globals["asset"] = lambda name: files(__name__).joinpath(name).read_text("utf-8")
_environment.filters["clock"] = clock
_environment.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}"
_environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def fill(template: str, **values: Any) -> Iterator[str]:
    """The page in pieces. Every value is escaped, and an iterator is read only as it is needed."""
    stream = _environment.get_template(template).stream(values)
    stream.enable_buffering(5000)
    return map(without_controls, stream)
