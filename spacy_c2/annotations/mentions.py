"""A Doc's answers: its mentions and their clusters."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import C2Error
from .keys import CLUSTER_PREFIX, MENTIONS, TURNS
from .records import MENTION_RECORD, is_mention_key, store, stored
from .retokenizing import check_in_place

Attended = tuple[tuple[int, int, float], ...]  # the start, end and weight of some spans


@dataclass(frozen=True)
class Mention:
    """One answer. `start` and `end` count tokens, and `turn` indexes doc.spans["turns"].

    `members` pairs each known member of a group with its probability. A group that
    `is_everybody` has all the speakers for its members.
    """

    start: int
    end: int
    kind: str
    character: str | None = None
    score: float | None = None
    members: tuple[tuple[str, float], ...] = ()
    cluster: int | None = None
    turn: int | None = None
    is_everybody: bool = False

    @property
    def characters(self) -> list[str]:
        return [self.character] if self.character else [name for name, _ in self.members]


def set_mentions(
    doc: Doc, mentions: Sequence[Mention], key: str = MENTIONS, prefix: str = CLUSTER_PREFIX
) -> None:
    """Write mentions and clusters, in place of any that an earlier run wrote."""
    for old in [k for k, v in doc.user_data.items() if is_mention_key(k) and v and v["key"] == key]:
        del doc.user_data[old]
    for name in cluster_keys(doc, prefix):
        del doc.spans[name]
    spans = [Span(doc, m.start, m.end, label=m.kind, kb_id=m.character or "") for m in mentions]
    clusters: dict[int, list[Span]] = {}
    for mention, span in zip(mentions, spans, strict=True):
        members = [list(member) for member in mention.members]
        record = {"key": key, "prefix": prefix, "score": mention.score, "members": members}
        store(span, MENTION_RECORD, record | ({"everybody": True} if mention.is_everybody else {}))
        if mention.cluster is not None:
            clusters.setdefault(mention.cluster, []).append(span)
    doc.spans[key] = spans
    for number, cluster in enumerate((c for c in clusters.values() if len(c) > 1), start=1):
        doc.spans[f"{prefix}_{number}"] = cluster


def set_attended(
    doc: Doc, mentions: Sequence[tuple[int, int]], attended: Sequence[Attended]
) -> None:
    """Add to mentions that are already set the eliminated spans that each attended to."""
    for (start, end), row in zip(mentions, attended, strict=True):
        stored(doc[start:end], MENTION_RECORD)["attended"] = [
            [doc[first].idx, doc[first:after].end_char, weight] for first, after, weight in row
        ]


def get_mentions(doc: Doc, key: str | None = None, prefix: str | None = None) -> list[Mention]:
    """The answers on a Doc, by default under the keys that the component wrote them to."""
    written_key, written_prefix = written_keys(doc)
    key, prefix = key or written_key, prefix or written_prefix
    if key not in doc.spans:
        raise C2Error(
            f"The Doc has no spans under {key!r}. Run a pipeline with c2_coref_linker on it first."
        )
    for group in {key, TURNS} & doc.spans.keys():
        check_in_place(doc, group)
    cluster_of = {
        (span.start, span.end): number
        for name, number in cluster_keys(doc, prefix).items()
        for span in doc.spans[name]
    }
    turn_of = {
        token: index
        for index, turn in enumerate(doc.spans.get(TURNS, ()))
        for token in range(turn.start, turn.end)
    }
    mentions = []
    for span in doc.spans[key]:
        record = stored(span, MENTION_RECORD)
        mentions.append(
            Mention(
                start=span.start,
                end=span.end,
                kind=span.label_,
                character=span.kb_id_ or None,
                score=record.get("score"),
                members=tuple((name, score) for name, score in record.get("members", ())),
                cluster=cluster_of.get((span.start, span.end)),
                turn=turn_of.get(span.start),
                is_everybody=record.get("everybody", False),
            )
        )
    return mentions


def written_keys(doc: Doc) -> tuple[str, str]:
    """The spans key and the cluster prefix that the component used on a Doc."""
    records = (record for key, record in doc.user_data.items() if is_mention_key(key) and record)
    return next(((r["key"], r["prefix"]) for r in records), (MENTIONS, CLUSTER_PREFIX))


def character_of(span: Span) -> str | None:
    group = span.doc.spans.get(_record(span).get("key", MENTIONS), ())
    place = attrgetter("start_char", "end_char")
    index = bisect_left(group, place(span), key=place)
    if index < len(group) and place(group[index]) == place(span):
        return group[index].kb_id_ or None
    return None


def characters_of(span: Span) -> list[str]:
    if character := character_of(span):
        return [character]
    return [name for name, _ in _record(span).get("members", ())]


def score_of(span: Span) -> float | None:
    return _record(span).get("score")


def is_everybody(span: Span) -> bool:
    return _record(span).get("everybody", False)


def attended_by(span: Span) -> list[tuple[Span | None, float]]:
    return [
        (span.doc.char_span(start, end, alignment_mode="expand"), weight)
        for start, end, weight in _record(span).get("attended", ())
    ]


def cluster_keys(doc: Doc, prefix: str) -> dict[str, int]:
    numbers = {name: name.removeprefix(f"{prefix}_") for name in doc.spans}
    return {name: int(n) for name, n in numbers.items() if n != name and n.isdecimal()}


def _record(span: Span) -> dict[str, Any]:
    record = stored(span, MENTION_RECORD)
    check_in_place(span.doc, record.get("key", MENTIONS), span)
    return record
