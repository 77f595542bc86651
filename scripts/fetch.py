"""Get the public corpora, from upstream or from a folder, and verify them."""

import hashlib
import io
import shutil
import sys
import urllib.request
import zipfile
from pathlib import Path
from typing import NamedTuple

import typer

FRIENDS_URL = (
    "https://raw.githubusercontent.com/emorynlp/character-identification/"
    "5c47347aeff7ff8a16460b6f38637bc47a2efa1b/json"
)
# An MD5 sum, or a git blob id. The second training file is a reconstruction of seasons 1 and 2.
FRIENDS_CHECKSUMS = {
    "trn": {"60d707179fc5a93aefff762e46ff39af593c08ac", "fadca4d3fc21c9634013e4f7c3abb555"},
    "dev": {"17c581cd7787c37d98beca619682542c"},
    "tst": {"59cfea0b7a9566b29a9cdd56d44cfb79"},
}
GUM_GENRES = ("bio", "conversation", "court", "interview", "news", "podcast", "vlog")


class Archive(NamedTuple):
    url: str
    folder: str  # the one that is wanted
    patterns: tuple[str, ...]  # the files to take from there
    checksum: str  # of those files, by `content_checksum`


# A tag or a branch can move, so it is the checksum that pins these two.
ARCHIVES = {
    "gum": Archive(
        "https://github.com/amir-zeldes/gum/archive/refs/tags/V11.1.0.zip",
        "",
        (*(f"dep/GUM_{genre}_*.conllu" for genre in GUM_GENRES), "splits.md"),
        "37e4735d351a9062865610ec37167710b26031770dc44e58e3b152021e4050f2",
    ),
    "litbank": Archive(
        "https://github.com/dbamman/litbank/archive/refs/heads/master.zip",
        "coref/tsv",
        ("*.ann", "*.txt"),
        "132e979d1d6a17415b85b8a1e6d2c402e0a4b0e87ab8dcd423a44b117028dd11",
    ),
}


def download(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=120) as response:
            return response.read()
    except OSError as error:
        sys.exit(f"{url} cannot be downloaded ({error}). Name a folder that holds a copy instead.")


def checksums(data: bytes) -> set[str]:
    blob = b"blob %d\0" % len(data) + data
    return {hashlib.md5(data).hexdigest(), hashlib.sha1(blob).hexdigest()}


def fetch_friends(source: str, output: Path) -> None:
    for split, expected in FRIENDS_CHECKSUMS.items():
        name = f"character-identification-{split}"
        if source.startswith(("http://", "https://")):
            origin = f"{source}/{name}.json"
            data = download(origin)
        elif found := sorted(Path(source).glob(f"{name}*.json"), key=lambda path: len(path.name)):
            origin, data = str(found[0]), found[0].read_bytes()
        else:
            sys.exit(f"{source} has no {name}.json. Name the folder that holds the corpus.")
        if not checksums(data) & expected:
            sys.exit(f"{origin} has the wrong checksum. Get the file again from {FRIENDS_URL}.")
        (output / f"{split}.json").write_bytes(data)


def content_checksum(files: list[Path]) -> str:
    """One SHA-256 for the names and lines of some files, whichever line ends git gave them."""
    digest = hashlib.sha256()
    for file in sorted(files, key=lambda file: file.name):
        digest.update(b"\n".join([file.name.encode(), *file.read_bytes().splitlines(), b"\0"]))
    return digest.hexdigest()


def unpacked_archive(url: str, folder: Path) -> Path:
    """The top folder of a repository's archive, which is downloaded once."""
    if not folder.exists():
        zipfile.ZipFile(io.BytesIO(download(url))).extractall(folder.with_suffix(".part"))
        folder.with_suffix(".part").rename(folder)
    return next(folder.iterdir())


def unpacked(corpus: str, downloads: Path) -> Path:
    archive = ARCHIVES[corpus]
    return unpacked_archive(archive.url, downloads / f"{corpus}.unpacked") / archive.folder


def fetch_archive(corpus: str, source: str, output: Path) -> None:
    archive = ARCHIVES[corpus]
    folder = unpacked(corpus, output.parent) if source == "upstream" else Path(source)
    files: list[Path] = []
    for pattern in archive.patterns:
        if not (found := list(folder.glob(pattern))):
            sys.exit(f"{folder} has no {pattern}. Name the folder that holds {corpus}.")
        files += found
    if content_checksum(files) != archive.checksum:
        sys.exit(
            f"{folder} has the wrong checksum, so it is not the {corpus} that the shipped models "
            "learned from. Name a folder that holds that version."
        )
    for file in files:
        target = output / file.relative_to(folder)
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(file, target)


def main(corpus: str, source: str, output: Path) -> None:
    """CORPUS is friends, gum or litbank. SOURCE is a folder, or "upstream"."""
    output.mkdir(parents=True, exist_ok=True)
    if corpus == "friends":
        fetch_friends(FRIENDS_URL if source == "upstream" else source, output)
    else:
        fetch_archive(corpus, source, output)


if __name__ == "__main__":
    typer.run(main)
