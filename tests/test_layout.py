"""Imports point down the layers only."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "spacy_c2"
LAYERS = """
__main__ docs cli jobs factory component pretrained training scoring models writers readers
annotations people turns errors
""".split()


def imported_layers(path):
    depth = len(path.relative_to(PACKAGE).parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf8"))):
        if isinstance(node, ast.ImportFrom) and node.level == depth:
            yield from [node.module.split(".")[0]] if node.module else [n.name for n in node.names]


def test_imports_point_down():
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        above = set(imported_layers(path)) - set(LAYERS[LAYERS.index(layer) :])
        assert not above, f"{path} imports {above}"


@pytest.mark.parametrize(
    "modules, absent",
    [
        ("cli, spacy_c2.readers", "torch"),
        ("models.any_cast.network, spacy_c2.models.paper.network", "spacy"),
        ("models.layers.losses, spacy_c2.scoring.metrics", "spacy"),
    ],
)
def test_light_modules_stay_light(modules, absent):
    program = f"import sys, spacy_c2.{modules}; assert {absent!r} not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
