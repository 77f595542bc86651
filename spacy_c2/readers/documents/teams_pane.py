"""Text copied from Teams' transcript pane, which spells each time out for screen readers."""

import re

_SPELT = (
    r"(?=\d)(?:(?P<hours>\d{1,2}) hours? ?)?(?:(?P<minutes>\d{1,2}) minutes? ?)?"
    r"(?:(?P<seconds>\d{1,2}) seconds?)?"
)
_HEADING = re.compile(rf"(?P<name>\S.{{0,79}}?) {_SPELT}")
_BOTH_TIMES = re.compile(rf"{_SPELT}\d{{1,2}}(?::\d\d){{1,2}}")
_INITIALS = re.compile(r"[A-Z]{1,3}")


def with_plain_headings(lines: list[str]) -> list[str]:
    """Lines with `Ana 1 minute 3 seconds` as `Ana  0:01:03`, and without the card above it."""
    cards = [
        place
        for place, line in enumerate(lines[1:-1], start=1)
        if "minute" in line or "hour" in line
        if _BOTH_TIMES.fullmatch(line) and lines[place + 1].startswith(lines[place - 1])
    ]
    if not cards:
        return lines
    names = {lines[place - 1] for place in cards}
    left_out = {*cards, *(place - 1 for place in cards)}
    left_out |= {
        place - 2 for place in cards if place > 1 and _INITIALS.fullmatch(lines[place - 2])
    }
    return [_plain(line, names) for place, line in enumerate(lines) if place not in left_out]


def _plain(line: str, names: set[str]) -> str:
    match = _HEADING.fullmatch(line)
    if not match or match["name"] not in names:
        return line
    hours, minutes, seconds = (int(match[unit] or 0) for unit in ("hours", "minutes", "seconds"))
    return f"{match['name']}  {hours}:{minutes:02}:{seconds:02}"
