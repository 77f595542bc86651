"""One self-contained page on which to read the conversation and follow a person through it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from itertools import chain, islice

from spacy.tokens import Doc, Span

from ..annotations import (
    GENERIC,
    GROUP,
    PERSON,
    TURNS,
    UNKNOWN,
    Mention,
    speaker_of,
    time_of,
    turn_labels,
)
from . import Results
from .answers import Answer, answers, clock, word_end
from .escaping import without_controls

_TITLE = "Who is who"
_SURE, _LIKELY = 0.9, 0.6
_GOLDEN_ANGLE = 137.5  # hues this far apart keep the first few people the most unlike
_NAMELESS = {
    PERSON: "somebody unnamed",
    GROUP: "a group",
    GENERIC: "nobody in particular",
    UNKNOWN: "nothing says who",
}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_CONTROLS = """<div class="controls">
<span class="status" role="status">Choose a person to follow.</span>
<span class="steps" hidden>
<button class="previous" title="Key: p">‹ Previous</button>
<button class="next" title="Key: n">Next ›</button>
<label><input type="checkbox" class="only"> Hide other turns</label>
<button class="clear" title="Key: Escape">Clear</button>
</span></div>"""
_LEGEND = f"""<p class="legend"><mark class="sure">{_SURE:.0%} sure or more</mark>
<mark class="likely">{_LIKELY:.0%} or more</mark> <mark class="doubtful">less</mark>
<mark class="nameless">no name</mark></p>"""


class Page(str):
    """HTML that also shows in a notebook."""

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe title="{_TITLE}" sandbox="allow-scripts" srcdoc="{escape(self)}" '
            'style="width: 100%; height: 36rem; border: 1px solid #8884; resize: vertical">'
            "</iframe>"
        )


@dataclass(eq=False)
class _Person:
    name: str
    is_named: bool
    number: int = 0
    turns: int = 0
    mentions: int = 0
    talks_about: Counter["_Person"] = field(default_factory=Counter)

    @property
    def colour(self) -> str:
        return f'style="--hue:{(250 + self.number * _GOLDEN_ANGLE) % 360:.0f}"'

    def button(self, content: str, attributes: str = "") -> str:
        return (
            f'<button data-follow="{self.number}" data-name="{escape(self.name)}" '
            f"{self.colour} {attributes}>{content}</button>"
        )


class _People:
    """Everybody who speaks or is mentioned in one Doc, and how often."""

    def __init__(self, turns: list[Span], found: list[Answer]) -> None:
        self._people: dict[str | int, _Person] = {}
        self._by_label: dict[str, _Person] = {}
        for turn in turns:
            if len(turn) and (identifier := speaker_of(turn)):
                self._by_label[turn.label_] = self._person(identifier)
        for turn in turns:
            for person in self.speakers(turn):
                person.turns += 1
        for mention, _, turn in found:
            for person in self.meant_by(mention):
                person.mentions += 1
                for speaker in self.speakers(turn):
                    if speaker is not person:
                        speaker.talks_about[person] += 1
        self.ranked = sorted(
            self._people.values(), key=lambda p: (not p.is_named, -p.turns, -p.mentions)
        )
        for number, person in enumerate(self.ranked):
            person.number = number

    def speakers(self, turn: Span) -> list[_Person]:
        """A joint turn has no speaker ID, so its labels are looked up in the other turns."""
        labels = [turn.label_] if turn.label_ in self._by_label else turn_labels(turn)
        return [self._by_label[label] for label in labels if label in self._by_label]

    def meant_by(self, mention: Mention) -> list[_Person]:
        if (
            mention.characters
            or mention.cluster is None
            or mention.kind in _NAMELESS.keys() - {PERSON}
        ):
            return [self._person(name) for name in mention.characters]
        return [self._person(mention.cluster)]

    def _person(self, key: str | int) -> _Person:
        """The person with this ID, or the unnamed one of the cluster with this number."""
        if key not in self._people:
            name = key if isinstance(key, str) else f"unnamed #{key}"
            self._people[key] = _Person(name, is_named=isinstance(key, str))
        return self._people[key]


def render(doc: Doc, *, title: str = _TITLE) -> Page:
    """The Doc's conversation as a page that needs no other file and no network."""
    return Page("".join(chunks([(title, doc)])))


def chunks(results: Results) -> Iterator[str]:
    rest = iter(results)
    first_two = list(islice(rest, 2))
    title = first_two[0][0] if len(first_two) == 1 else _TITLE
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{escape(without_controls(title))}</title>\n<style>\n{_asset('page.css')}</style>\n</head>\n<body>\n"
    )
    for source, doc in chain(first_two, rest):
        yield without_controls(_conversation(source, doc))
    yield f"<script>\n{_asset('page.js')}</script>\n</body>\n</html>\n"


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _conversation(title: str, doc: Doc) -> str:
    text, found = doc.text, list(answers(doc))
    turns = list(doc.spans.get(TURNS, ()))
    people = _People(turns, found)
    by_turn = defaultdict(list)
    for answer in found:
        by_turn[answer.mention.turn].append(answer)
    shown = [(turn, by_turn[n]) for n, turn in enumerate(turns)] or [(doc[:], by_turn[None])]
    transcript = "\n".join(_turn(text, turn, its_own, people) for turn, its_own in shown)
    return f"""<section class="conversation">
<header><h1>{escape(title)}</h1>
<p>{_counted(len(turns), "turn")}, {_counted(len(found), "mention")}</p>{_LEGEND}</header>
<aside>{_people_table(people.ranked)}{_who_talks_about_whom(people.ranked)}</aside>
<div class="transcript">{_CONTROLS}
{transcript}
</div></section>
"""


def _people_table(people: list[_Person]) -> str:
    rows = "\n".join(
        f'<tr><th scope="row">{person.button(escape(person.name))}</th>'
        f"<td>{person.turns or ''}</td><td>{person.mentions or ''}</td></tr>"
        for person in people
    )
    search = '<input type="search" placeholder="Find a person" aria-label="Find a person">'
    return (
        f'{search if len(people) > 12 else ""}<div class="people"><table>'
        "<thead><tr><th>People</th><th>Turns</th><th>Mentions</th></tr></thead>\n"
        f"<tbody>{rows}</tbody></table></div>"
    )


def _who_talks_about_whom(people: list[_Person]) -> str:
    rows = []
    for speaker in (person for person in people if person.talks_about):
        buttons = [
            person.button(f"{escape(person.name)} <b>×{count}</b>", f'data-by="{speaker.number}"')
            for person, count in speaker.talks_about.most_common()
        ]
        more = ""
        if len(buttons) > 6:
            buttons, rest = buttons[:5], buttons[5:]
            more = f"<details><summary>{len(rest)} more</summary>{' '.join(rest)}</details>"
        rows.append(f"<dt>{escape(speaker.name)} →</dt><dd>{' '.join(buttons)}{more}</dd>\n")
    return f'<h2>Who talks about whom</h2><dl class="about">{"".join(rows)}</dl>' if rows else ""


def _turn(text: str, turn: Span, found: list[Answer], people: _People) -> str:
    speakers = people.speakers(turn)
    if speakers and len(speakers) >= len(turn_labels(turn)):
        who = " &amp; ".join(
            person.button(escape(person.name), 'tabindex="-1"') for person in speakers
        )
    else:
        who = escape(turn.label_)
    time = clock(time_of(turn)) if len(turn) else ""
    words = "".join(_marked_words(text, turn, found, people)) if len(turn) else ""
    return (
        f'<div class="turn" data-speakers="{_numbers(speakers)}"><div class="who">{who}'
        f'{f"<time>{time}</time>" if time else ""}</div><p dir="auto">{words}</p></div>'
    )


def _marked_words(text: str, turn: Span, found: list[Answer], people: _People) -> Iterator[str]:
    """A turn's text with its marks. Mentions may nest; one that crosses another is cut short."""
    position = turn.start_char
    open_marks = [(turn.end_char, "")]  # where each ends, and the HTML that closes it

    def close_marks(limit: int) -> Iterator[str]:
        nonlocal position
        while open_marks and open_marks[-1][0] <= limit:
            end, closing = open_marks.pop()
            yield escape(text[position:end]) + closing
            position = end

    starts = [answer.span.start_char for answer in found] + [turn.end_char]
    for (mention, span, _), next_start in zip(found, starts[1:], strict=True):
        yield from close_marks(span.start_char)
        opening, closing = _mark(mention, span.text, people.meant_by(mention))
        yield escape(text[position : span.start_char]) + opening
        position = span.start_char
        end = max(span.end_char, min(word_end(text, span.end_char), next_start))
        open_marks.append((min(end, open_marks[-1][0]), closing))
    yield from close_marks(turn.end_char)


def _mark(mention: Mention, written: str, meant: list[_Person]) -> tuple[str, str]:
    """The HTML before a mention and after it."""
    if not meant:
        return (
            f'<mark class="nameless" title="{_NAMELESS.get(mention.kind, "no name")}">',
            "</mark>",
        )
    scores: list[float | None]
    scores = [score for _, score in mention.members] if mention.members else [mention.score]
    labels, tips = [], []
    for person, score in zip(meant, scores, strict=False):
        name = "" if person.name == written else person.name
        # Rounded down, so that a link short of a level never shows that level's figure.
        percent = "" if score is None else f"{int(round(score * 100, 4))}%"
        labels.append(f"{name} {percent if (score or 0) < _SURE else ''}".strip())
        tips.append(f"{person.name} {percent}".strip())
    lowest = min((score for score in scores if score is not None), default=None)
    label = escape(", ".join(labels))
    colour = "" if mention.kind == GROUP else meant[0].colour
    return (
        f'<mark class="{_sureness(lowest)}" data-people="{_numbers(meant)}" {colour} '
        f'title="{escape(", ".join(tips))}">',
        f"<small>{label}</small></mark>" if label else "</mark>",
    )


def _sureness(score: float | None) -> str:
    if score is None:
        return "unscored"
    return "sure" if score >= _SURE else "likely" if score >= _LIKELY else "doubtful"


def _numbers(people: Iterable[_Person]) -> str:
    return " ".join(str(person.number) for person in people)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
