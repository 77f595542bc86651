"""What the second version of the network is told about the floor, calls and quotations."""

import math

import numpy
import pytest
import torch
from spacy.lang.en import English

from spacy_c2.models.any_cast.inputs import TALK_CANDIDATE_FEATURES
from spacy_c2.models.any_cast.mentions import MentionTable
from spacy_c2.models.any_cast.quotes import IN_TURN, NONE, TAGGED, THE_OTHER
from spacy_c2.models.any_cast.scopes import choose_others, scope_loss
from spacy_c2.models.any_cast.talk_features import TalkFeatures
from spacy_c2.models.conversation import read_conversation
from spacy_c2.people.cast import parse_cast
from spacy_c2.people.names import Fit

NAMES = {"Luc", "Yoakim", "Ilka", "Petra", "Kaisa", "Keisa"}
NLP = English()


def table_of(text, cast=()):
    conversation = read_conversation(NLP(text), parse_cast(cast))
    wanted = {*NAMES, "I", "you", "Minister", "Honor", "landlord"}
    places = [t.i for t in conversation.doc if t.text in wanted and conversation.in_turn[t.i]]
    is_name = [conversation.words[at] in NAMES for at in places]
    return MentionTable(conversation, [(at, at + 1) for at in places], is_name, by_sound=True)


def feature(text, word, name, occurrence=0):
    table = table_of(text)
    people = [character.id for character in table.conversation.roster.characters]
    rows = [row for row, at in enumerate(table.start) if table.conversation.words[at] == word]
    values = TalkFeatures(table).of_pairs(slice(0, len(table)), numpy.arange(len(people)))
    column = list(TALK_CANDIDATE_FEATURES).index(name)
    return dict(zip(people, values[rows[occurrence], :, column].tolist(), strict=True))


def test_the_floor_passes_over_backchannels():
    text = "Raj: The build is green again.\nLee: Mm-hmm.\nAna: Did you change much?\n"
    text += "Lee: Yeah, okay.\nRaj: Only the cache key."
    assert feature(text, "you", "rank_holds") == {"Raj": 1, "Lee": 0, "Ana": 0}
    assert feature(text, "you", "rank_held") == {"Raj": 1, "Lee": 0, "Ana": 0}


def test_a_call_is_not_a_name_that_is_talked_about():
    replies = "\nRaj: One second, my screen froze.\nLuc: Sure thing, starting now."
    assert feature("Ana: Luc, can you start?" + replies, "you", "is_last_called")["Luc"] == 1
    assert feature("Ana: Luc said you start." + replies, "you", "is_last_called")["Luc"] == 0


def test_a_misheard_name_fits_the_name_part_of_a_label():
    table = table_of("Ana: Over to Yoakim.\nJoachim Berg | Acme: Thanks.")
    assert table.fits[0][1] == Fit.LIKE
    assert 0 not in table.fits[0]


def test_an_absent_person_s_second_spelling_is_doubtful():
    table = table_of("Ana: Kaisa wrote, so Kaisa knows.\nRaj: Thank Keisa.")
    assert [table.conversation.roster.characters[who].id for who in table.doubtful] == ["Keisa"]


@pytest.mark.parametrize(
    "word, label", [("Minister", "Elin Rhys (Minister for Health)"), ("Honor", "THE COURT")]
)
def test_an_office_is_found_in_a_label(word, label):
    found = feature(f"Ana: Yes, {word}.\n{label}: Go on.", word, "sounds_like")
    assert found == {"Ana": 0, label: 9}


def test_a_description_in_the_cast_is_a_name():
    table = table_of("Ana: The landlord rang.", [{"name": "Otto", "aliases": ["the landlord"]}])
    assert table.fits == {0: {0: Fit.SAME}}


def test_quotations_take_turns_after_their_tags():
    text = '"I agree," said Ilka.\n"I object," Petra said.\n"I know."\n"I doubt it."'
    says = [feature(text, "I", "says_quotation", at) for at in range(4)]
    assert says == [
        {"Ilka": TAGGED, "Petra": NONE},
        {"Ilka": THE_OTHER, "Petra": TAGGED},
        {"Ilka": IN_TURN, "Petra": THE_OTHER},
        {"Ilka": THE_OTHER, "Petra": IN_TURN},
    ]


@pytest.mark.parametrize(
    "members, is_everybody, may_be_everybody, chance",
    [
        ([1, 0, 0], False, False, 1 / 3),
        ([1, 1, 1], True, True, 1 / 3),
        ([1, 1, 0], False, False, 1 / 12),
        ([1, 1, 1], False, True, 1 / 3 + 1 / 12),
    ],
)
def test_a_list_has_the_probability_of_each_scope_that_gives_it(
    members, is_everybody, may_be_everybody, chance
):
    loss = scope_loss(
        torch.zeros(1, 3),
        torch.tensor([[50.0, 0, 0]]),
        torch.tensor([members]).bool(),
        torch.ones(1, 3).bool(),
        torch.tensor([[True, False, False]]),
        torch.tensor([is_everybody]),
        torch.tensor([may_be_everybody]),
    )
    assert loss.item() == pytest.approx(-math.log(chance))


@pytest.mark.parametrize(
    "scopes, others",
    [([0.8, 0.1, 0.1], []), ([0.2, 0.7, 0.1], [1, 2]), ([0.1, 0.1, 0.8], [1]), ([0.3] * 3, [])],
)
def test_others_are_listed_only_for_a_likely_scope(scopes, others):
    members, listeners = numpy.array([0, 0.9, 0.1]), numpy.array([False, True, True])
    chosen = choose_others(numpy.array(scopes), members, listeners, least=0.45)
    assert numpy.flatnonzero(chosen).tolist() == others
