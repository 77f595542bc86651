"""From the second version's probabilities to a link: the kind first, and then the people."""

from dataclasses import dataclass

import numpy

from ...annotations import keys
from ...people.lexicon import Form
from ...people.names import Fit
from ..arrays import Ints
from ..conversation import NOBODY
from ..decode import Floats, Link, rounded
from .groups import spelt_out, subject_pair
from .linker import GENERIC, GROUP, NAMELESS, SOMEBODY_ELSE, UNKNOWN
from .mentions import MentionTable
from .scopes import A_FEW, SCOPES, choose_others

# An "I" that is wrongly left unnamed costs a reader more than a supposed one that is named.
_GENERIC_I_ODDS = 4
# A name is too readily taken for a new person, and not for one it fits or for a SPEAKER_00.
_KNOWN_ODDS = 3


@dataclass
class Decider:
    table: MentionTable
    candidates: Ints
    least_name: float
    least_group: float

    def __call__(self, index: int, answers: Floats, scopes: Floats, members: Floats) -> Link:
        """`scopes` sums to the probability of a group."""
        one = 1 - answers[GENERIC] - answers[GROUP]
        if answers[GROUP] > max(one, answers[GENERIC]):
            return self._group(index, scopes, members)
        is_first = self.table.form[index] == Form.FIRST
        if answers[GENERIC] > one * (_GENERIC_I_ODDS if is_first else 1):
            return Link(keys.GENERIC)
        return self._person(index, answers.copy())

    def _person(self, index: int, answers: Floats) -> Link:
        answers[[GENERIC, GROUP]] = 0
        favoured = answers.copy()
        if self.table.form[index] == Form.NAME:
            favoured[NAMELESS:] *= self._odds_of_owning(self.table.fits.get(index, {}))
        best = int(favoured.argmax())
        is_guess = self.table.form[index] not in (Form.FIRST, Form.NAME)
        if best >= NAMELESS and answers[best] >= self.least_name * is_guess:
            who = self.table.conversation.roster.characters[self.candidates[best - NAMELESS]]
            return Link(keys.PERSON, who.id, rounded(answers[best]))
        is_unknown = answers[UNKNOWN] > answers[SOMEBODY_ELSE] + answers[NAMELESS:].sum()
        return Link(keys.UNKNOWN if is_unknown or best == UNKNOWN else keys.PERSON)

    def _odds_of_owning(self, fits: dict[int, Fit]) -> Floats:
        """A name that fits somebody who is known is no other known person's, and seldom new."""
        roster = self.table.conversation.roster
        best = max((fit for who, fit in fits.items() if who < roster.known_size), default=Fit.NONE)

        def odds(who: int) -> float:
            if who in fits:
                return _KNOWN_ODDS if who < roster.known_size else 1
            if who >= roster.known_size:
                return best < Fit.PART
            if roster.characters[who].has_proper_name:
                return best == Fit.NONE
            return _KNOWN_ODDS * (best < Fit.PART)

        return numpy.array([odds(who) for who in self.candidates.tolist()], dtype=numpy.float32)

    def _group(self, index: int, scopes: Floats, members: Floats) -> Link:
        table, candidates = self.table, self.candidates
        speaker = int(table.speaker[index])
        is_speaker = candidates == speaker
        listeners = numpy.isin(candidates, table.all_speakers) & ~is_speaker
        a_few = scopes.sum() * (numpy.arange(SCOPES) == A_FEW)
        if spelt_out(table, index):  # `members` has no others than those
            scopes, members = a_few, numpy.ceil(members)
        elif table.form[index] == Form.THEY and subject_pair(table, index, {Form.NAME}):
            scopes = a_few
        others = choose_others(scopes, members * ~is_speaker, listeners, self.least_group)
        found = {int(candidates[at]): others[at] for at in numpy.flatnonzero(others)}
        is_own_we = table.form[index] == Form.WE and not table.quoted[index]
        if speaker != NOBODY and (is_own_we or members[is_speaker].sum() > 0.5):
            found[speaker] = scopes.sum() * (1 if is_own_we else members[is_speaker].sum())
        is_everybody = (
            len(table.all_speakers) > 2
            and listeners.any()
            and numpy.array_equal(others > 0, listeners)
            and (speaker in found or listeners.sum() > 2)
        )
        if is_everybody:
            found = dict.fromkeys(table.all_speakers, others.max())
        characters = table.conversation.roster.characters
        listed = tuple((characters[who].id, rounded(found[who])) for who in sorted(found))
        return Link(keys.GROUP, members=listed, is_everybody=bool(is_everybody))
