"""The text with people's names beside their pronouns, or in their place."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from spacy.tokens import Doc

from . import Results, check_rewrite_options, english
from .answers import Answer, answers, word_end
from .escaping import as_markdown, printable, without_controls
from .grammar import Context, Role, role_of
from .light import label_notes, light_notes
from .names import name_above

_REACH = 400  # characters of context, which bounds the work on a turn with no punctuation
_MOST_STUTTERS = 8
_GROUP_WORD = re.compile(r" (?:guys|folks)\b(?:['’]s\b)?", re.IGNORECASE)


class _Edit(NamedTuple):
    start: int
    end: int
    words: str


def rewrite(doc: Doc, style: str = "annotate", threshold: float = 0.5) -> str:
    """The Doc's text with a name for each pronoun whose link scores at least `threshold`.

    `annotate` adds "[Name]" after the pronoun. `replace` puts the name in its place where the
    sentence stays grammatical, leaves reflexives, and annotates the rest. `light` adds a short
    name to you, he, she and they, once a turn and again when the person changes, and to a
    label such as SPEAKER_00 whose name is known. Nothing else changes.
    """
    check_rewrite_options(style, threshold)
    text, found = doc.text, list(answers(doc))
    pronouns = [answer for answer in found if _is_pronoun(text, answer)]
    if style == "light":
        notes = light_notes(doc, found, pronouns, threshold)
        labels = [_Edit(end, end, f" [{name}]") for end, name in label_notes(doc)]
        return _apply(text, labels + [_annotation(text, answer, note) for answer, note in notes])
    apostrophe = "’" if text.count("’") > text.count("'") else "'"
    edits = []
    for answer in pronouns:
        name = name_above(answer.mention, threshold, {})
        if not name or (style == "replace" and english.is_reflexive(answer.span.text)):
            continue
        can_replace = style == "replace" and answer.mention.character
        replacement = _replacement(text, answer, name, apostrophe) if can_replace else None
        edits.append(replacement or _annotation(text, answer, name))
    return _apply(text, edits)


def chunks(results: Results, style: str, threshold: float, is_markdown: bool) -> Iterator[str]:
    """One source gives its text alone. Several get headings, as `head` prints them."""
    rest = iter(results)
    first_two = list(islice(rest, 2))
    for number, (source, doc) in enumerate(chain(first_two, rest)):
        text = without_controls(rewrite(doc, style, threshold))
        if len(first_two) > 1:
            heading = "\n" * (number > 0) + f"==> {printable(source)} <==\n"
            text = heading + text.removesuffix("\n") + "\n"
        yield as_markdown(text) if is_markdown else text


def _is_pronoun(text: str, answer: Answer) -> bool:
    mention, span, _ = answer
    written = span.text
    if written != "I" and written in (mention.character or "").split():
        return False  # a name, as in "Wei He"
    if written.lower() in ("'s", "’s", "s"):
        return text[max(span.start_char - 3, 0) : span.start_char].lower() == "let"
    if " " in written:
        return written.lower() in english.PRONOUN_PHRASES
    # A glued token, such as I-I've or w-we, is a pronoun if a part of it is.
    return not english.PRONOUNS.isdisjoint(re.findall(r"\w+", written.lower()))


def _annotation(text: str, answer: Answer, name: str) -> _Edit:
    """A note after the whole of "I'm", "I-I've" or "you guys"."""
    written = answer.span.text.rstrip("-–—.")  # the tokenizer leaves a broken-off "you-" whole
    written, end = written.lower(), word_end(text, answer.span.start_char + len(written))
    for _ in range(_MOST_STUTTERS):
        if not re.match(rf"-{re.escape(written)}\b", text[end : end + len(written) + 2].lower()):
            break
        end = word_end(text, end + 1)
    if written == "you" and (group_word := _GROUP_WORD.match(text, end)):
        end = group_word.end()
    return _Edit(end, end, f" [{name}]")


def _replacement(text: str, answer: Answer, name: str, apostrophe: str) -> _Edit | None:
    _, span, turn = answer
    start, end = span.start_char, span.end_char
    context = Context(
        before=text[max(start - _REACH, turn.start_char) : start],
        word=span.text,
        after=text[end : min(end + _REACH, turn.end_char)],
        tag=span[0].tag_,
    )
    role = role_of(context, name)
    if role is None:
        return None
    return _Edit(start, end, f"{name}{apostrophe}s" if role is Role.OWNER else name)


def _apply(text: str, edits: list[_Edit]) -> str:
    pieces, position = [], 0
    # Two mentions in one written word can ask for the same note.
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: edit[:2]):
        if edit.start >= position:
            pieces += [text[position : edit.start], edit.words]
            position = edit.end
    return "".join(pieces) + text[position:]
