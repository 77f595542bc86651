"""Join the labels in assets/talk to the recordings that they count in, and verify each excerpt."""

import csv
import json
import lzma
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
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


def verified_turns(excerpt: Record, find: Finder, source: str) -> list[Record]:
    for record in (records := find(excerpt)):
        start = excerpt["first_turn"] - record.get("first_turn", 0)
        turns = record["turns"][start : start + excerpt["turn_count"]]
        if checksum(turns) == excerpt["checksum"]:
            return turns
    problem = "has the wrong checksum" if records else "is missing"
    sys.exit(
        f"In {source}, {excerpt['id']} from turn {excerpt['first_turn']} {problem}. "
        'Name a folder that holds the labelled version, or "upstream".'
    )


def whole_recordings(listing: Path, find: Finder, source: str) -> Iterator[Record]:
    for row in csv.DictReader(listing.read_text(encoding="utf8").splitlines()):
        excerpt = row | {"first_turn": 0, "turn_count": int(row["turn_count"])}
        heading = {key: row[key] for key in ("id", "source", "series")}
        yield heading | {"turns": verified_turns(excerpt, find, source)}


def write_talks(talks: list[Record], path: Path, what: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = "".join(json.dumps(talk, ensure_ascii=False) + "\n" for talk in talks)
    path.write_text(rows, encoding="utf8")
    print(f"Wrote {len(talks)} {what} to {path}", file=sys.stderr)


def main(source: str, output: Path, offsets: Path = OFFSETS, whole: bool = False) -> None:
    """SOURCE is "upstream", or a folder of recordings as .jsonl or .jsonl.xz.

    OUTPUT gets a talk .jsonl file for each file of offsets. With --whole, it gets recordings.jsonl
    instead, with the whole recordings that recordings.csv lists beside the offsets.
    """
    if not (files := sorted(offsets.glob("*.jsonl"))):
        sys.exit(f"{offsets} has no .jsonl file. Name a folder of offsets, such as assets/talk.")
    if output.resolve() in (offsets.resolve(), Path(source).resolve()):
        sys.exit(f"Writing to {output} would replace the input. Name another folder.")
    is_upstream = source == "upstream"
    find = partial(from_upstream, output.parent) if is_upstream else from_copy(Path(source))
    if whole:
        talks = list(whole_recordings(offsets / "recordings.csv", find, source))
        write_talks(talks, output / "recordings.jsonl", "recordings")
        return
    for file in files:
        excerpts = map(json.loads, file.read_bytes().splitlines())
        talks = [with_text(each, verified_turns(each, find, source)) for each in excerpts]
        write_talks(talks, output / file.name, "excerpts")


if __name__ == "__main__":
    typer.run(main)
