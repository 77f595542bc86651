"""Join the labels in assets/talk to the recordings that they count in, and verify each excerpt."""

import json
import lzma
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import typer
from fetch import unpacked_archive
from talk_offsets import Record, checksum, with_text
from talk_sources import SOURCES

OFFSETS = Path(__file__).parents[1] / "assets" / "talk"
# Gives the records that may hold an excerpt: whole recordings, or parts with a `first_turn`.
Finder = Callable[[Record], list[Record]]


def from_upstream(downloads: Path, excerpt: Record) -> list[Record]:
    source = SOURCES[excerpt["source"]]
    url = f"https://github.com/{source.repository}/archive/{source.commit}.zip"
    folder = unpacked_archive(url, downloads / f"{excerpt['source']}.unpacked")
    try:
        return [{"turns": source.read(folder / source.folder, excerpt["id"])}]
    except FileNotFoundError as error:
        sys.exit(f"{error}. Delete {folder.parent} to download it again.")


def from_copy(folder: Path) -> Finder:
    records = defaultdict(list)
    for path in [*folder.glob("*.jsonl"), *folder.glob("*.jsonl.xz")]:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as rows:
            for record in map(json.loads, rows):
                if "turns" in record:
                    records[record.get("id")].append(record)
    return lambda excerpt: records[excerpt["id"]]


def joined(excerpt: Record, records: list[Record], source: str) -> Record:
    for record in records:
        start = excerpt["first_turn"] - record.get("first_turn", 0)
        turns = record["turns"][start : start + excerpt["turn_count"]]
        if checksum(turns) == excerpt["checksum"]:
            return with_text(excerpt, turns)
    problem = "has the wrong checksum" if records else "is missing"
    sys.exit(
        f"In {source}, {excerpt['id']} from turn {excerpt['first_turn']} {problem}. "
        'Name a folder that holds the labelled version, or "upstream".'
    )


def main(source: str, output: Path, offsets: Path = OFFSETS) -> None:
    """SOURCE is "upstream", or a folder of recordings as .jsonl or .jsonl.xz.

    OUTPUT gets a talk .jsonl file for each file of offsets.
    """
    if not (files := sorted(offsets.glob("*.jsonl"))):
        sys.exit(f"{offsets} has no .jsonl file. Name a folder of offsets, such as assets/talk.")
    if output.resolve() in (offsets.resolve(), Path(source).resolve()):
        sys.exit(f"Writing to {output} would replace the input. Name another folder.")
    is_upstream = source == "upstream"
    find = partial(from_upstream, output.parent) if is_upstream else from_copy(Path(source))
    for file in files:
        excerpts = map(json.loads, file.read_bytes().splitlines())
        talks = [joined(excerpt, find(excerpt), source) for excerpt in excerpts]
        output.mkdir(parents=True, exist_ok=True)
        rows = "".join(json.dumps(talk, ensure_ascii=False) + "\n" for talk in talks)
        (output / file.name).write_text(rows, encoding="utf8")
        print(f"Wrote {len(talks)} excerpts to {output / file.name}", file=sys.stderr)


if __name__ == "__main__":
    typer.run(main)
