"""Text copied from Teams' transcript pane, which spells each time out for screen readers."""

import re

_SPELT = r"(?=\d)(?:(\d\d?) hours? ?)?(?:(\d\d?) minutes? ?)?(?:(\d\d?) seconds?)?"
_HEADING = re.compile(rf"^(\S.{{0,79}}?) {_SPELT}$", re.MULTILINE)
# Initials, the name, and the time both in words and in figures.
_CARD = re.compile(rf"^(?:[A-Z]{{1,3}}\n)?(.{{1,80}})\n{_SPELT}\d\d?(?::\d\d){{1,2}}\n(?=\1)", re.M)


def with_plain_headings(lines: list[str]) -> list[str]:
    """Lines with `Ana 1 minute 3 seconds` as `Ana  0:01:03`, and without the card above it."""
    text = "\n".join(lines)
    names = {card[1] for card in _CARD.finditer(text)}

    def plain(line: re.Match[str]) -> str:
        return "{}  {}:{:0>2}:{:0>2}".format(*line.groups("0")) if line[1] in names else line[0]

    return _HEADING.sub(plain, _CARD.sub("", text)).split("\n") if names else lines
