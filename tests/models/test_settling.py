"""Links that follow from other links."""

import pytest
import spacy

from spacy_c2.models.any_cast.mentions import MentionTable
from spacy_c2.models.any_cast.settling import settle
from spacy_c2.models.conversation import read_conversation
from spacy_c2.models.decode import Link

NAMES = ("Ana", "Raj", "Ruby", "Java")


def settled(text, guesses=()):
    """Names link to themselves, "you" to Raj, and each "Chair" to the next of the guesses."""
    conversation = read_conversation(spacy.blank("en")(text))
    tokens = [t for t in conversation.doc if conversation.in_turn[t.i]]
    tokens = [t for t in tokens if t.text in (*NAMES, "you", "your", "Chair")]
    table = MentionTable(
        conversation, [(t.i, t.i + 1) for t in tokens], [t.text in NAMES for t in tokens]
    )
    guesses = iter(guesses)
    links = [
        Link("PERSON", *next(guesses))
        if t.text == "Chair"
        else Link("PERSON", t.text if t.text in NAMES else "Raj", 0.9)
        for t in tokens
    ]
    return [
        link.character or "+".join(who for who, _ in link.members)
        for token, link in zip(tokens, settle(table, links), strict=True)
        if token.text not in NAMES
    ]


@pytest.mark.parametrize(
    "words, wanted",
    [
        ("Ana and Raj, do you have your notes?", ["Ana+Raj", "Ana+Raj"]),
        ("Ana or Raj, can you start? Thank you.", ["Ana+Raj", "Raj"]),
        ("Thanks, Ana, and Raj, you are next.", ["Raj"]),
        ("In Ruby or Java, you would not.", ["Raj"]),
        ("Ana and Raj said you left.", ["Raj"]),
    ],
)
def test_a_you_after_two_called_names_is_both(words, wanted):
    assert settled(f"Lee: {words}\nAna: Yes.\nRaj: Yes.") == wanted


@pytest.mark.parametrize(
    "speaker, guess, wanted",
    [
        ("Kit", ("Raj", 0.5), "Lee"),
        ("Kit", (None, None), "Lee"),
        ("Kit", ("Raj", 0.9), "Raj"),
        ("Lee", ("Raj", 0.5), "Raj"),
    ],
)
def test_a_doubtful_title_follows_the_others_but_never_to_its_own_speaker(speaker, guess, wanted):
    text = f"Ana: Thanks, Chair.\nRaj: Yes, Chair.\n{speaker}: Sorry, Chair.\nLee: Next."
    assert settled(text, [("Lee", 0.9), ("Lee", 0.7), guess]) == ["Lee", "Lee", wanted]
