"""Builds the lexicon: common words from the recordings, and names from Faker and nicknames."""

import pkgutil
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib import import_module

from faker.providers import person
from nicknames import NickNamer
from recordings import Recording

from spacy_c2.models.naming.words import Entry, Lexicon, code_of, fold, split_words

GRADES = (2, 8, 60)  # recordings


def build_lexicon(recordings: Iterable[Recording]) -> Lexicon:
    counts: Counter[str] = Counter()
    series = defaultdict(set)
    for recording in recordings:
        words = {word for text in recording.texts for word in split_words(text)}
        for key in {key for word in words if word.text.islower() for key in word[1:]}:
            counts[key] += 1
            series[key].add(recording.series)
    # One series' jargon is unknown in any other, so it must look unknown in training too.
    common = {key: bisect(GRADES, count) for key, count in counts.items() if len(series[key]) > 1}
    first_names, surnames = names_by_locale("first"), names_by_locale("last")
    for name, nicknames in NickNamer().nickname_lookup.items():
        for key in (name, *nicknames):
            first_names[key].add("nicknames")

    def entry(key: str) -> Entry:
        locales = first_names[key]
        is_usual = len(locales) > 2 or not locales.isdisjoint({"en_US", "en_GB"})
        first_name = 2 if is_usual else min(len(locales), 1)
        is_surname = int(bool(surnames[key]))
        return Entry(common.get(key, 0), first_name, is_surname, len(locales).bit_length())

    return {code_of(key): entry(key) for key in sorted({*common, *first_names, *surnames})}


def names_by_locale(part: str) -> defaultdict[str, set[str]]:
    locales = defaultdict(set)
    for module in pkgutil.iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{module.name}").Provider
        for field, names in vars(provider).items():
            if part in field and "name" in field and isinstance(names, list | tuple | dict):
                for key in (fold(name) for name in names if isinstance(name, str)):
                    if key.isascii() and key.isalpha():
                        locales[key].add(module.name)
    return locales
