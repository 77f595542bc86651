"""A Doc whose labels and words hold every sign that the markup uses."""

from linked_docs import from_turns

from spacy_c2 import Turn

LABELS = [
    *("Akash | ECH", "Roe, Ben", "Ana and Raj", "Smith & Co", "+44 7700", "Dr: Who", "{x}"),
    *("# cast", "---", "?a", "*all", "-", "100%41", "this is what she said", "王\x1b伟", "Note"),
]
SPEECH = "I said {a|b} %7B 5% \\ |\n---\n# no\n\nTom: you\u2028there\r\n  now"


def awkward_doc():
    turns = [Turn((label,), f"P{n} and {SPEECH}") for n, label in enumerate(LABELS)]
    turns += [Turn(tuple(LABELS[2:4]), "Yes."), Turn((), "Bo: no label"), Turn(("All",), "Hi.")]
    doc = from_turns(turns, {f"P{n}": label for n, label in enumerate(LABELS)})
    doc._.cast = ["Roe, Ben", "Li + Wu"]
    return doc
