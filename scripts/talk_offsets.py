"""Store labelled talk without its text, as the files in assets/talk do.

assets/README.md describes the format. fetch_talk.py puts the text back.
"""

import hashlib
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import typer

Record = dict[str, Any]


def checksum(turns: list[Record]) -> str:
    text = "".join(f"{turn['speaker']}\t{turn['text']}\n" for turn in turns)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def without_text(talk: Record) -> Record:
    turns = talk["turns"]
    codes = {speaker: code for code, speaker in _speakers(turns).items()}
    places = defaultdict(list)
    for label in talk["labels"]:
        for who in label["who"]:
            if who not in codes:
                codes[who] = who if who[0] in "?*" else _place_of(who, turns)
        answer = f"{label['kind']} {'+'.join(codes[who] for who in label['who'])}".strip()
        places[answer].append(f"{label['turn']}:{label['start']}-{label['end']}")
    return {
        "id": talk["id"],
        "source": talk["source"],
        "first_turn": talk.get("first_turn", 0),
        "turn_count": len(turns),
        "checksum": checksum(turns),
        "labels": {answer: " ".join(found) for answer, found in places.items()},
    }


def with_text(excerpt: Record, turns: list[Record]) -> Record:
    speakers = _speakers(turns)

    def person(code: str) -> str:
        if not code.startswith("@"):
            return speakers.get(code, code)
        turn, start, end = _numbers(code)
        return turns[turn]["text"][start:end]

    labels = []
    for answer, places in excerpt["labels"].items():
        kind, _, codes = answer.partition(" ")
        who = [person(code) for code in codes.split("+") if code]
        for turn, start, end in map(_numbers, places.split()):
            labels.append({"turn": turn, "start": start, "end": end, "kind": kind, "who": who})
    labels.sort(key=lambda label: (label["turn"], label["start"]))
    heading = {key: excerpt[key] for key in ("id", "source", "first_turn")}
    return heading | {"turns": turns, "labels": labels}


def _speakers(turns: list[Record]) -> dict[str, str]:
    in_order = dict.fromkeys(turn["speaker"] for turn in turns)
    return {f"S{number}": speaker for number, speaker in enumerate(in_order, start=1)}


def _place_of(name: str, turns: list[Record]) -> str:
    """Where the text spells a name, or else the name itself."""
    for number, turn in enumerate(turns):
        if (start := turn["text"].find(name)) >= 0:
            return f"@{number}:{start}-{start + len(name)}"
    return name


def _numbers(place: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", place)]


def main(labelled: list[Path]) -> None:
    """Print the offsets of LABELLED, which are talk .jsonl files."""
    talks = [json.loads(row) for path in labelled for row in path.read_bytes().splitlines()]
    for excerpt in sorted(map(without_text, talks), key=lambda e: (e["id"], e["first_turn"])):
        print(json.dumps(excerpt, separators=(",", ":")))


if __name__ == "__main__":
    typer.run(main)
