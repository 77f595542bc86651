"""Copies of training scenes in which the cast's rare members play the parts of its frequent ones.

The published linker has a class for each character, and learns it from that character's mentions.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

from spacy.language import Language
from spacy.tokens import Doc

from spacy_c2.annotations.gold import Mark
from spacy_c2.scoring.scorer import read_labels
from spacy_c2.training.scenes import Line, Scene, doc_to_scene, scene_to_doc

_EVERY = 4  # one scene in so many is copied


def count_characters(references: Sequence[Doc]) -> Counter[str]:
    """The singular mentions of each member of the cast, with 0 for those who have none."""
    counts: Counter[str] = Counter()
    for marks, cast, _ in map(read_labels, references):
        counts.update({name: sum(mark.character == name for mark in marks) for name in cast})
    return counts


def frequent(counts: Counter[str]) -> list[str]:
    return [name for name, count in counts.items() if count > fmean(counts.values())]


def with_recast_scenes(nlp: Language, references: Sequence[Doc]) -> list[Doc]:
    counts, random = count_characters(references), Random(0)
    scenes = [doc_to_scene(doc) for doc in references]
    genders = {name: gender for scene in scenes for name, gender in scene.genders.items()}
    main, copies = frequent(counts), []
    for scene in scenes[::_EVERY]:
        present = {mark.character for line in scene.lines for mark in line.marks}
        present |= {speaker for line in scene.lines for speaker in line.speakers}
        free, new = [name for name in counts if name not in {*main, *present}], {}
        for name in random.sample(main, len(main)):
            fits = [other for other in free if genders.get(other) in (None, genders.get(name))]
            if name in present and fits:
                new[name] = random.choice(fits)
                free.remove(new[name])
        lines = tuple(_recast(line, new) for line in scene.lines)
        copies.append(scene_to_doc(nlp, Scene(lines, scene.cast)))
    return [*references, *copies]


def _recast(line: Line, new: Mapping[str, str]) -> Line:
    def recast(mark: Mark) -> Mark:
        name = new.get(mark.character or "")
        return replace(mark, character=name, entity=name) if name else mark

    names = [
        (mark.start, mark.end, new[mark.character].split()[0])
        for mark in line.marks
        if mark.is_name and mark.character in new
    ]
    speakers = tuple(new.get(speaker, speaker) for speaker in line.speakers)
    return Line(speakers, line.text, tuple(map(recast, line.marks))).edited(names)
