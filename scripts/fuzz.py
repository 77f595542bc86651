"""Feed damaged copies of real files to the readers, and report crashes and slow reads."""

import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import mkdtemp

import typer

from spacy_c2 import C2Error, read
from spacy_c2.readers import FORMATS, read_cast

SLOW = 3.0  # seconds, for an input of some tens of kilobytes
CORPUS_SUFFIXES = (".conll", ".conllu")
ODD = [b"\x00", b"\xff", b"\r", b"\n\n", b"-1", b"9" * 30, b"1e999", b"null", b"[]", b"{}", b'""']
ODD += [mark.encode() for mark in '()[]{}<>:|*#",\t²٣\u2028\ufeff'] + [b"\\ud800"]


def damaged(data: bytes, random: Random) -> bytes:
    if not data.lstrip().startswith((b"{", b"[{", b"PK")):
        data = data[: data.rfind(b"\n\n", 0, 6000) if b"\n\n" in data[:6000] else 6000]
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(data))
        end = start + random.choice((0, 1, 1, 3, 10, 80))
        piece = data[start:end] or random.choice(ODD)
        new = random.choice((b"", random.choice(ODD), piece * 2, piece * (20_000 // len(piece))))
        data = data[:start] + new + data[end:]
    return data


def main(samples: list[Path], seconds: int = 300, seed: int = 0) -> None:
    """SAMPLES are transcripts, cast files and CoNLL corpora. Faulty inputs are kept."""
    warnings.simplefilter("ignore")
    random, folder = Random(seed), Path(mkdtemp(prefix="fuzz-"))
    if any(sample.suffix in CORPUS_SUFFIXES for sample in samples):
        # Only corpora need spaCy, which takes seconds to import.
        from spacy.lang.en import English

        from spacy_c2.training.convert import read_labelled

        nlp = English()
    readers: list[Callable[[Path], object]] = [read, read, read, read_cast]
    readers.append(lambda path: read(path, input_format=random.choice(list(FORMATS))))
    readers.append(lambda path: read(path, keep_action=True))
    deadline, count, faults = time.monotonic() + seconds, 0, set()
    while time.monotonic() < deadline:
        sample, count = random.choice(samples), count + 1
        path = folder / f"{count}{sample.suffix}"
        path.write_bytes(damaged(sample.read_bytes(), random))
        start, fault = time.process_time(), None
        try:
            if sample.suffix in CORPUS_SUFFIXES:
                read_labelled(nlp, [path])
            else:
                random.choice(readers)(path)
        except C2Error:
            pass
        except Exception as error:
            fault = f"{type(error).__name__} at {traceback.extract_tb(error.__traceback__)[-1]}"
        if fault is None and time.process_time() - start > SLOW:
            fault = f"slow on {sample.name}"
        if fault is None or fault in faults:
            path.unlink()
        else:
            faults.add(fault)
            print(path, fault, flush=True)
    print(f"{count:,} inputs, {len(faults)} kinds of fault")
    raise typer.Exit(bool(faults))


if __name__ == "__main__":
    typer.run(main)
