"""An answer for each label, from a linked Doc or by rule."""

import re

from spacy.tokens import Doc

from ... import annotations
from ...annotations.keys import GROUP, PERSON, UNKNOWN
from .labels import Answer, Talk, name_words

_SEVERAL = re.compile(r" (?:guys|all|two|both)\b")
_QUESTION = re.compile(r"(?! know)[^.!?]*\?")


def answers_in(predicted: Doc, talk: Talk, key: str, prefix: str) -> list[Answer]:
    """A label is answered by the mention that covers its last character."""
    label_of = {}
    for turn in talk.turns:
        span = predicted.char_span(turn.start_char, turn.end_char, alignment_mode="expand")
        if span is not None:
            label_of[annotations.speaker_of(span)] = turn.label_
    found = annotations.get_mentions(predicted, key, prefix) if key in predicted.spans else []
    answer_at: dict[int, Answer] = {}
    for mention in found:
        who = tuple(label_of.get(name, name) for name in mention.characters)
        answer = Answer(PERSON if mention.kind == UNKNOWN else mention.kind, who, mention.score)
        if mention.is_everybody:
            answer = Answer(GROUP, talk.speakers)
        span = predicted[mention.start : mention.end]
        answer_at |= dict.fromkeys(range(span.start_char, span.end_char), answer)
    return [answer_at.get(label.mark.end - 1, Answer()) for label in talk.labels]


def answers_by_rule(talk: Talk) -> list[Answer]:
    """The baseline, which is shown where the labels lie.

    A name is the speaker who has it, he or she the last name, "we" everybody, and "you" in a
    question the next to speak.
    """
    answers: list[Answer] = []
    last_named: tuple[str, ...] = ()
    texts = [turn.text for turn in talk.turns]
    for label in talk.labels:
        turn = talk.turns[label.turn]
        rest = texts[label.turn][label.mark.end - turn.start_char :]
        is_name = label.task == "called" and label.words[0].isupper()
        if is_name:
            bearers = (s for s in talk.speakers if name_words(s) & name_words(label.words))
            last_named = (next(bearers, label.words),)
        if is_name or label.task == "third":
            answers.append(Answer(PERSON, last_named))
        elif label.task == "first":
            answers.append(Answer(PERSON, (turn.label_,)))
        elif label.task == "we" or (label.task == "you" and _SEVERAL.match(rest)):
            answers.append(Answer(GROUP, talk.speakers))
        elif label.task == "you" and _QUESTION.match(rest):
            following = talk.turns[label.turn + 1 : label.turn + 2]
            answers.append(Answer(PERSON, tuple(other.label_ for other in following)))
        else:
            answers.append(Answer())
    return answers
