"""Scores predicted Docs against references, on singular mentions, as fractions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from .. import annotations
from ..annotations.gold import Mark, check_same_text, get_gold
from ..annotations.keys import GENERIC, GROUP, UNKNOWN
from ..models.turns import get_turns
from ..people.cast import parse_cast
from ..people.lexicon import PRONOUNS, Form
from ..people.roster import Roster
from ..readers.labels import split_label
from ..turns import is_placeholder
from .chains import is_general, score_chains
from .metrics import PRF, CorefCounts, calibration_error, flattened, label_scores, prf
from .talk import is_talk, score_talk

THRESHOLDS = (0.5, 0.7, 0.9)
# Talk scores whose names the paper's measures have, with another definition.
_TAKEN = ("third_p", "third_r", "third_f", "ece")
_REST = "REST"
_PERSONS = {Form.FIRST: "first", Form.SECOND: "second", Form.HE: "third", Form.SHE: "third"}


@dataclass(frozen=True)
class Judged:
    """A labelled singular mention and the answer that it got, if any."""

    mark: Mark
    words: str
    answer: annotations.Mention | None

    @property
    def person(self) -> str:
        form = None if self.words.lower() == "yourselves" else PRONOUNS.get(self.words.lower())
        return _PERSONS.get(form or Form.NOUN, "noun")

    @property
    def name(self) -> str | None:
        return self.answer.character if self.answer else None


@dataclass
class JudgedDoc:
    singular: list[Judged]
    groups: list[Judged]
    unasked: list[annotations.Mention]  # singular answers where no singular mention is labelled
    false_mentions: int
    cast: set[str]
    known: set[str]  # the cast and the speakers
    is_raw: bool
    speakers: frozenset[str] = frozenset()


@registry.scorers("spacy_c2.scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_examples


def score_examples(
    examples: Iterable[Example],
    *,
    spans_key: str = annotations.MENTIONS,
    span_cluster_prefix: str = annotations.CLUSTER_PREFIX,
    **_: Any,
) -> dict[str, Any]:
    examples = list(examples)
    if any(is_general(example.reference, spans_key, span_cluster_prefix) for example in examples):
        return score_chains(examples, spans_key, span_cluster_prefix)
    judge = partial(judge_doc, key=spans_key, prefix=span_cluster_prefix)
    talk: list[Example] = []
    others: list[Example] = []
    for example in examples:
        is_own = is_talk(example.reference, spans_key, span_cluster_prefix)
        (talk if is_own else others).append(example)
    # A dev set that has both kinds of corpus keeps each one's figures apart.
    scores = score_judged([judge(eg.predicted, eg.reference) for eg in others or talk])
    raw = [eg for eg in talk or others if annotations.GIVEN_MENTIONS not in eg.predicted.spans]
    return scores | beside_other_scores(score_talk(raw, spans_key, span_cluster_prefix))


def beside_other_scores(talk_scores: dict[str, Any]) -> dict[str, Any]:
    return {f"talk_{key}" if key in _TAKEN else key: value for key, value in talk_scores.items()}


def score_judged(judged: list[JudgedDoc]) -> dict[str, Any]:
    scores = _coreference(judged) | _linking(judged) | _who(judged) | _third_names(judged)
    scores |= _by_threshold(judged) | _membership(judged)
    return scores | _raw(judged) if any(doc.is_raw for doc in judged) else scores


def judge_doc(
    predicted: Doc,
    reference: Doc,
    key: str = annotations.MENTIONS,
    prefix: str = annotations.CLUSTER_PREFIX,
) -> JudgedDoc:
    """Pair each label with the answer that ends where it ends, or else in the same token."""
    text = reference.text
    check_same_text(predicted, reference)
    marks, cast, speakers = read_labels(reference, key, prefix)
    is_raw = annotations.GIVEN_MENTIONS not in predicted.spans
    found = annotations.get_mentions(predicted, key, prefix) if key in predicted.spans else []
    every = {predicted[m.start : m.end].end_char: m for m in found}
    answers = {end: m for end, m in every.items() if not (is_raw and m.kind == GROUP)}
    singular = [mark for mark in marks if mark.kind != GROUP]
    groups = [mark for mark in marks if mark.kind == GROUP]
    ends = {mark.end for mark in singular}
    for mark in singular:
        span = predicted.char_span(mark.start, mark.end, alignment_mode="expand")
        if span is not None and span.end_char not in ends and span.end_char in answers:
            answers[mark.end] = answers.pop(span.end_char)
    return JudgedDoc(
        singular=[Judged(m, text[m.start : m.end], answers.get(m.end)) for m in singular],
        groups=[Judged(m, text[m.start : m.end], every.get(m.end)) for m in groups],
        unasked=[answer for end, answer in answers.items() if end not in ends],
        false_mentions=len(answers.keys() - ends - {mark.end for mark in groups}),
        cast=set(cast),
        known=people_known(cast, speakers),
        is_raw=is_raw,
        speakers=frozenset(people_known([], speakers)),
    )


def read_labels(
    reference: Doc, key: str = annotations.MENTIONS, prefix: str = annotations.CLUSTER_PREFIX
) -> tuple[list[Mark], list[str], list[list[str]]]:
    """The marks, the cast and each turn's speakers, with everybody under their ID."""
    cast = parse_cast(annotations.get_cast(reference))
    labels = [annotations.turn_labels(turn) for turn in get_turns(reference)]
    roster = Roster(cast, (label for names in labels for label in names), split_label)
    ids = {name: member.id for member in cast for name in member.names}

    def id_of(name: str) -> str:
        speaker = roster.speaker(name)
        return ids.get(name, name) if speaker is None else roster.characters[speaker].id

    marks = [
        replace(
            m, character=m.character and id_of(m.character), members=tuple(map(id_of, m.members))
        )
        for m in get_gold(reference, key, prefix).marks
        if m.kind
    ]
    return marks, [member.id for member in cast], [list(map(id_of, names)) for names in labels]


def people_known(cast: list[str], speakers: list[list[str]]) -> set[str]:
    return {*cast, *(name for names in speakers for name in names if not is_placeholder(name))}


def _coreference(judged: list[JudgedDoc]) -> dict[str, Any]:
    counts = CorefCounts()
    for doc in judged:
        gold, predicted = defaultdict(list), defaultdict(list)
        for index, item in enumerate(doc.singular):
            # The paper's data has one cluster for all generic mentions, and one for unknown ones.
            gold[item.mark.entity or item.mark.kind].append(index)
            key: object = ("alone", index)
            if item.answer and item.answer.kind in (GENERIC, UNKNOWN):
                key = item.answer.kind
            elif item.answer and item.answer.cluster is not None:
                key = item.answer.cluster
            predicted[key].append(index)
        if len(doc.singular) > 1:
            counts.add(gold.values(), predicted.values())
    scores = counts.scores()
    return flattened(**scores) | {
        "coref_avg": fmean(scores[name].f for name in ("b3", "ceaf", "blanc_pooled")),
        "conll_f": fmean(scores[name].f for name in ("muc", "b3", "ceaf")),
    }


def link_labels(doc: JudgedDoc) -> list[tuple[str, str]]:
    """Each mention's true and predicted class, as the paper scores them: a member of the cast
    (or else a speaker), generic, unknown or the rest."""

    def label(mention: Mark | annotations.Mention | None) -> str:
        if mention is not None and mention.character in (doc.cast or doc.known):
            return str(mention.character)
        return mention.kind if mention and mention.kind in (GENERIC, UNKNOWN) else _REST

    return [(label(item.mark), label(item.answer)) for item in doc.singular]


def _linking(judged: list[JudgedDoc]) -> dict[str, Any]:
    pairs = [pair for doc in judged for pair in link_labels(doc)]
    gold, predicted = [true for true, _ in pairs], [given for _, given in pairs]
    each = label_scores(gold, predicted)
    if not each:
        return {}
    return {
        "micro": fmean(true == given for true, given in zip(gold, predicted, strict=True)),
        "macro": fmean(score.f for score in each.values()),
        "macro_p": fmean(score.p for score in each.values()),
        "macro_r": fmean(score.r for score in each.values()),
        "link_per_character": {name: score._asdict() for name, score in each.items()},
    }


def _who(judged: list[JudgedDoc]) -> dict[str, Any]:
    right: dict[str, list[bool]] = defaultdict(list)
    confidences, outcomes = [], []
    for doc in judged:
        for item in doc.singular:
            true = item.mark.character
            is_right = true == item.name or not {true, item.name} & doc.known
            right["who"].append(is_right)
            right[f"who_{item.person}"].append(is_right)
            if item.answer and item.name in doc.known and item.answer.score is not None:
                confidences.append(item.answer.score)
                outcomes.append(is_right)
    scores = {key: fmean(values) for key, values in sorted(right.items())}
    return scores | {"ece": calibration_error(confidences, outcomes)} if outcomes else scores


def _name_words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold())) - {"mr", "mrs", "ms", "dr", "the"}


def _namings(doc: JudgedDoc, person: str) -> Iterable[tuple[Judged, bool, bool]]:
    """Each pronoun, whether the conversation has a name for it, and whether it got that name."""
    said = _name_words(
        " ".join(i.words for i in doc.singular if i.words[0].isupper() or i.mark.is_name)
    )
    for item in doc.singular:
        true, given = item.mark.character or "", item.name or ""
        # Corpora number the people whose names they withhold.
        if item.person != person or (true.startswith("Person ") and given not in doc.known):
            continue
        has_name = true in doc.known or ("'" not in true and bool(_name_words(true) & said))
        is_part = given not in doc.known and set() < _name_words(given) <= _name_words(true)
        yield item, has_name, has_name and (given == true or is_part)


def _named_above(judged: list[JudgedDoc], person: str, threshold: float) -> PRF:
    correct = predicted = gold = 0
    for doc in judged:
        for item, has_name, is_right in _namings(doc, person):
            is_given = bool(item.name and item.answer and (item.answer.score or 1) >= threshold)
            gold += has_name
            predicted += is_given
            correct += is_given and is_right
    return prf(correct, predicted, gold)


def _third_names(judged: list[JudgedDoc]) -> dict[str, Any]:
    return flattened(third=_named_above(judged, "third", 0))


def _by_threshold(judged: list[JudgedDoc]) -> dict[str, Any]:
    return {
        "names_by_threshold": {
            f"{person} {threshold}": _named_above(judged, person, threshold)._asdict()
            for person in ("second", "third")
            for threshold in THRESHOLDS
        }
    }


def _membership(judged: list[JudgedDoc]) -> dict[str, Any]:
    """Members who speak or are in the cast, of the groups whose members are all labelled."""
    counts: Counter[str] = Counter()
    for doc in judged:
        for item in doc.groups:
            if doc.is_raw and item.mark.all_members:
                gold = _known_members(doc, item.mark.members, item.mark.is_everybody)
                listed = item.answer.characters if item.answer else ()
                given = _known_members(doc, listed, bool(item.answer and item.answer.is_everybody))
                counts.update(correct=len(gold & given), predicted=len(given), gold=len(gold))
    if not counts["gold"]:
        return {}
    return flattened(members=prf(counts["correct"], counts["predicted"], counts["gold"]))


def _known_members(doc: JudgedDoc, listed: Iterable[str], is_everybody: bool) -> set[str]:
    return doc.known.intersection(doc.speakers if is_everybody else listed)


def _raw(judged: list[JudgedDoc]) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    for doc in judged:
        found = sum(item.answer is not None for item in doc.singular)
        named = [item for item in doc.singular if item.name in doc.known]
        counts.update(
            found=found,
            proposed=found + doc.false_mentions,
            marked=len(doc.singular),
            correct=sum(item.name == item.mark.character for item in named),
            named=len(named) + sum(answer.character in doc.known for answer in doc.unasked),
            nameable=sum(item.mark.character in doc.known for item in doc.singular),
        )
    return flattened(
        mention=prf(counts["found"], counts["proposed"], counts["marked"]),
        link=prf(counts["correct"], counts["named"], counts["nameable"]),
    )
