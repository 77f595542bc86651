import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from linked_docs import english, linked, plain, with_answers

from spacy_c2 import C2Error, rewrite
from spacy_c2.docs import PERSON, Mention, set_turns


def cases(table):
    return [line.strip().split("  =>  ") for line in table.strip().splitlines()]


ANNOTATED = """
    Did {you|Ben} call {Tom|Tom}? {He|Tom} was out.  =>  Did you [Ben] call Tom? He [Tom] was out.
    {I|Ana}'m late, {I|Ana}’d’ve run.  =>  I'm [Ana] late, I’d’ve [Ana] run.
    It was {you-|Ben} no.  =>  It was you [Ben]- no.
    {I|Ana}m late.  =>  Im [Ana] late.
    {I-I've|Ana} seen it, {y'know|Ben}.  =>  I-I've [Ana] seen it, y'know [Ben].
    {I|Ana}-{I|Ana}-{I've|Ana} won.  =>  I-I-I've [Ana] won.
    {He|Tom} hurt {himself|Tom}.  =>  He [Tom] hurt himself [Tom].
    Are {you|Omar+Bea} {guys|Omar+Bea} in?  =>  Are you guys [Omar, Bea] in?
    {We|Ana+} won, {they|+} lost.  =>  We [Ana and others] won, they lost.
    Let{'s|Ana+Ben} go.  =>  Let's [Ana, Ben] go.
    {My brother|Tom} met that {guy|Raj}.  =>  My brother met that guy.
    Dr {He|Wei He} says {he|Wei He} can.  =>  Dr He says he [Wei He] can.
    {You|GENERIC} never know if {she|1} or {he|UNKNOWN} will.  =>  You never know if she or he will.
    {He|Tom|0.49} and {she|Bea|0.5} and {we|A+B|0.2}.  =>  He and she [Bea] and we.
"""

REPLACED = """
    {He|Tom} missed {his|Tom} train. {He|Tom}'s cross.  =>  Tom missed Tom's train. Tom's cross.
    {She|Bea}’s sure it’s {hers|Bea}.  =>  Bea’s sure it’s Bea’s.
    It is {mine|Ana}, not {yours|Ben} or {his|James}.  =>  It is Ana's, not Ben's or James's.
    {He|Tom} hurt {himself|Tom}.  =>  Tom hurt himself.
    {I|Ana} like {my|Ana} job.  =>  I [Ana] like Ana's job.
    {I|Ana} tried, but {he|Tom} was out.  =>  Ana tried, but Tom was out.
    {I|Ana} never said {you|Ben} could.  =>  Ana never said Ben could.
    {I|Ana} left and then called {him|Tom}.  =>  Ana left and then called Tom.
    Did {you|Ben} call {me|Ana}?  =>  Did Ben call Ana?
    What did {you|Ben} do? {I|Ana} do.  =>  What did Ben do? I [Ana] do.
    Where is {he|Tom}? Why didn't {she|Bea}?  =>  Where is Tom? Why didn't Bea?
    This is for {you|Ben}. Tom told {you|Ben} that.  =>  This is for Ben. Tom told Ben that.
    {They|Sam} left {their|Sam} bag with {them|Kim}.  =>  Sam left Sam's bag with Kim.
    {He|Tom} is late, isn't {he|Tom}?  =>  Tom is late, isn't he [Tom]?
    {We|Ana+Ben} saw {them|Omar+Bea}.  =>  We [Ana, Ben] saw them [Omar, Bea].
    {Tom|Tom Li} is the {boss|Tom Li}.  =>  Tom is the boss.
    Bea lost {her|Bea} badge. Tom phoned {her|Bea}.  =>  Bea lost Bea's badge. Tom phoned Bea.
    Tom gave {her|Bea} the keys.  =>  Tom gave Bea the keys.
    Tom told {her|Bea} everything.  =>  Tom told Bea everything.
    Tom told {her|Bea} mother.  =>  Tom told Bea's mother.
    Let {her|Bea} go. Let {her|Bea} dog out.  =>  Let Bea go. Let Bea's dog out.
    It was {her|Bea} own idea.  =>  It was Bea's own idea.
    Tom saw {her|Bea} last night.  =>  Tom saw Bea last night.
    Tom thanked {her|Bea} warmly.  =>  Tom thanked Bea warmly.
    Ring {her|Bea} back. Pay {her|Bea} back today.  =>  Ring Bea back. Pay Bea back today.
    Take {her|Bea} home. Call {her|Bea} right now.  =>  Take Bea home. Call Bea right now.
    Tom let {her|Bea} down. Ask {her|Bea} first.  =>  Tom let Bea down. Ask Bea first.
    It was behind {her|Bea} back.  =>  It was behind Bea's back.
    {Her|Bea} painting is with {her|Bea} in-laws.  =>  Bea's painting is with Bea's in-laws.
"""

KEPT = """
    {I|Ana}'m late and {you|Ben}'ll wait.
    {He|Tom}'d go and {she|Bea}'ll stay.
    {He|James}'s late.
    {I|Ana} need it. {You|Ben} were right. {They|Sam} know.
    Have {you|Ben} tried? Are {you|Ben} tired? Am {I|Ana} invited?
    {I|Ana} left and feel fine.
    {I|Ana} paid on {my|Ana} own.
    {You|Ben} called, didn't {you|Ben}?
    It rains, is {she|Bea} not?
    Thank {you|Ben}. See {you|Ben} tomorrow.
    It is, {you|Ben} know, fine, {y'know|Ben}.
    Hey, {you|Ben}! {You|Ben} idiot.
    This is for all of {you|Ben}, for {you|Ben} people.
    Did {you|Ben} guys eat?
    {I-I've|Ana} seen it.
    Oh {my|Ana} God. Oh {my|Ana}! Excuse {me|Ana}.
    Call {me|Ana} Ana.
    Here {he|Tom} is. {He|Tom} or {she|Bea} can.
    Tom gave {her|Bea} flowers. Tom saw {her|Bea} duck. Tom hurt {her|Bea} back.
    Send {her|Bea} home address. Call {her|Bea} back office. Tom sold {her|Bea} home.
    Tom took {her|Bea}, uh, keys.
    Tom read {her|Bea} later stories.
    Bea lives on {her|Bea} own.
""".strip().splitlines()

LIGHT = """
    {I|Kim} know {you|Ben} lost {your|Ben} key.  =>  I know you [Ben] lost your key.
    {We|Kim+Ben} saw {them|Al Li+Bea}. Let{'s|*all} go.  =>  We saw them [Al, Bea]. Let's go.
    {He|Tom} hit {him|Al}, so {he|Tom} ran.  =>  He [Tom] hit him [Al], so he [Tom] ran.
    {He|Tom} told {her|Bea} {he|Tom} had.  =>  He [Tom] told her [Bea] he had.
    {He|Tom} saw {him|Al|0.2}. {He|Tom} ran.  =>  He [Tom] saw him. He [Tom] ran.
    {You|Ben} said {you|GENERIC} can, {you|Ben} did.  =>  You [Ben] said you can, you did.
    It is, {you|Ben} know, fine. Do {you|Ben} know?  =>  It is, you know, fine. Do you [Ben] know?
    Thank {you|Ben} so much, {Ben|Ben}.  =>  Thank you so much, Ben.
    {Ben|Ben}, thank {you|Ben}.  =>  Ben, thank you.
    Thank {you|Ben}. {Al|Al} is next.  =>  Thank you [Ben]. Al is next.
    Can {you|*all} hear {yourselves|*all}?  =>  Can you [everybody] hear yourselves?
    {He|Al Li} and {she|Al Wu} met.  =>  He [Al Li] and she [Al Wu] met.
    {She|Dr. Ana Silva (she/her)} met {him|Mr. Hale}.  =>  She [Ana] met him [Mr. Hale].
    {She|Speaker 2} met {him|the landlord}.  =>  She [Speaker 2] met him [the landlord].
    {Al|Al Li}'s {sister|1} has it. Ask {her|1}.  =>  Al's sister has it. Ask her [Al's sister].
    {My|Kim} new {boss|1} says {he|1} can.  =>  My new boss says he [Kim's new boss] can.
    A {vet|1} came. {She|1} left.  =>  A vet came. She [the vet] left.
    The man is {boss|1}, {he|1} says.  =>  The man is boss, he says.
"""


@pytest.mark.parametrize(("markup", "expected"), cases(LIGHT))
def test_light(markup, expected):
    assert rewrite(linked(f"Kim: {markup}"), "light") == f"Kim: {expected}"


def test_light_starts_afresh_in_each_turn():
    doc = linked("Ana: {He|Tom} is out.\nBen: {He|Tom} is, and {he|Tom} was.")
    assert rewrite(doc, "light") == "Ana: He [Tom] is out.\nBen: He [Tom] is, and he was."


@pytest.mark.parametrize(("markup", "expected"), cases(ANNOTATED))
def test_annotate(markup, expected):
    assert rewrite(linked(f"Kim: {markup}")) == f"Kim: {expected}"


@pytest.mark.parametrize(("markup", "expected"), cases(REPLACED))
def test_replace(markup, expected):
    assert rewrite(linked(f"Kim: {markup}"), "replace") == f"Kim: {expected}"


@pytest.mark.parametrize("markup", KEPT)
def test_replace_annotates_where_a_name_might_not_fit(markup):
    doc = linked(f"Kim: {markup.strip()}")
    assert rewrite(doc, "replace") == rewrite(doc, "annotate") != doc.text


def test_a_reflexive_keeps_the_pronoun_that_it_points_to():
    doc = linked("Ana: {I|Ana} fixed it {myself|Ana}.")
    assert rewrite(doc, "replace") == "Ana: I [Ana] fixed it myself."


def test_context_stops_at_the_turn():
    doc = linked("Ana: Tom phoned {her|Bea}\nBen: good")
    assert rewrite(doc, "replace") == "Ana: Tom phoned Bea\nBen: good"


@pytest.mark.parametrize(("tag", "name"), [("PRP", "Bea"), ("PRP$", "Bea's")])
def test_a_tagger_settles_a_doubtful_her(tag, name):
    doc = linked("Tom gave {her|Bea} flowers.")
    doc[2].tag_ = tag
    assert rewrite(doc, "replace") == f"Tom gave {name} flowers."


def test_light_says_who_an_anonymous_label_is():
    doc = linked("SPEAKER_00: Hello.\nSPEAKER_01: Are {you|Ana Roe} well?\nKit: I am.")
    set_turns(doc, doc.spans["turns"], ["Ana Roe", "SPEAKER_01", "Kit Hale"])
    expected = "SPEAKER_00 [Ana]: Hello.\nSPEAKER_01: Are you [Ana] well?\nKit: I am."
    assert rewrite(doc, "light") == expected


def test_mistakes_are_named():
    with pytest.raises(C2Error, match="annotate or replace"):
        rewrite(linked("Hello."), "swap")
    with pytest.raises(C2Error, match="0 to 1"):
        rewrite(linked("Hello."), threshold=50)
    with pytest.raises(C2Error, match="c2_coref_linker"):
        rewrite(english()("Hello."))


PIECES = "I you her his He me guys myself or did isn't tried 'm ’s - , . ? [ ] Ana: é 😀".split()
texts = st.lists(
    st.sampled_from([*PIECES, *" " * 12, "\n", "\r\n", "\t"]) | st.text(max_size=2), max_size=30
).map("".join)


def every_token_linked(text):
    doc = english()(text)
    return with_answers(doc, [Mention(t.i, t.i + 1, PERSON, "Zed Q", 0.9) for t in doc])


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(texts)
def test_only_pronouns_change(text):
    doc = every_token_linked(text)
    assert rewrite(doc).replace(" [Zed Q]", "") == text
    assert rewrite(doc, "light").replace(" [Zed]", "") == text
    kept = re.split("Zed Q(?:['’]s)?", rewrite(doc, "replace").replace(" [Zed Q]", ""))
    assert re.fullmatch("(?i:i|you|her|his|he|me|my)(?:['’]s)?".join(map(re.escape, kept)), text)


def test_nothing_changes_above_every_score():
    markup = "Ana:  {I|Ana} tried.\r\n\r\nBen:\t{You|Ana} did. "
    assert rewrite(linked(markup), "replace", threshold=1) == plain(markup)
