"""Docs with given answers, so that the writers are tested without a model."""

import re
from dataclasses import replace
from functools import cache

from spacy.lang.en import English

from spacy_c2.docs import (
    GENERIC,
    GROUP,
    PERSON,
    UNKNOWN,
    Mention,
    make_doc,
    set_mentions,
    set_turns,
    turn_labels,
)
from spacy_c2.models.turns import get_turns
from spacy_c2.turns import is_placeholder

english = cache(English)

_MARKUP = re.compile(r"\{([^{}|]+)\|([^{}|]*)(?:\|([\d.]+))?\}")


def linked(markup):
    """The Doc of a text in which mentions read {he|Tom}, {he|Tom|0.4} or {we|Ana+Raj}.

    In place of a name, GENERIC and UNKNOWN are those kinds, *all is everybody, and a number is
    an unnamed person.
    """
    doc = english()(plain(markup))
    mentions, clusters = [], {}
    for match in _MARKUP.finditer(markup):
        start = len(plain(markup[: match.start()]))
        span = doc.char_span(start, start + len(match[1]), alignment_mode="expand")
        who, score = match[2], float(match[3] or 0.97)
        mention = Mention(
            span.start, span.end, PERSON, cluster=clusters.setdefault(who, len(clusters))
        )
        if who in (GENERIC, UNKNOWN):
            mention = replace(mention, kind=who, cluster=None)
        elif who == "*all":
            members = tuple(dict.fromkeys((turn.label_, score) for turn in get_turns(doc)))
            mention = replace(mention, kind=GROUP, members=members, is_everybody=True)
        elif "+" in who:
            members = tuple((name, score) for name in who.split("+") if name)
            mention = replace(mention, kind=GROUP, members=members)
        elif not who.isdigit():
            mention = replace(mention, character=who, score=score)
        mentions.append(mention)
    return with_answers(doc, mentions)


def plain(markup):
    return _MARKUP.sub(r"\1", markup)


def from_turns(turns, names):
    """The Doc of some turns, in which each word in `names` is a mention of that character."""
    doc = make_doc(english(), turns)
    clusters = list(names.values())
    mentions = [
        Mention(t.i, t.i + 1, PERSON, name, 0.97, cluster=clusters.index(name))
        for turn in get_turns(doc)
        for t in turn
        if (name := names.get(t.text))
    ]
    return with_answers(doc, mentions)


def with_answers(doc, mentions):
    turns = get_turns(doc)
    is_one = [len(turn_labels(turn)) == 1 and not is_placeholder(turn.label_) for turn in turns]
    set_turns(doc, turns, [t.label_ if one else None for t, one in zip(turns, is_one, strict=True)])
    set_mentions(doc, mentions)
    return doc
