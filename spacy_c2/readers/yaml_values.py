"""YAML as plain lists, mappings and text."""

from collections.abc import Iterable
from typing import Any

import yaml

from ..errors import C2Error
from ..people.cast import MAX_CAST

_MAX_DEPTH = 20


def parse_yaml(text: str) -> Any:
    try:
        _check_yaml_is_small(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
        # This loader leaves every value as text, so that No and 007 stay names.
        return yaml.load(text, Loader=_TextLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "it has a forbidden character"
        raise C2Error(f"The YAML is broken{place}: {problem}. Correct it.") from None


class _TextLoader(yaml.BaseLoader):
    def construct_scalar(self, node: Any) -> Any:
        is_null = node.style is None and node.value in ("", "~", "null")
        return None if is_null else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise C2Error(
                f"A key comes twice in the block at line {node.start_mark.line + 1}. Keep one."
            )
        return mapping


def _check_yaml_is_small(events: Iterable[Any]) -> None:
    """A few lines of references or of nesting can stand for more than memory holds."""
    room = [1]  # How many more items each open list or mapping may have.
    for event in events:
        room[-1] -= isinstance(event, yaml.NodeEvent)
        if len(room) > 1 and room[-1] < 0:
            raise C2Error(f"The cast has over {MAX_CAST:,} people. List only those who may appear.")
        if isinstance(event, yaml.CollectionStartEvent):
            room.append(MAX_CAST * (2 if isinstance(event, yaml.MappingStartEvent) else 1))
        elif isinstance(event, yaml.CollectionEndEvent):
            room.pop()
        if len(room) > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            raise C2Error(
                f"Line {event.start_mark.line + 1} has a YAML reference or deep nesting. "
                "Write the cast as a plain list."
            )
