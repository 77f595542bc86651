"""Writes lines of the talk format for tests."""

import json
import re


def talk_line(*turns, source="call"):
    """A turn is a speaker and a text in which a label reads [words|KIND who who]."""
    talk = {"id": "example", "source": source, "first_turn": 0, "turns": [], "labels": []}
    for number, (speaker, marked) in enumerate(turns):
        text = ""
        for plain, words, answer in re.findall(r"([^[]*)(?:\[(.*?)\|(.*?)\])?", marked):
            text += plain + words
            if words:
                kind, *who = answer.split()
                place = {"turn": number, "start": len(text) - len(words), "end": len(text)}
                talk["labels"].append(place | {"kind": kind, "who": who})
        talk["turns"].append({"speaker": speaker, "text": text})
    return json.dumps(talk)
