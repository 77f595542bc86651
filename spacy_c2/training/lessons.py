"""A folder of a teacher's lessons: one file for each labelled Doc, which holds that Doc too."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..errors import C2Error
from ..models.any_cast.lessons import Lesson


def write_lesson(reference: Doc, lesson: Lesson, path: Path) -> None:
    saved = bytearray(DocBin(docs=[reference], store_user_data=True).to_bytes())
    tensors = {"doc": torch.frombuffer(saved, dtype=torch.uint8)}
    tensors |= {"readings": lesson.readings, "tags": lesson.tags}
    for number, (links, scopes) in enumerate(zip(lesson.links, lesson.scopes, strict=True)):
        tensors |= {f"links.{number}": links, f"scopes.{number}": scopes}
    save_file(tensors, path)


def endless_lessons(nlp: Language, folder: Path, random: Random) -> Iterator[tuple[Doc, Lesson]]:
    if not (files := sorted(folder.glob("*.safetensors"))):
        raise C2Error(f"{folder} has no lessons. Write them with scripts/teach.py.")
    while True:
        for tensors in map(load_file, random.sample(files, len(files))):
            [reference] = DocBin().from_bytes(tensors["doc"].numpy().tobytes()).get_docs(nlp.vocab)
            chunks = range(sum(name.startswith("links.") for name in tensors))
            links, scopes = ([tensors[f"{key}.{n}"] for n in chunks] for key in ("links", "scopes"))
            yield reference, Lesson(tensors["readings"], tensors["tags"], links, scopes)
