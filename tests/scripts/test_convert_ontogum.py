"""OntoGUM gets its speakers from GUM's other files."""

from importlib import import_module
from pathlib import Path

import pytest

NAME = "GUM_conversation_mill"


def test_speakers_come_from_files_of_the_same_length(tmp_path, monkeypatch):
    def sentence(speaker, word):
        return f"# speaker = {speaker}\n1\t{word}" + "\t_" * 8 + "\n\n"

    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    read = import_module("convert_ontogum").read_ontogum
    (tmp_path / "splits.md").write_text(f"Splits\n## dev\n* {NAME}\n")
    for folder in ("dep", "ontogum"):
        (tmp_path / folder).mkdir()
    (tmp_path / "ontogum" / f"{NAME}.conll").write_text("0\tYou\t(1)\n1\tMe\t(1)\n")
    spoken = tmp_path / "dep" / f"{NAME}.conllu"
    spoken.write_text(sentence("Ana", "You") + sentence("Raj", "Me"))
    (doc,) = read(tmp_path, "dev")
    assert [(t.label_, t.text) for t in doc.spans["turns"]] == [("Ana", "You"), ("Raj", "Me")]
    spoken.write_text(sentence("Ana", "You"))
    with pytest.raises(SystemExit, match="differ in length"):
        read(tmp_path, "dev")
