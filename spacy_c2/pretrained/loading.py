"""The shipped weights: heads, and a change to an encoder that is fetched on first use."""

import json
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, get_torch_default_device

from ..errors import C2Error, C2Warning
from ..models.architectures import C2Model, HeadShim, head_shim
from ..models.encoder.bert import drop_layers_above
from ..models.encoder.files import PINS, find_pinned, pins
from ..models.encoder.quick import check_precision, choose_format
from ..models.encoder.ready import ReadyForward, take_apart
from ..models.encoder.transformer import transformer_in
from . import ready_copy
from .base import load_base
from .names import SHIPPED, usable
from .transplant import in_version_of, refit_inputs, with_regulars
from .weights import apply_change, read_head

FOLDER = SHIPPED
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
    return Model(_PENDING, _predict, attrs={"name": name, "precision": precision})


def is_pending(model: C2Model) -> bool:
    """True until a shipped model is loaded whole, as training and saving need it."""
    return model.name == _PENDING


def is_ready(model: C2Model) -> bool:
    """Whether a pending model predicts from its ready copy."""
    return is_pending(model) and bool(model.layers)


def build_model(architecture: dict[str, Any]) -> C2Model:
    return registry.resolve({"model": architecture})["model"]


def load_pending(model: C2Model) -> tuple[C2Model, dict[str, Any]]:
    return load_model(_settle_name(model), model.attrs["precision"])


def prepare_to_predict(model: C2Model) -> bool:
    """Lets a pending model predict from its ready copy. False if it has to be loaded whole."""
    if is_ready(model):
        return True
    name = _settle_name(model)
    manifest = _manifest(name)
    precision = model.attrs["precision"] or manifest["architecture"]["tok2vec"].get("precision")
    if precision in (None, "plain") or get_torch_default_device().type != "cpu":
        return False
    ready = build_model(manifest["architecture"])
    ready.layers[0] = Model("ready_encoder", _ready_forward(name, precision))
    _load_head(ready, name)
    model.layers[:] = [ready]
    return True


def load_model(name: str, precision: str | None = None) -> tuple[C2Model, dict[str, Any]]:
    """A shipped model with its own encoder, and the architecture that rebuilds it."""
    manifest = _manifest(name)
    if precision:
        manifest["architecture"]["tok2vec"]["precision"] = precision
    model = build_model(manifest["architecture"])
    transformer = transformer_in(model)
    load_base(transformer, manifest["encoder"]["name"])
    _load_head(model, name)
    apply_change(transformer.transformer, FOLDER / f"{name}.safetensors")
    return model, manifest["architecture"]


def start_from(
    name: str, shim: HeadShim, transformer: Any, head_only: bool, docs: Sequence[Doc]
) -> None:
    """Put a shipped model's weights into a head and an encoder that are about to be trained.

    An encoder loses any layers that the shipped one has dropped.
    `name` may also be the weights file of an earlier release, made for this encoder.
    """
    if (file := Path(name)).suffix == ".safetensors":
        apply_change(transformer.transformer, file)
        _put_head(shim, file)
        return
    if name == "default" and (shim.sizes or {})["inputs"] == _manifest("medium")["sizes"]["inputs"]:
        name = "medium"  # which configs of this width were written for
    shipped = transformer_in(load_model(name)[0])
    try:
        if not head_only or _is_same_base(transformer.transformer, shipped.transformer):
            drop_layers_above(transformer.transformer, shipped.transformer.config.num_hidden_layers)
            transformer.transformer.load_state_dict(shipped.transformer.state_dict())
            _put_head(shim, FOLDER / f"{name}.safetensors")
        else:
            take_head(name, shim, transformer, docs, shipped)
    except (RuntimeError, AttributeError, TypeError, KeyError):
        raise C2Error(
            f"The shipped model {name!r} has another encoder or other sizes than this config. "
            f"Train configs/{name}.cfg with those unchanged, or leave start_from empty."
        ) from None


def take_head(
    name: str, shim: HeadShim, transformer: Any, docs: Sequence[Doc], its_encoder: Any = None
) -> None:
    """Put a shipped model's head into `shim`, refitted to read another encoder."""
    its_encoder = its_encoder or transformer_in(load_model(name)[0])
    head = refit_inputs(read_head(FOLDER / f"{name}.safetensors"), its_encoder, transformer, docs)
    head = with_regulars(head, _manifest(name)["sizes"]["regulars"], (shim.sizes or {})["regulars"])
    shim.head.load_state_dict(in_version_of(head, shim.head.state_dict()))


def _put_head(shim: HeadShim, file: Path) -> None:
    shim.build(json.loads(file.with_suffix(".json").read_text(encoding="utf8"))["sizes"])
    shim.head.load_state_dict(in_version_of(read_head(file), shim.head.state_dict()))


def _is_same_base(own: Any, shipped: Any) -> bool:
    """By content, since a name may be an alias or a folder. No shipped model tunes its words."""
    words = (encoder.get_input_embeddings().weight for encoder in (own, shipped))
    return own.state_dict().keys() >= shipped.state_dict().keys() and torch.equal(*words)


def _ready_forward(name: str, precision: str) -> ReadyForward:
    base = _manifest(name)["encoder"]["name"]
    folder = find_pinned(base)
    digest = ready_copy.digest_of(
        shipped=[FOLDER / f"{name}.json", FOLDER / f"{name}.safetensors", PINS],
        base=[folder / file for file in pins()[base]["sha256"]],
    )

    def make() -> ready_copy.Parts:
        return take_apart(transformer_in(load_model(name)[0]))

    return ReadyForward(partial(ready_copy.open_copy, name, digest, make, choose_format(precision)))


def _load_head(model: C2Model, name: str) -> None:
    head_shim(model).build(_manifest(name)["sizes"])
    head_shim(model).head.load_state_dict(read_head(FOLDER / f"{name}.safetensors"))


def _settle_name(model: C2Model) -> str:
    """Which shipped model answers. It is chosen once, so that what is saved is what predicted."""
    asked = model.attrs["name"]
    if not is_ready(model) and (name := usable(asked)) != asked:
        lacking = _manifest(asked)["encoder"]["name"]
        warnings.warn(
            f"This machine is set to work offline, and lacks {lacking}, "
            f"so the {name} model answers. Add that encoder, or ask for {name} by name.",
            C2Warning,
            stacklevel=3,
        )
        model.attrs["name"] = name
    return model.attrs["name"]


def _manifest(name: str) -> dict[str, Any]:
    check_name(name)
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf8"))


def _predict(model: C2Model, X: Any, is_train: bool) -> Any:
    if is_train or not is_ready(model):
        raise C2Error("The shipped model loads on first use. Call the pipeline, not its model.")
    return model.layers[0](X, is_train)
