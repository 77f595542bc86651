"""The one place that builds Docs, and that owns the span keys and the extensions."""

import re
import struct
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span

from . import decode
from .errors import C2Error, C2Warning
from .turns import JOINT, Turn, find_turns

TURNS = "turns"
GIVEN_MENTIONS = "given_mentions"
MENTIONS = "mentions"
CLUSTER_PREFIX = "coref_clusters"
GENRE = "genre"  # in doc.user_data

PERSON, GROUP, GENERIC, UNKNOWN = decode.PERSON, decode.GROUP, decode.GENERIC, decode.UNKNOWN

MAX_WORDS = 2_000_000
_LONG_RUN = re.compile(r"\S{120}(?=\S)")

# Stored formats. They are span extensions, keyed by character offsets, so that they
# outlive retokenizing and Doc.from_docs.
_MENTION_RECORD = "c2_mention_v1"
_TURN_RECORD = "c2_turn_v1"


@dataclass(frozen=True)
class Mention:
    """One answer. `start` and `end` count tokens, and `turn` indexes doc.spans["turns"].

    `members` pairs each known member of a group with its probability.
    """

    start: int
    end: int
    kind: str
    character: str | None = None
    score: float | None = None
    members: tuple[tuple[str, float], ...] = ()
    cluster: int | None = None
    turn: int | None = None

    @property
    def characters(self) -> list[str]:
        return [self.character] if self.character else [name for name, _ in self.members]


def make_doc(nlp: Language, turns: Iterable[Turn]) -> Doc:
    """A `Name: words` Doc whose turns are set, ready for `nlp(doc)`."""
    turns = [turn for turn in turns if turn.text.strip()]
    lines, places, length = [], [], 0
    for turn in turns:
        label = " ".join(" and ".join(turn.speakers).split())
        prefix, words = f"{label}: " if label else "", turn.text.strip()
        lines.append(f"{prefix}{words}\n")
        places.append((length + len(prefix), length + len(prefix) + len(words)))
        length += len(lines[-1])
    text = "".join(lines)
    if (size := len(text.split())) > MAX_WORDS:
        raise C2Error(
            f"The text has {size:,} words and the limit is {MAX_WORDS:,}. Split it into parts."
        )
    doc = _tokenized(nlp, text)
    doc.spans[TURNS] = _turn_spans(doc, [turn.speakers for turn in turns], places)
    for span, turn in zip(doc.spans[TURNS], turns, strict=True):
        stripped = len(turn.text) - len(turn.text.lstrip())
        cues = [[max(cue.start - stripped, 0), cue.time] for cue in turn.cues]
        record = {"speakers": list(turn.speakers), "cues": cues or [[0, turn.time]]}
        _store(span, _TURN_RECORD, record)
    return doc


def _tokenized(nlp: Language, text: str) -> Doc:
    """spaCy's tokenizer is quadratic in a run of punctuation, so long runs reach it in pieces."""
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    # nlp.max_length protects the parser's memory, and a transcript can rightly pass it.
    pieces = [nlp.tokenizer(text[start:end]) for start, end in pairwise(cuts)]
    return pieces[0] if len(pieces) == 1 else Doc.from_docs(pieces, ensure_whitespace=False)


def get_turns(doc: Doc) -> list[Span]:
    """The Doc's own turns, or else those that its text marks. Changes nothing."""
    if TURNS in doc.spans:
        if (moved := _moved_by_retokenizing(doc, TURNS)) is None:
            return list(doc.spans[TURNS])
        return _turn_spans(doc, [(label,) for label, _ in moved], [place for _, place in moved])
    found = find_turns(doc.text)
    spans = _turn_spans(doc, [t.speakers for t in found], [(t.start, t.end) for t in found])
    # A Doc that holds an empty span cannot be copied.
    return [span for span in spans if len(span)]


def get_given_mentions(doc: Doc) -> list[Span] | None:
    if GIVEN_MENTIONS not in doc.spans:
        return None
    if (moved := _moved_by_retokenizing(doc, GIVEN_MENTIONS)) is None:
        return list(doc.spans[GIVEN_MENTIONS])
    return [doc.char_span(*place, alignment_mode="expand") or doc[0:0] for _, place in moved]


def copy_turns(source: Doc, target: Doc) -> list[Span]:
    """The turns of one Doc on another with the same text, however that is tokenized."""
    turns = get_turns(source)
    places = [(turn.start_char, turn.end_char) for turn in turns]
    return _turn_spans(target, [turn_labels(turn) for turn in turns], places)


def turn_labels(turn: Span) -> tuple[str, ...]:
    """The speakers of a turn, as the transcript spells them."""
    # A speaker's own name may hold the joining sign, so trust the record where it fits.
    stored = _stored(turn, _TURN_RECORD).get("speakers", ())
    if JOINT.join(stored) == turn.label_:
        return tuple(stored)
    return tuple(turn.label_.split(JOINT)) if turn.label_ else ()


def set_turns(doc: Doc, turns: Sequence[Span], speakers: Sequence[str | None]) -> None:
    """Keep the turns, and the ID of the one person who says each."""
    if TURNS not in doc.spans or _moved_by_retokenizing(doc, TURNS) is not None:
        doc.spans[TURNS] = list(turns)
    for turn, speaker in zip(turns, speakers, strict=True):
        _store(turn, _TURN_RECORD, _stored(turn, _TURN_RECORD) | {"speaker": speaker})


def set_mentions(
    doc: Doc, mentions: Sequence[Mention], key: str = MENTIONS, prefix: str = CLUSTER_PREFIX
) -> None:
    """Write mentions and clusters, in place of any that an earlier run wrote."""
    for old in [
        k for k, v in doc.user_data.items() if _is_mention_key(k) and v and v["key"] == key
    ]:
        del doc.user_data[old]
    for name in _cluster_keys(doc, prefix):
        del doc.spans[name]
    spans = [Span(doc, m.start, m.end, label=m.kind, kb_id=m.character or "") for m in mentions]
    clusters: dict[int, list[Span]] = {}
    for mention, span in zip(mentions, spans, strict=True):
        members = [list(member) for member in mention.members]
        record = {"key": key, "prefix": prefix, "score": mention.score, "members": members}
        _store(span, _MENTION_RECORD, record)
        if mention.cluster is not None:
            clusters.setdefault(mention.cluster, []).append(span)
    doc.spans[key] = spans
    for number, cluster in enumerate((c for c in clusters.values() if len(c) > 1), start=1):
        doc.spans[f"{prefix}_{number}"] = cluster


def set_attended(
    doc: Doc, mentions: Sequence[tuple[int, int]], attended: Sequence[decode.Attended]
) -> None:
    """Add to mentions that are already set the eliminated spans that each attended to."""
    for (start, end), row in zip(mentions, attended, strict=True):
        _stored(doc[start:end], _MENTION_RECORD)["attended"] = [
            [doc[first].idx, doc[first:after].end_char, weight] for first, after, weight in row
        ]


def get_mentions(doc: Doc, key: str | None = None, prefix: str | None = None) -> list[Mention]:
    """The answers on a Doc, by default under the keys that the component wrote them to."""
    record: dict[str, Any] = next(
        (v for k, v in doc.user_data.items() if _is_mention_key(k) and v), {}
    )
    key = key or record.get("key", MENTIONS)
    if key not in doc.spans:
        raise C2Error(
            f"The Doc has no spans under {key!r}. Run a pipeline with c2_coref_linker on it first."
        )
    if _moved_by_retokenizing(doc, key) is not None:
        raise C2Error(
            "The Doc was retokenized after c2_coref_linker, so its spans are on the wrong words. "
            "Move components such as merge_entities before it."
        )
    cluster_of = {
        (span.start, span.end): number
        for name, number in _cluster_keys(
            doc, prefix or record.get("prefix", CLUSTER_PREFIX)
        ).items()
        for span in doc.spans[name]
    }
    turn_of = {
        token: index
        for index, turn in enumerate(doc.spans.get(TURNS, ()))
        for token in range(turn.start, turn.end)
    }
    mentions = []
    for span in doc.spans[key]:
        record = _stored(span, _MENTION_RECORD)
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
            )
        )
    return mentions


def speaker_of(span: Span) -> str | None:
    """The ID of the one person who says a span."""
    turn = _turn_around(span)
    return None if turn is None else _stored(turn, _TURN_RECORD).get("speaker")


def time_of(span: Span) -> float | None:
    """When the cue that holds a span begins, in seconds."""
    turn = _turn_around(span)
    if turn is None or not (cues := _stored(turn, _TURN_RECORD).get("cues")):
        return None
    after = bisect_right(cues, span.start_char - turn.start_char, key=lambda cue: cue[0])
    time: float | None = cues[max(after - 1, 0)][1]
    return time


def get_cast(doc: Doc) -> Any:
    return doc._.cast


def get_genre(doc: Doc) -> str:
    return str(doc.user_data.get(GENRE) or "")


def character_of(span: Span) -> str | None:
    group = span.doc.spans.get(_stored(span, _MENTION_RECORD).get("key", MENTIONS), ())
    index = bisect_left(group, (span.start, span.end), key=lambda s: (s.start, s.end))
    if index < len(group) and (group[index].start, group[index].end) == (span.start, span.end):
        return group[index].kb_id_ or None
    return None


def characters_of(span: Span) -> list[str]:
    if character := character_of(span):
        return [character]
    return [name for name, _ in _stored(span, _MENTION_RECORD).get("members", ())]


def score_of(span: Span) -> float | None:
    return _stored(span, _MENTION_RECORD).get("score")


def attended_by(span: Span) -> list[tuple[Span | None, float]]:
    return [
        (span.doc.char_span(start, end, alignment_mode="expand"), weight)
        for start, end, weight in _stored(span, _MENTION_RECORD).get("attended", ())
    ]


_GETTERS = {
    "attended_spans": attended_by,
    "character": character_of,
    "characters": characters_of,
    "character_score": score_of,
    "speaker": speaker_of,
}


def install_extensions() -> None:
    """Register the extensions, leaving alone any that the host program has taken."""
    if not Doc.has_extension("cast"):
        Doc.set_extension("cast", default=None)
    for name in (_MENTION_RECORD, _TURN_RECORD):
        if not Span.has_extension(name):
            Span.set_extension(name, default=None)
    for name, getter in _GETTERS.items():
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter)


def warn_of_taken_extensions() -> None:
    for name, getter in _GETTERS.items():
        if Span.get_extension(name)[2] is not getter:
            warnings.warn(
                f"Other code has registered Span._.{name}, so it will not show "
                "c2_coref_linker's answer. Rename that extension.",
                C2Warning,
                stacklevel=2,
            )


def _turn_spans(
    doc: Doc, speakers: Sequence[Sequence[str]], places: Sequence[tuple[int, int]]
) -> list[Span]:
    starts = doc.to_array("IDX").tolist()
    spans: list[Span] = []
    for names, (start, end) in zip(speakers, places, strict=True):
        first = last = bisect_left(starts, end)
        if start < end:
            # A merged token that reaches across two turns stays with the first.
            first = max(bisect_right(starts, start) - 1, spans[-1].end if spans else 0)
            last = max(first, last)
        spans.append(Span(doc, first, last, label=JOINT.join(names)))
    return spans


def _moved_by_retokenizing(doc: Doc, key: str) -> list[tuple[str, tuple[int, int]]] | None:
    """Each span's label and characters, if retokenizing has left the group on the wrong tokens.

    The spans still hold their character offsets, which only their serialized form shows.
    """
    packed: Any = srsly.msgpack_loads(doc.spans[key].to_bytes())
    rows = [struct.unpack(">QQQllll", span)[2:] for span in packed["spans"]]
    if all(
        end <= len(doc)
        and (start == end or [doc[start].idx, doc[end - 1].idx + len(doc[end - 1])] == chars)
        for _, start, end, *chars in rows
    ):
        return None
    rows.sort(key=lambda row: row[1])
    return [(doc.vocab.strings[label], (start, end)) for label, _, _, start, end in rows]


def _turn_around(span: Span) -> Span | None:
    turns = span.doc.spans.get(TURNS, ())
    index = bisect_right(turns, span.start, key=lambda turn: turn.start) - 1
    if index >= 0 and turns[index].start <= span.start < turns[index].end:
        return turns[index]
    # Turns that the user set need not be in order.
    return next((turn for turn in turns if turn.start <= span.start < turn.end), None)


def _cluster_keys(doc: Doc, prefix: str) -> dict[str, int]:
    numbers = {name: name.removeprefix(f"{prefix}_") for name in doc.spans}
    return {name: int(n) for name, n in numbers.items() if n != name and n.isdecimal()}


def _storage_key(span: Span, name: str) -> Any:
    """Where spaCy keeps a span extension's value in doc.user_data."""
    return ("._.", name, span.start_char, span.end_char)


def _is_mention_key(key: Any) -> bool:
    return isinstance(key, tuple) and key[:2] == ("._.", _MENTION_RECORD)


def _stored(span: Span, name: str) -> dict[str, Any]:
    return span.doc.user_data.get(_storage_key(span, name)) or {}


def _store(span: Span, name: str, record: dict[str, Any]) -> None:
    span.doc.user_data[_storage_key(span, name)] = record


install_extensions()
