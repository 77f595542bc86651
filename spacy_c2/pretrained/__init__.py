"""The shipped weights: heads, and a change to an encoder that is fetched on first use."""

import json
from pathlib import Path
from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..architectures import C2Model, HeadShim, head_shim
from ..encoder.quick import check_precision
from ..encoder.transformer import transformer_in
from ..errors import C2Error
from .base import load_base
from .weights import apply_change, read_weights

FOLDER = Path(__file__).parent
_PENDING = "pretrained"


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.json"))


def check_name(name: str) -> None:
    if name not in names():
        raise C2Error(f"No shipped model is called {name!r}. Choose from: {', '.join(names())}.")


@registry.architectures("spacy_c2.Pretrained.v1")
def build_pending(name: str = "default", precision: str | None = None) -> C2Model:
    """Stands in for a shipped model until the component needs it, or loads a saved one."""
    check_precision(precision or "plain")
    return Model(_PENDING, _not_loaded, attrs={"name": name, "precision": precision})


def is_pending(model: C2Model) -> bool:
    return model.name == _PENDING


def build_model(architecture: dict[str, Any]) -> C2Model:
    return registry.resolve({"model": architecture})["model"]


def load_model(name: str, precision: str | None = None) -> tuple[C2Model, dict[str, Any]]:
    """A shipped model with its own encoder, and the architecture that rebuilds it."""
    manifest = _manifest(name)
    if precision:
        manifest["architecture"]["tok2vec"]["precision"] = precision
    model = build_model(manifest["architecture"])
    transformer = transformer_in(model)
    load_base(transformer, manifest["encoder"])
    head_shim(model).build(manifest["sizes"])
    _load_weights(name, head_shim(model), transformer)
    return model, manifest["architecture"]


def start_from(name: str, shim: HeadShim, transformer: Any, head_only: bool = False) -> None:
    """Put a shipped model's weights into a head and an encoder that are about to be trained."""
    sizes = _manifest(name)["sizes"]
    head, _ = read_weights(FOLDER / f"{name}.safetensors")
    try:
        if transformer.transformer.config.hidden_size != sizes["inputs"]:
            raise TypeError
        if not head_only:
            shipped = transformer_in(load_model(name)[0])
            transformer.transformer.load_state_dict(shipped.transformer.state_dict())
        shim.build(sizes)
        # A pointer that the shipped model lacks starts afresh.
        fresh = {k: v for k, v in shim.head.state_dict().items() if ".pointer." in k}
        shim.head.load_state_dict(fresh | head)
    except (RuntimeError, AttributeError, TypeError):
        raise C2Error(
            f"The shipped model {name!r} has another encoder or other sizes than this config. "
            f"Train configs/{name}.cfg with those unchanged, or leave start_from empty."
        ) from None


def _manifest(name: str) -> dict[str, Any]:
    check_name(name)
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf8"))


def _load_weights(name: str, shim: HeadShim, transformer: Any) -> None:
    head, change = read_weights(FOLDER / f"{name}.safetensors")
    shim.head.load_state_dict(head)
    apply_change(transformer.transformer, change)


def _not_loaded(model: C2Model, X: Any, is_train: bool) -> Any:
    raise C2Error("The shipped model loads on first use. Call the pipeline, not its model.")
