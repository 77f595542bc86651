"""A student learns from a teacher's lessons."""

from itertools import islice

import pytest
import spacy
import torch

from spacy_c2 import C2Error
from spacy_c2.annotations.gold import get_gold
from spacy_c2.models.any_cast.lessons import LESSON
from spacy_c2.models.architectures import head_shim
from spacy_c2.models.conversation import read_conversation
from spacy_c2.pretrained.loading import load_model
from spacy_c2.training.examples import create_corpus, create_varied_corpus
from spacy_c2.training.lessons import write_lesson


def taught(model, example):
    tokens = torch.tensor(model.layers[0].predict([example.predicted])[0])
    return read_conversation(example.predicted), get_gold(example.reference), tokens


@pytest.fixture(scope="module")
def teacher():
    return load_model("fast")[0]


@pytest.fixture(scope="module")
def lessons(teacher, tiny_corpus, tmp_path_factory):
    folder, head = tmp_path_factory.mktemp("lessons"), head_shim(teacher).head.eval()
    for number, example in enumerate(create_corpus(tiny_corpus, False)(spacy.blank("en"))):
        lesson = head.teach(*taught(teacher, example))
        write_lesson(example.reference, lesson, folder / f"{number}.safetensors")
    return folder


def test_a_lesson_costs_its_teacher_nothing_and_others_more(teacher, lessons, tiny_corpus):
    read = create_varied_corpus(tiny_corpus, 0, lessons=lessons, taught=1.0)
    example, head = next(iter(read(spacy.blank("en")))), head_shim(teacher).head.eval()
    _, gold, tokens = taught(teacher, example)

    def cost_of_lesson(tokens):
        doc, untaught = example.predicted, example.predicted.copy()
        del untaught.user_data[LESSON]
        both = head.losses([(read_conversation(each), gold, tokens) for each in (doc, untaught)])
        return (both[0] - both[1]).item()

    assert cost_of_lesson(tokens) == pytest.approx(0, abs=0.01)
    assert cost_of_lesson(0.8 * tokens) > 0.1


def test_the_share_of_lessons_is_kept(lessons, tiny_corpus):
    read = create_varied_corpus(tiny_corpus, 0, lessons=lessons, taught=0.25)
    examples = islice(read(spacy.blank("en")), 80)
    assert sum(LESSON in eg.predicted.user_data for eg in examples) == pytest.approx(20, abs=4)


def test_a_student_of_another_width_trains_on_them(train, lessons):
    reader = {"corpora.train.lessons": str(lessons), "corpora.train.taught": 0.5}
    nlp = train("fast", **reader, **{"initialize.components.c2_coref_linker.start_from": None})
    assert nlp.meta["performance"]["c2_coref_linker_loss"] > 0


def test_a_folder_without_lessons_is_refused(tiny_corpus, tmp_path):
    with pytest.raises(C2Error, match="no lessons"):
        next(iter(create_varied_corpus(tiny_corpus, 0, lessons=tmp_path)(spacy.blank("en"))))
