import pytest

from spacy_c2.people.cast import parse_cast
from spacy_c2.people.lexicon import FEMALE, MALE
from spacy_c2.people.names import Fit, fit, parse_name
from spacy_c2.people.roster import Roster
from spacy_c2.readers.labels import split_label


@pytest.mark.parametrize(
    "stated, gender",
    [("her", FEMALE), ("Hers", FEMALE), ("she/her", FEMALE), ("him, his", MALE), ("them", 0)],
)
def test_any_form_of_a_pronoun_means_its_set(stated, gender):
    roster = Roster(parse_cast([{"name": "Sam", "pronouns": stated}]), [])
    assert roster.characters[0].gender == gender


def test_a_label_s_trimmings_are_no_part_of_the_name():
    roster = Roster([], ["Tomas Reyl - Acme (he/him)"], split_label)
    assert roster.fits(parse_name("Tomas Reyl")) == {0: Fit.SAME}
    assert roster.fits(parse_name("Acme")) == {}
    assert roster.characters[0].gender == MALE


@pytest.mark.parametrize("name", ["Katherine", "Kathryn"])
def test_a_nickname_may_be_short_for_several_names(name):
    assert fit(parse_name("Kate"), parse_name(name)) == Fit.SHORT
