"""What exports put round the speech: markup, headings, directions and notices."""

import re

from ..labels.names import label_of
from ..times import CLOCK
from ..wording import ends_sentence, reads_as_talk, sounds_spoken

_IS_MARKDOWN = re.compile(r"\*\*|^#{1,6} |\\\[|^__|\]\(|!\[|<img ", re.MULTILINE)
_IMAGE = re.compile(r"!\[[^\[\]\n]*\](?:\([^()\n]*\)|\[[^\[\]\n]*\])|<img [^<>]*>")
_LINK_TARGET = re.compile(r"^\\?\[[^\[\]\n]{1,80}\]: <?(?:data:|https?://)\S*(?: \".*\")? *$", re.M)
_LINKED_TIME = re.compile(rf"(\[{CLOCK}\])\([^()\s]*\)")
_LINK = re.compile(r"(?<!\\)\[([^\[\]\n]*)\]\((?:https?:|mailto:|[#/?])[^()\n]*\)")
_BOLD = re.compile(r"(?<![\w*])(\*\*|__)([^*_\n][^*\n]{0,200}?)\1(?!\*)")
_BOLD_NAME = re.compile(r"^\*\*([A-Z][^*:\n]{0,40})\*\* {1,3}(?:[-–—] )?(?=[A-Z])", re.MULTILINE)
_ITALIC_LABEL = re.compile(r"^(?:[-*>] )?([*_])([^*_:\n]{1,80})(?::\1|\1:)", re.MULTILINE)
_ESCAPE = re.compile(r"\\([\[\]()_*#+.!<>~=&|-])")
_ANCHOR = re.compile(r"\{#[^{}\n]*\}|<!--[^<>]*-->")
_YAML_BLOCK = re.compile(r"\A\s*---\n(?:[a-z][\w-]*:.*\n)(?:.*\n){0,60}?---\n")

_HEADING = re.compile(
    r"#{1,6}\s|[-=*_ ]{3,}$|\*\*$|```|(?:PART|CHAPTER|SECTION|SEGMENT) [A-Z\d]{1,6}$"
    # The parts of an earnings call and of a trial.
    r"|(?i:prepared remarks|questions?[ -](?:and|&)[ -]answers?(?: session)?"
    r"|(?:company|corporate|(?:conference )?call) participants):?$|Presentation$|Contents:$"
    r"|(?:(?:RE-?)?(?:DIRECT|CROSS)[ -])?EXAMINATION(?: BY .{1,40})?$"
    r"|(?:(?:ORAL|REBUTTAL) ARGUMENT|ON BEHALF) OF [^a-z:]{1,60}$"
)
_NOTICE = re.compile(
    rf"(?:meeting|transcription|recording|session|call) ended after {CLOCK}.{{0,100}}"
    r"|this (?:editable )?transcript (?:was|is) (?:computer|auto\w*|ai)[ -]generated.{0,150}"
    r"|transcri(?:bed|pt|ption) by (?:https?://)?[\w-]{1,40}\.\w{2,4}\S{0,40}"
    r"|(?!.*\b(?:I|you|he|she|we|they)\b(?![/.)]))[^:?!]{0,80}(?:started|stopped) transcription"
    r"|AI-generated content may be incorrect\.?"
    r"|(?-i:(?:[A-Z][\w'’,-]{1,30} ){2,5})(?:joined|left) the meeting"
    r"|\[?page [SH]?\d{1,6}\]?|duration: \d{1,3} minutes"
    r"|end of (?:the )?(?:transcript|recording|interview)\.?",
    re.IGNORECASE,
)
# What follows the speech of an earnings call or a deposition.
_BACK_MATTER = re.compile(r"Call participants:|REPORTER['’]S CERTIFICATE|CERTIFICATE OF .*REPORTER")
# Directions are in the present tense and the third person.
_ASIDE = re.compile(
    r"\b(?:I(?!\.)|(?i:you|your|me|my|we|our)|was|were|had|did|didn['’]t|said|told)\b"
    r"|^.(?i:and|but|because|which|that|that['’]s|not|or) "
)
_QUOTED = re.compile(r"\"[^\"]*\"|“[^“”]*”")


def plain_lines(text: str) -> list[str]:
    """The lines of a text, without Markdown's marks and without the notices of meeting tools."""
    text = _LINK_TARGET.sub("", _YAML_BLOCK.sub("", text))
    if _IS_MARKDOWN.search(text):
        text = _LINKED_TIME.sub(r"\1", _ANCHOR.sub("", _IMAGE.sub("", text)))
        text = _with_colons(_LINK.sub(r"\1", text))
        text = _ESCAPE.sub(r"\1", _BOLD.sub(r"\2", text))
    lines = [line.strip() for line in _ITALIC_LABEL.sub(r"\2:", text).split("\n")]
    ends = (
        p for p, line in enumerate(lines) if p * 2 > len(lines) and _BACK_MATTER.fullmatch(line)
    )
    return [
        line
        for line in lines[: max(ends, default=None)]
        if not _NOTICE.fullmatch(line.strip("#*_[]() "))
    ]


def _with_colons(text: str) -> str:
    """Some pages mark a speaker by bold type alone, as in `**Ana** Hello`."""
    names = _BOLD_NAME.findall(text)
    is_layout = len(names) > len(set(names)) and len(names) > text.count(":**") + text.count("**:")
    return _BOLD_NAME.sub(r"\1: ", text) if is_layout else text


def is_heading(line: str, above: str = "") -> bool:
    """Whether a line is a heading or a rule. "# of people who came" is speech."""
    if line.startswith("# "):
        words = line[2:].lstrip()
        goes_on = bool(above) and not _HEADING.match(above)
        signs = (ends_sentence(words) or (goes_on and reads_as_talk(words)), words[:1].islower())
        if all(signs) or (goes_on and any(signs)):
            return False
    return _HEADING.match(line) is not None


def is_aside(text: str) -> bool:
    """Whether words in brackets are the speaker's own, and not a direction."""
    return _ASIDE.search(_QUOTED.sub("", text)) is not None and not label_of(text[1:])


def is_direction(line: str) -> bool:
    """Whether a whole line is a note such as "[Music]" or "(They leave.)"."""
    line = line.strip("*_ ")
    in_parentheses = re.fullmatch(r"\([^()]*\)", line) and not sounds_spoken(line)
    return bool(in_parentheses or re.fullmatch(r"\[[^\[\]]*\]", line)) and not is_aside(line)
