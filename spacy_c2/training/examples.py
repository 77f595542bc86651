"""The corpus readers that training configs name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import groupby, pairwise
from math import ceil
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from .. import annotations
from ..annotations.gold import get_gold
from ..annotations.keys import GROUP, PERSON
from ..errors import C2Error
from ..models.any_cast.lessons import LESSON
from ..models.turns import get_turns
from . import renaming, variations
from .convert import copy_parse, read_docbin
from .free_labels import with_pronouns
from .lessons import endless_lessons
from .scenes import Scene, doc_to_scene, scene_to_doc

Reader = Callable[[Language], Iterable[Example]]


def make_example(reference: Doc, given_mentions: bool = False) -> Example:
    """Pair a reference with its input: the same tokens, turns, cast, genre and parse.

    Real talk is scored from raw text, so its mentions are never given.
    """
    words, spaces = [t.text for t in reference], [bool(t.whitespace_) for t in reference]
    doc = Doc(reference.vocab, words=words, spaces=spaces)
    if reference.has_annotation("DEP"):
        copy_parse(reference, doc)
    if genre := annotations.get_genre(reference):
        doc.user_data[annotations.GENRE] = genre
    doc.spans[annotations.TURNS] = [
        Span(doc, t.start, t.end, t.label) for t in get_turns(reference)
    ]
    doc._.cast = annotations.get_cast(reference)
    if given_mentions and (gold := get_gold(reference)).source is None:
        singular = (m for m in gold.marks if m.kind not in (None, GROUP))
        spans = (doc.char_span(m.start, m.end, alignment_mode="expand") for m in singular)
        doc.spans[annotations.GIVEN_MENTIONS] = [span for span in spans if span is not None]
    return Example(doc, reference)


@registry.readers("spacy_c2.Corpus.v1")
def create_corpus(path: Path | None, given_mentions: bool = True, limit: int = 0) -> Reader:
    """Reads DocBins, keeping the turns and the cast that spacy.Corpus.v1 would drop."""

    def read(nlp: Language) -> Iterator[Example]:
        references = [doc for file in _docbins(path) for doc in read_docbin(nlp, file)]
        for reference in references[: limit or None]:
            yield make_example(reference, given_mentions)

    return read


@dataclass(frozen=True)
class _Rates:
    rename: float
    anonymise: float
    lower: float
    hide_cast: float
    upper: float
    pronouns: float
    made_up_cast: float = 0.3
    hide_groups: float = 0.3


@registry.readers("spacy_c2.VariedCorpus.v1")
def create_varied_corpus(
    path: Path | None,
    seed: int,
    shares: dict[str, float] | None = None,
    max_words: int = 600,
    rename: float = 0.4,
    anonymise: float = 0.08,
    lower: float = 0.1,
    hide_cast: float = 0.3,
    upper: float = 0.0,
    pronouns: float = 0.0,
    join: float = 0.0,
    real: list[str] | None = None,
    densest: float = 1.0,
    lessons: Path | None = None,
    taught: float = 0.5,
) -> Reader:
    """An endless stream that varies a conversation anew each time. Set `max_epochs = -1`.

    `shares` weighs the words drawn from each DocBin of a folder, by the file's stem.
    `real` names those of real talk. Their people keep their names, so that misheard ones still
    fit, and each pass takes the share `densest` of their pieces that has the most to learn from.
    The share `taught` of all the words comes from any folder of a teacher's `lessons`.
    """
    rates = _Rates(rename, anonymise, lower, hide_cast, upper, pronouns)
    real_rates = replace(rates, rename=0, lower=lower / 2, made_up_cast=0.1, hide_groups=0)

    def read(nlp: Language) -> Iterator[Example]:
        random = Random(seed)
        sources = {f.stem: _scenes(nlp, f, f.stat().st_mtime_ns) for f in _docbins(path)}
        sizes = {name: float(sum(s.word_count for s in found)) for name, found in sources.items()}
        weights = {name: weight for name, weight in (shares or sizes).items() if weight > 0}
        if not weights or not all(sizes.get(name) for name in weights):
            raise C2Error(
                f"{path} has no text for {', '.join(weights) or 'training'}. "
                "Convert the corpus first, or correct the reader's `shares`."
            )
        streams = {
            name: _shuffled(sources[name], max_words, 0, densest, random)
            if name in (real or ())
            else _shuffled(sources[name], max_words, join, 1, random)
            for name in weights
        }
        drawn = dict.fromkeys(weights, 0)
        while True:
            name = min(drawn, key=lambda name: drawn[name] / weights[name])
            scene = next(streams[name])
            drawn[name] += scene.word_count
            scene = _varied(scene, real_rates if name in (real or ()) else rates, random)
            yield make_example(scene_to_doc(nlp, scene, labels_in_text=random.random() > 0.04))

    return read if lessons is None else partial(_with_lessons, read, Path(lessons), taught, seed)


def _with_lessons(
    read: Reader, folder: Path, share: float, seed: int, nlp: Language
) -> Iterator[Example]:
    others, lessons = iter(read(nlp)), endless_lessons(nlp, folder, Random(seed))
    owed = 0.0  # tokens of lessons
    while True:
        if owed >= 0:
            reference, lesson = next(lessons)
            example = make_example(reference)
            example.predicted.user_data[LESSON] = lesson
            owed -= (1 - share) * len(example)
        else:
            example = next(others)
            owed += share * len(example)
        yield example


def _docbins(path: Path | None) -> list[Path]:
    if path is None:
        raise C2Error("The corpus has no path. Pass --paths.train and --paths.dev.")
    files = sorted(Path(path).rglob("*.spacy")) if Path(path).is_dir() else [Path(path)]
    if not files or not files[0].exists():
        raise C2Error(f"There is no .spacy file at {path}. Make one with `spacy-c2 convert`.")
    return files


@lru_cache(maxsize=8)
def _scenes(nlp: Language, path: Path, modified: int) -> list[Scene]:
    """Kept, because `spacy train` reads its corpus twice and a large one takes a minute."""
    return [doc_to_scene(doc) for doc in read_docbin(nlp, path)]


def _shuffled(
    scenes: list[Scene], max_words: int, join: float, densest: float, random: Random
) -> Iterator[Scene]:
    while True:
        pieces: list[Scene] = []
        for run in _runs(scenes, 2 * max_words, join, random):
            is_one = len(run) == 1
            pieces += (
                variations.split(run[0], max_words, random) if is_one else [variations.joined(run)]
            )
        if densest < 1:
            pieces.sort(key=lambda piece: (piece.source, -_density(piece)))
            kinds = [list(group) for _, group in groupby(pieces, key=lambda piece: piece.source)]
            pieces = [piece for kind in kinds for piece in kind[: ceil(densest * len(kind))]]
        yield from random.sample(pieces, len(pieces))


def _density(scene: Scene) -> float:
    """Mentions a word. An "I" teaches little, and other people the most."""
    worth = sum(
        1 if mark.kind != PERSON else 0 if mark.character in line.speakers else 2.5
        for line in scene.lines
        for mark in line.marks
    )
    return worth / max(scene.word_count, 1)


def _runs(scenes: list[Scene], most_words: int, join: float, random: Random) -> list[list[Scene]]:
    """Consecutive scenes with one cast. Each stays with the one before at the rate `join`."""
    runs = [scenes[:1]]
    for before, scene in pairwise(scenes):
        fits = join and sum(s.word_count for s in [*runs[-1], scene]) <= most_words
        if fits and scene.cast == before.cast and random.random() < join:
            runs[-1].append(scene)
        else:
            runs.append([scene])
    return runs


def _varied(scene: Scene, rates: _Rates, random: Random) -> Scene:
    def happens(rate: float) -> bool:
        return rate > 0 and random.random() < rate

    if happens(rates.pronouns):
        scene = with_pronouns(scene)
    if happens(rates.rename):
        scene = renaming.renamed(variations.with_generic_filler(scene), random)
        if happens(0.5):
            scene = renaming.with_first_names(scene)
    if happens(rates.hide_cast):
        scene = replace(scene, cast=())
    elif not scene.cast and happens(rates.made_up_cast):
        scene = renaming.with_made_up_cast(scene, random)
    if happens(rates.anonymise):
        scene = renaming.anonymised(scene, random)
    elif happens(rates.anonymise / 4):
        scene = variations.without_speakers(scene)
    elif happens(rates.upper):
        scene = renaming.with_capital_labels(scene)
        if happens(0.25):
            scene = variations.in_capitals(scene)
    if happens(rates.hide_groups):
        scene = variations.without_groups(scene)
    return variations.as_recognised(scene) if happens(rates.lower) else scene
