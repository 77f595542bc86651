"""Labelled files of any known format to a DocBin."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..annotations import set_cast
from ..errors import C2Error
from .corpora.chains import chains_to_doc
from .corpora.conll import read_conll
from .corpora.corefud import is_corefud, read_corefud
from .corpora.emory import read_emory
from .corpora.gum import read_gum
from .corpora.litbank import read_litbank, read_litbank_spans
from .corpora.markup import read_markup
from .corpora.talk import holds_labels, read_talk
from .scenes import Scene, doc_to_scene, scene_to_doc
from .variations import as_recognised

_PEOPLE = {
    "markup": ".txt",
    "talk": ".jsonl",
    "emory": ".json",
    "gum": ".conllu",
    "litbank": ".ann",
}
# OntoNotes' files end in _conll, and OntoGUM's in .conll.
_GENERAL = {"conll2012": "conll", "ontogum": "conll", "corefud": ".conllu", "litbank-spans": ".ann"}
FORMATS = _PEOPLE | _GENERAL
_CHAIN_READERS = {
    "conll2012": read_conll,
    "ontogum": read_conll,
    "corefud": read_corefud,
    "litbank-spans": read_litbank_spans,
}


def read_labelled(
    nlp: Language,
    paths: Sequence[Path],
    format: str | None = None,
    cast: Sequence[Any] = (),
    seasons: Collection[int] = (),
    lower: bool = False,
) -> list[Doc]:
    """Reference Docs from files and folders."""
    found: list[Doc] = []
    for path in _files(paths, format):
        if path.suffix == ".spacy" and not lower:
            found += read_docbin(nlp, path)
            continue
        own = format or _format_of(path)
        if own in _GENERAL and path.suffix != ".spacy":
            if lower:
                raise C2Error(f"--lower is for conversations, and {path} is {own}. Leave it out.")
            found += (chains_to_doc(nlp, chains) for chains in _CHAIN_READERS[own](path))
            continue
        for scene in _scenes(nlp, path, own, seasons, cast):
            found.append(scene_to_doc(nlp, as_recognised(scene) if lower else scene))
    if cast:
        for doc in found:
            set_cast(doc, cast)
    if not found:
        raise C2Error(
            f"No labelled conversation is in {', '.join(map(str, paths))}. "
            "Check the path, --format and --seasons."
        )
    return found


def corpus_sources(paths: Sequence[Path], format: str | None) -> Iterator[Path]:
    """The labelled files, and the text that LitBank keeps beside each."""
    for path in _files(paths, format):
        yield from [path, path.with_suffix(".txt")] if path.suffix == ".ann" else [path]


def add_parses(parser: Language, found: Sequence[Doc]) -> None:
    """Parse each Doc's own tokens, in place of any parse that the corpus gave."""
    if "parser" not in parser.pipe_names:
        raise C2Error("The pipeline has no parser. Name one such as en_core_web_md.")
    bare = (
        Doc(parser.vocab, words=[t.text for t in doc], spaces=[bool(t.whitespace_) for t in doc])
        for doc in found
    )
    unused = [name for name in ("ner", "lemmatizer") if name in parser.pipe_names]
    for doc, parsed in zip(found, parser.pipe(bare, disable=unused, batch_size=8), strict=True):
        for token in parsed:
            doc.vocab.strings.add(token.dep_)
        copy_parse(parsed, doc)


def copy_parse(source: Doc, target: Doc) -> None:
    attributes: list[int | str] = ["POS", "HEAD", "DEP"]
    values: Any = source.to_array(attributes)
    target.from_array(attributes, values)


def read_docbin(nlp: Language, path: Path) -> list[Doc]:
    try:
        return list(DocBin().from_disk(path).get_docs(nlp.vocab))
    except (OSError, ValueError, KeyError) as error:
        raise C2Error(
            f"{path} cannot be read as a DocBin ({error}). Make it with `spacy-c2 convert`."
        ) from None


def write_docbin(found: Iterable[Doc], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(docs=found, store_user_data=True).to_disk(path)


def _files(paths: Sequence[Path], format: str | None) -> Iterator[Path]:
    if format is not None and format not in FORMATS:
        raise C2Error(f"Unknown corpus format {format!r}. Choose from {', '.join(FORMATS)}.")
    suffixes = (FORMATS[format],) if format else (*FORMATS.values(), ".spacy")
    for path in paths:
        if not path.exists():
            raise C2Error(f"{path} does not exist. Check the path.")
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*")):
            is_litbank_text = file.suffix == ".txt" and file.with_suffix(".ann").exists()
            if not file.suffix.endswith(suffixes) or not file.is_file() or is_litbank_text:
                continue
            if format or file.suffix != FORMATS["talk"] or holds_labels(file):
                yield file


def _format_of(path: Path) -> str:
    format = next((name for name, end in FORMATS.items() if path.suffix.endswith(end)), "markup")
    return "corefud" if format == "gum" and is_corefud(path) else format


def _scenes(
    nlp: Language, path: Path, format: str, seasons: Collection[int], cast: Sequence[Any]
) -> Iterator[Scene]:
    if path.suffix == ".spacy":
        return map(doc_to_scene, read_docbin(nlp, path))
    if format == "emory":
        return read_emory(path, seasons)
    if format == "markup":
        return read_markup(path, cast)
    readers = {"talk": read_talk, "gum": read_gum, "litbank": read_litbank}
    return readers[format](path)
