"""The `transformer` component's model, and a component's own copy of it."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.layers import TransformerModel, split_trf_batch, trfs2arrays
from spacy_transformers.layers.transformer_model import init as load_from_hub
from thinc.api import Model, chain, reduce_mean, torch2xp
from thinc.types import Floats2d

from ..errors import C2Error
from ..forks import guard_forks
from ..progress import report_progress
from .shim import WindowedShim
from .windows import WordpieceWindows, piece_owners

_LONGEST_INPUT = 512


@registry.architectures("spacy_c2.TransformerModel.v1")
def build_transformer(
    name: str,
    window: int = 320,
    overlap: int = 48,
    frozen_layers: int | None = None,
    transformer_config: dict[str, Any] | None = None,
) -> TransformerModel:
    """spacy-transformers' model, with windows that never truncate and bounded memory.

    `frozen_layers` keeps the embeddings, and so many layers above them, as they are.
    """
    if not 0 <= overlap < window:
        raise C2Error(f"An overlap of {overlap} does not fit a window of {window}. Lower it.")
    windows = WordpieceWindows(window, overlap)
    # A bfloat16 checkpoint crashes Thinc.
    config = {"dtype": "float32", **(transformer_config or {})}
    model = TransformerModel(name, windows, {"use_fast": True, "padding_side": "right"}, config)
    windows.transformer = model
    shim = WindowedShim(model._get_shim()._hfmodel)
    shim.frozen_layers = frozen_layers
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
) -> Model[list[Doc], list[Floats2d]]:
    """The same inside a component, laid out as `replace_listeners` lays it out."""
    transformer = build_transformer(name, window, overlap, frozen_layers, transformer_config)
    return Model(
        "own_transformer",
        _forward,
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
        load_from_hub(model)
    except OSError as error:
        raise C2Error(
            f"The encoder {name!r} cannot be loaded ({str(error).splitlines()[0]}). "
            "Check the name and the network, or give a local folder."
        ) from None
    check_tokenizer(model, name)


def _initialize_own(model: Model[Any, Any], X: Any = None, Y: Any = None) -> None:
    transformer_in(model).initialize()


def check_tokenizer(model: TransformerModel, name: str) -> None:
    tokenizer, config = model.tokenizer, model.transformer.config
    # With the vocabulary missing from the cache, transformers gives one of special tokens alone.
    if len(tokenizer) < config.vocab_size / 2 or not tokenizer.is_fast:
        raise C2Error(
            f"The tokenizer of {name!r} is missing or incomplete: it has {len(tokenizer)} entries "
            f"and the encoder {config.vocab_size}. Download the encoder again, with tokenizer.json."
        )
    positions = getattr(config, "max_position_embeddings", _LONGEST_INPUT)
    tokenizer.model_max_length = min(tokenizer.model_max_length, positions, _LONGEST_INPUT)


def _forward(
    model: Model[list[Doc], list[Floats2d]], docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[..., Any]]:
    if not is_train:
        return [_encode(transformer_in(model), doc) for doc in docs], lambda _: []
    pieces, backprop_pieces = model.layers[0](docs, is_train)
    vectors, backprop_vectors = model.layers[1](pieces, is_train)
    return vectors, lambda gradients: backprop_pieces(backprop_vectors(gradients))


@torch.no_grad()
def _encode(model: TransformerModel, doc: Doc) -> Floats2d:
    """Mean-pool a window at a time, so that only the token vectors are ever held in full.

    No window is padded or shares a batch, so an answer cannot depend on other Docs.
    """
    guard_forks()
    encoder = model.transformer.eval()
    sums = torch.zeros(len(doc), encoder.config.hidden_size, device=encoder.device)
    counts = torch.zeros(len(doc), device=encoder.device)
    for span in model.attrs["get_spans"].windows(doc):
        # Only a single token longer than a window is cut, and its start still stands for it.
        encoded = model.tokenizer(span.text, truncation=True, return_offsets_mapping=True)
        pieces, tokens = piece_owners(span, encoded["offset_mapping"])
        ids = torch.tensor([encoded["input_ids"]], device=encoder.device)
        rows = torch.as_tensor(tokens + span.start, device=encoder.device)
        sums.index_add_(0, rows, encoder(input_ids=ids).last_hidden_state[0, pieces])
        counts.index_add_(0, rows, torch.ones_like(rows, dtype=counts.dtype))
        report_progress(span.end / len(doc))
    return torch2xp(sums.div_(counts.clamp(min=1)[:, None]))  # type: ignore[return-value]
