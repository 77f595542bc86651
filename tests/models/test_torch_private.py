"""These fail when PyTorch changes a private operator. Users would only see slower runs."""

import re
from pathlib import Path

import pytest
import torch

import spacy_c2
from spacy_c2.models.encoder import linears, torch_private

on_x86 = pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="needs AVX2"
)
# Without VNNI the weights have half as many steps, so each is rounded twice as far.
ROUNDING = 0.3 * 127 / torch_private.largest_int8_weight()


@pytest.mark.parametrize(
    "test", [*torch_private.BFLOAT16_TESTS, torch_private.INT8_TEST, torch_private.VNNI_TEST]
)
def test_pytorch_still_says_what_the_cpu_has(test):
    assert isinstance(getattr(torch.cpu, test)(), bool)


@on_x86
@pytest.mark.parametrize("make, most", [(linears.packed, 1e-4), (linears.quantized, ROUNDING)])
def test_the_private_products_are_still_right(make, most):
    inputs, weight = torch.randn(2, 40, 48, generator=torch.Generator().manual_seed(0))
    wanted = inputs @ weight.T + weight[:, 0]
    assert (make(weight, weight[:, 0].clone())(inputs) - wanted).abs().max() < most


@on_x86
def test_the_largest_bytes_do_not_overflow_the_int8_product():
    signs = torch.tensor([[1.0], [-1.0]]).expand(2, 64)
    assert torch.allclose(
        linears.quantized(signs.repeat(32, 1), torch.zeros(64))(signs).abs(), torch.tensor(64.0)
    )


def test_no_other_module_uses_them():
    private = re.compile(r"\btorch(\.\w+)*\.(_[a-zA-Z]|ops\b)")
    sources = Path(spacy_c2.__file__).parent.rglob("*.py")
    users = [path.name for path in sources if private.search(path.read_text(encoding="utf8"))]
    assert users == ["torch_private.py"]
