"""Labelled answers, and how a reference Doc stores them."""

from dataclasses import asdict, dataclass, field, replace

from spacy.tokens import Doc

from ..errors import C2Error
from ..people.lexicon import GENDER_OF_FORM, TERMS_OF_ADDRESS, pronoun_form
from ..people.names import fit, parse_name
from .keys import CLUSTER_PREFIX, GENERIC, MENTIONS, PERSON, UNKNOWN
from .mentions import Mention, get_mentions, set_mentions

_RECORD = "c2_gold_v1"


@dataclass(frozen=True)
class Mark:
    """A labelled mention. `start` and `end` count characters, so any tokenizer can follow."""

    start: int
    end: int
    kind: str | None  # None: there may be a mention here, and nobody has labelled it
    character: str | None = None
    members: tuple[str, ...] = ()
    entity: str | None = None  # shared by all mentions of one person or group, where known
    is_name: bool = False
    all_members: bool = True  # whether `members` lacks nobody who has a name
    findable: bool = True  # False where the corpus marks more than this package looks for
    is_everybody: bool = False  # a group of all who are present, whatever `members` lists

    def moved(self, start: int, end: int) -> "Mark":
        return replace(self, start=start, end=end)


@dataclass
class Gold:
    marks: list[Mark]
    genders: dict[str, int] = field(default_factory=dict)  # by entity
    # For the talk format: the kind of recording, and the words that are labelled as no mention.
    source: str | None = None
    non_mentions: list[Mark] = field(default_factory=list)


def is_name(words: str, character: str | None, opens_sentence: bool) -> bool:
    """Whether a mention is a name, for corpora that do not say."""
    name = parse_name(words)
    if pronoun_form(words) or all(word in TERMS_OF_ADDRESS for word in name.words):
        return False
    if character and name.words == parse_name(character).words and words == character:
        return True
    if not words[0].isupper():
        return False
    return not opens_sentence or bool(character and fit(name, parse_name(character)))


def genders_of(text: str, marks: list[Mark]) -> dict[str, int]:
    """Each entity's gender, going by the pronouns used for it."""
    votes: dict[str, int] = {}
    for mark in marks:
        form = pronoun_form(text[mark.start : mark.end])
        if mark.entity and mark.kind == PERSON and form in GENDER_OF_FORM:
            votes[mark.entity] = votes.get(mark.entity, 0) + GENDER_OF_FORM[form]
    return {entity: 1 if vote > 0 else -1 for entity, vote in votes.items() if vote}


def set_gold(doc: Doc, gold: Gold) -> None:
    """Store the labels exactly, and show them as the component shows its own answers."""
    numbers: dict[str, int] = {}
    mentions = {}
    for mark in gold.marks:
        span = doc.char_span(mark.start, mark.end, alignment_mode="expand")
        if mark.kind and span is not None:
            mentions[span.start, span.end] = Mention(
                span.start,
                span.end,
                mark.kind,
                mark.character,
                members=tuple((member, 1.0) for member in mark.members),
                cluster=numbers.setdefault(mark.entity, len(numbers)) if mark.entity else None,
                is_everybody=mark.is_everybody,
            )
    set_mentions(doc, [mentions[place] for place in sorted(mentions)])
    doc.user_data[_RECORD] = {"marks": [asdict(m) for m in gold.marks], "genders": gold.genders}
    if gold.source is not None:
        places = [[mark.start, mark.end] for mark in gold.non_mentions]
        doc.user_data[_RECORD] |= {"source": gold.source, "non_mentions": places}


def get_gold(doc: Doc, key: str = MENTIONS, prefix: str = CLUSTER_PREFIX) -> Gold:
    """The labels of a converted Doc, or else of one annotated like the component's output."""
    if record := doc.user_data.get(_RECORD):
        marks = [Mark(**{**mark, "members": tuple(mark["members"])}) for mark in record["marks"]]
        non_mentions = [Mark(start, end, None) for start, end in record.get("non_mentions", ())]
        return Gold(marks, dict(record["genders"]), record.get("source"), non_mentions)
    if key not in doc.spans:
        raise C2Error(
            f'A reference Doc has no doc.spans["{key}"]. Make the corpus with `spacy-c2 convert` '
            "and read it with spacy_c2.Corpus.v1: spacy.Corpus.v1 drops spans when "
            "gold_preproc or max_length is set."
        )
    marks = [_mark_of(doc, mention) for mention in get_mentions(doc, key, prefix)]
    return Gold(marks, genders_of(doc.text, marks))


def check_same_text(predicted: Doc, reference: Doc) -> None:
    if predicted.text.rstrip() != reference.text.rstrip():
        raise C2Error(
            "An Example's two Docs differ in their text, so the labels cannot be placed. "
            "Give both the same text, white space included."
        )


def _mark_of(doc: Doc, mention: Mention) -> Mark:
    span = doc[mention.start : mention.end]
    own = f"?at {span.start}" if mention.cluster is None else f"?cluster {mention.cluster}"
    kind = mention.kind or PERSON
    return Mark(
        span.start_char,
        span.end_char,
        kind,
        mention.character,
        members=tuple(name for name, _ in mention.members),
        entity=mention.character or (None if kind in (GENERIC, UNKNOWN) else own),
        is_name=kind == PERSON and is_name(span.text, mention.character, True),
        is_everybody=mention.is_everybody,
    )
