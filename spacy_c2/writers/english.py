"""The English word lists that rewriting needs, all in lower case."""

import re

from ..people.lexicon import Form, pronoun_form


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in text.split(","))


REFLEXIVES = _words(
    "myself yourself himself herself themself ourselves yourselves themselves thyself"
)
PRONOUNS = REFLEXIVES | _words(
    "i me my mine you your yours he him his she her hers we us our ours they them their theirs "
    "ya y yer u ur yall youse em im thou thee thy thine ye "
    "gimme lemme imma gotcha betcha whatcha dontcha didja"
)
PRONOUN_PHRASES = _phrases(
    "you guys, you folks, you all, you both, you two, y'all, y’all, ya'll, ya’ll"
)
OTHER_GENDER = {
    "he": ("she",),
    "she": ("he",),
    "him": ("her",),
    "his": ("her", "hers"),
    "her": ("him", "his"),
    "hers": ("his",),
}
# The reflexives and the possessive that point back to a pronoun, and could not to a name.
ECHOES = {
    **dict.fromkeys(("i", "me"), (("myself",), "my")),
    "you": (("yourself", "yourselves"), "your"),
}
SET_PHRASES = _phrases(
    "thank you, bless you, damn you, screw you, fuck you, mind you, see you, dare you, "
    "excuse me, pardon me, dear me, silly me, poor me, lucky me, lucky you, poor you, "
    "my god, my gosh, my goodness, my lord, my lady, my dear, my darling, my bad, my pleasure, "
    "your honor, your honour, your majesty, your highness, your grace, your excellency, "
    "his majesty, her majesty, his highness, her highness, his holiness, "
    "yours truly, yours sincerely, yours faithfully, sincerely yours"
)
FILLERS = _words("uh um er erm ah eh hmm like")

# Verbs that are the same after "I" and after a name, and those that are not.
INVARIANT = _words(
    "can can't cannot could couldn't will won't would wouldn't shall should shouldn't may might "
    "must mustn't did didn't had hadn't was wasn't could've would've should've might've must've"
)
AGREEING = _words("am are aren't ain't were weren't do don't have haven't")
AUXILIARIES = INVARIANT | AGREEING | _words("is isn't does doesn't has hasn't")
# Without those that are also a present tense: put, read, let, and "got" for "have".
PAST = _words(
    "agreed ate became began blew bought broke brought built came caught chose dealt disagreed "
    "drank drew drove dug fell felt flew forgave forgot fought found freed froze gave grew heard "
    "held hid hung kept knew left lent lost made meant met misunderstood overheard paid ran rang "
    "rode said sang sat saw sent shook shot slept sold spent spoke stole stood stuck swam swore "
    "taught thought threw told took understood went woke won wore wrote"
)
NOT_PAST = _words("bed embed shed shred sled wed red wicked naked crooked wretched")
ADVERBS = _words(
    "actually almost already also always basically certainly definitely even ever finally first "
    "honestly just literally never once only probably really recently simply still then totally"
)
GROUP_WORDS = _words("guys folks people lot all both two three four kids boys girls")
CLAUSE_OPENERS = _words("what when where which who why how and but or so well")
STARTS_A_NOUN = _words(
    "i you he she it we they me him her us them my your his its our their the a an this that "
    "these those there some everyone everybody nobody someone somebody if when"
)

PREPOSITIONS = _words(
    "about against among around at behind beside between by during for from in into near of on "
    "onto over through to toward towards under upon with without"
)
QUANTIFIERS = _words(
    "all any both each either few many most neither none one rest some those two three four"
)
TAKES_TWO_OBJECTS = _words(
    "allow allowed ask asked asking asks bought bring bringing brings brought buy buying buys "
    "call called calling calls charge charged consider considered cook cooked cost denied deny "
    "drive drives driving drove earn earned fed feed find finds found gave get gets getting give "
    "given gives giving got grant granted hand handed hands keep keeping keeps kept leave leaves "
    "leaving left lend lent name named offer offered offering offers owe owed owes paid pass "
    "passed pay paying pays promise promised read save saved sell send sending sends sent serve "
    "served show showed showing shown shows sold taught teach teaches teaching tell telling tells "
    "told want wanted wants wish wished write writes wrote"
)
TAKES_A_VERB = _words(
    "feel felt had has have hear heard hears help helped helping helps let lets letting made make "
    "makes making saw see seen sees watch watched watching"
)
TAKES_A_PERSON = _words(
    "ask asked asking bring brought call called calling email emailed gave give given gives "
    "giving hate hear heard help helped helping helps invite invited join joining love loved "
    "loves meet meeting met miss missed need needed needs owe paid pay remind saw seeing send "
    "sending sent show showed showing taught teach tell telling tells text texted told trust want "
    "wanted wants warned"
)
PLAIN_VERBS = _words(
    "be become believe come cry decide die do eat explain feel find finish get give go have hear "
    "keep know laugh learn leave live lose make meet put read realize realise say see seem sing "
    "sit speak stay take tell think try understand use wait want wear win write "
    "angry happy mad nervous proud sad sick uncomfortable"
)

# Words that follow an object, and neither a subject nor a possessive.
AFTER_AN_OBJECT = (PREPOSITIONS - {"over"}) | _words(
    "a an the this that these those my your his our their its some any another "
    "something anything everything nothing what when where which why how whether if because "
    "and or but as since until till before after again anymore anyway away here there too up out "
    "today tomorrow tonight yesterday later soon"
)
NEVER_OWNED = (AUXILIARIES - {"can", "will", "might"}) | _words(
    "i you he she it we they me him them us i'm i'll i've i'd you're he's she's it's that's we're "
    "they're who so not no now yet than though although unless while off over across along alone "
    "aside apart together instead either enough ever twice somewhere anywhere everywhere"
)
# What is so often somebody's that "her" before it is possessive after any verb.
OWNED = _words(
    "mother mom mum father dad parents sister sisters brother brothers husband wife partner "
    "boyfriend girlfriend ex son sons daughter daughters children kids baby family friend friends "
    "aunt uncle cousin grandmother grandma grandfather boss manager team colleague colleagues "
    "doctor lawyer roommate dog cat name age face eyes hair head hand hands arm arms leg legs "
    "feet mouth voice heart mind life job career car house apartment room office desk phone bag "
    "purse coat badge number address birthday wedding feelings opinion"
)
OWNED_OR_NOT = _words(
    "back home down right well first last next every all both most more less much many once then "
    "just very even still inside outside upstairs downstairs past forward close hard goodbye "
    "goodnight hello sometime sometimes often always never long late early half one two three "
    "four five ten several safe alive awake asleep open free "
    "monday tuesday wednesday thursday friday saturday sunday"
)
# Nobody owns these, when they end the phrase: "let her down", "made her late".
ENDS_AFTER_AN_OBJECT = _words(
    "down inside outside upstairs downstairs forward close well once then often sometime "
    "sometimes early late safe alive awake asleep"
)
# Words that can be owned, with the verbs after which they are not: "ring her back".
_CONTACTS = (
    "call calls called calling ring rings rang rung ringing phone phones phoned phoning text texts "
    "texted texting email emails emailed emailing message messaged messaging ping pinged write "
    "writes wrote written ask asks asked invite invites invited inviting pay pays paid paying "
)
_MOVES = (
    "bring brings brought bringing take takes took taken taking send sends sent sending drive "
    "drives drove driven driving walk walks walked walking fly flew flown carry carried follow "
    "followed get gets getting want wants wanted welcome welcomed welcoming "
)
NOT_OWNED_AFTER = {
    "back": _words(
        _CONTACTS + _MOVES + "win wins won winning hold holds held holding love loves loved need "
        "needs needed hire hired let put give gave"
    ),
    "home": _words(_MOVES + "got invite invited"),
    **dict.fromkeys(("goodbye", "goodnight"), _words("kiss kissed hug hugged tell told wished")),
    **dict.fromkeys(
        "first next monday tuesday wednesday thursday friday saturday sunday".split(),
        _words(_CONTACTS + "tell told see saw meet met"),
    ),
}
# After these, "her back" is a part of her.
BEFORE_A_BACK = _words(
    "on behind broke broken injured strained turn turns turned turning rub rubbed scratch scratched"
)
NOUNS_IN_LY = _words("ally belly reply supply assembly rally bully jelly butterfly lily")
PERIODS = _words("night day morning evening week weekend month year summer winter time")

DETERMINERS = _words("the a an this that some another")
POSSESSIVES = _words("my your his her our their")
NO_MODIFIERS = (
    AUXILIARIES | PREPOSITIONS | STARTS_A_NOUN | CLAUSE_OPENERS | FILLERS | _words("as be been")
)


def is_reflexive(word: str) -> bool:
    return not REFLEXIVES.isdisjoint(re.findall(r"\w+", word.lower()))


def form_of(words: str) -> Form | None:
    """The form of a pronoun, or of a phrase such as "you guys" or "let's"."""
    words = words.lower()
    if words in PRONOUN_PHRASES:
        return Form.SECOND
    return Form.WE if words in ("'s", "’s", "let's", "let’s") else pronoun_form(words)
