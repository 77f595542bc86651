"""The `transformer` component's model, and a component's own copy of it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.layers import TransformerModel, split_trf_batch, trfs2arrays
from spacy_transformers.layers.transformer_model import init as load_from_hub
from thinc.api import Model, chain, reduce_mean, torch2xp
from thinc.types import Floats2d

from ...errors import C2Error
from ..forks import guard_forks
from .files import find_for_training
from .pooling import pool_tokens
from .quick import check_precision, runner
from .shim import WindowedShim
from .windows import WordpieceWindows

_LONGEST_INPUT = 512


@registry.architectures("spacy_c2.TransformerModel.v1")
def build_transformer(
    name: str,
    window: int = 320,
    overlap: int = 48,
    frozen_layers: int | None = None,
    transformer_config: dict[str, Any] | None = None,
    mixed_precision: bool = False,
    rank: int | None = None,
    max_layers: int | None = None,
    plain_text: bool = False,
) -> TransformerModel:
    """spacy-transformers' model, with windows that never truncate and bounded memory.

    `frozen_layers` keeps the embeddings, and so many layers above them, as they are.
    `mixed_precision` trains in bfloat16 on a CPU that has it, or else, with `rank`, in int8.
    `rank` trains a change of that rank to each matrix, and the norms, in place of all weights.
    `max_layers` drops the layers above so many.
    `plain_text` hides line breaks and curly quotes from a tokenizer that would spell them out.
    """
    if not 0 <= overlap < window:
        raise C2Error(f"An overlap of {overlap} does not fit a window of {window}. Lower it.")
    if any(size is not None and size < 1 for size in (rank, max_layers)):
        raise C2Error("Make `rank` and `max_layers` positive, or null.")
    windows = WordpieceWindows(window, overlap)
    # A bfloat16 checkpoint crashes Thinc.
    config = {"dtype": "float32", **(transformer_config or {})}
    model = TransformerModel(name, windows, {"use_fast": True, "padding_side": "right"}, config)
    windows.transformer = model
    shim = WindowedShim(model._get_shim()._hfmodel)
    shim.frozen_layers, shim.trains_quickly = frozen_layers, mixed_precision
    shim.rank, shim.max_layers, shim.plain_text = rank, max_layers, plain_text
    model.layers[0].shims[0] = shim
    model.init = _initialize
    model.attrs["replace_listener_cfg"] = _own_copy_config
    return model


@registry.architectures("spacy_c2.Tok2VecTransformer.v1")
def build_own_transformer(
    name: str,
    window: int = 320,
    overlap: int = 48,
    frozen_layers: int | None = None,
    transformer_config: dict[str, Any] | None = None,
    mixed_precision: bool = False,
    precision: str = "plain",
    rank: int | None = None,
    max_layers: int | None = None,
    plain_text: bool = False,
) -> Model[list[Doc], list[Floats2d]]:
    """The same inside a component, laid out as `replace_listeners` lays it out.

    `precision` is that of prediction: see `quick.PRECISIONS`.
    """
    check_precision(precision)
    transformer = build_transformer(
        name,
        window,
        overlap,
        frozen_layers,
        transformer_config,
        mixed_precision,
        rank,
        max_layers,
        plain_text,
    )
    return Model(
        "own_transformer",
        partial(_forward, precision=precision),
        init=_initialize_own,
        dims={"nO": None},
        layers=[chain(transformer, split_trf_batch()), trfs2arrays(reduce_mean(), 1.0)],
    )


def transformer_in(model: Model[Any, Any]) -> Any:
    """The encoder that a layer holds itself, or None."""
    return next((node for node in model.walk() if isinstance(node, TransformerModel)), None)


def _own_copy_config(config: dict[str, Any], listener_config: dict[str, Any]) -> dict[str, Any]:
    return {**config, "@architectures": "spacy_c2.Tok2VecTransformer.v1"}


def _initialize(model: TransformerModel, X: Any = None, Y: Any = None) -> None:
    name = model.attrs["name"]
    guard_forks()
    try:
        if not model.attrs["has_transformer"]:
            model.attrs["name"] = find_for_training(name)
        load_from_hub(model)
    except OSError as error:
        raise C2Error(
            f"The encoder {name!r} cannot be loaded ({str(error).splitlines()[0]}). "
            "Check the name and the network, or give a local folder."
        ) from None
    finally:
        model.attrs["name"] = name
    finish_loading(model, name)


def _initialize_own(model: Model[Any, Any], X: Any = None, Y: Any = None) -> None:
    transformer_in(model).initialize()


def finish_loading(model: TransformerModel, name: str) -> None:
    tokenizer, config = model.tokenizer, model.transformer.config
    # With the vocabulary missing from the cache, transformers gives one of special tokens alone.
    if len(tokenizer) < config.vocab_size / 2 or not tokenizer.is_fast:
        raise C2Error(
            f"The tokenizer of {name!r} is missing or incomplete: it has {len(tokenizer)} entries "
            f"and the encoder {config.vocab_size}. Download the encoder again, with tokenizer.json."
        )
    # Saved pipelines should name the encoder, and not this machine's folder.
    config.name_or_path = tokenizer.name_or_path = name
    positions = getattr(config, "max_position_embeddings", _LONGEST_INPUT)
    tokenizer.model_max_length = min(tokenizer.model_max_length, positions, _LONGEST_INPUT)
    model.layers[0].shims[0].prepare()  # type: ignore[attr-defined]


def _forward(
    model: Model[list[Doc], list[Floats2d]],
    docs: list[Doc],
    is_train: bool,
    precision: str = "plain",
) -> tuple[list[Floats2d], Callable[..., Any]]:
    transformer: Any = model.layers[0].layers[0]
    # On a GPU, as in training, the windows of all the Docs run together.
    if not is_train and transformer.transformer.device.type == "cpu":
        return [_encode(transformer, doc, precision) for doc in docs], lambda _: []
    pieces, backprop_pieces = model.layers[0](docs, is_train)
    vectors, backprop_vectors = model.layers[1](pieces, is_train)
    return vectors, lambda gradients: backprop_pieces(backprop_vectors(gradients))


def _encode(model: Any, doc: Doc, precision: str) -> Floats2d:
    vectors = pool_tokens(model, doc, runner(model.transformer, precision))
    return torch2xp(vectors)  # type: ignore[return-value]
