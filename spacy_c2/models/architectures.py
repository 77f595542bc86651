"""The registered models: a tok2vec layer, then a PyTorch head wrapped in Thinc."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import safetensors.torch
import srsly
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from thinc.types import ArgsKwargs, Floats2d

from ..errors import C2Error
from .any_cast.head import AnyCastHead
from .any_cast.talk_head import TalkHead
from .conversation import Conversation
from .encoder import frozen  # noqa: F401  (registers the layer)
from .forks import guard_forks
from .head import Head
from .paper.adapted_head import AdaptedHead
from .paper.head import PaperHead
from .paper.unnamed import without_names
from .spans.head import SpansHead
from .spans.shortlist_head import ShortlistHead

# Predicting gives a list of Resolutions. Training gives the loss, and a callback that takes
# the loss's weight.
C2Model = Model[Sequence[Conversation], Any]


@registry.architectures("spacy_c2.AnyCast.v1")
def build_any_cast(
    tok2vec: Model[list[Doc], list[Floats2d]],
    width: int = 192,
    pair_width: int = 96,
    mlsa_layers: int = 2,
    passes: int = 3,
    dropout: float = 0.2,
    temperature: float = 1.0,
    caution: float = 0.0,
    agree: bool = True,
    pointer: bool = False,
    extra_loss: bool = False,
    generic_bias: float = 0.0,
    unknown_bias: float = 0.0,
) -> C2Model:
    return _any_cast(AnyCastHead, **locals())


@registry.architectures("spacy_c2.AnyCast.v2")
def build_any_cast_v2(
    tok2vec: Model[list[Doc], list[Floats2d]],
    width: int = 192,
    pair_width: int = 96,
    mlsa_layers: int = 2,
    passes: int = 3,
    dropout: float = 0.2,
    temperature: float = 1.0,
    caution: float = 0.0,
    agree: bool = True,
    pointer: bool = False,
    extra_loss: bool = False,
    generic_bias: float = 0.0,
    unknown_bias: float = 0.0,
    least_name: float = 0.4,
    least_group: float = 0.45,
) -> C2Model:
    """C2 for any cast, which also follows the floor, hears names by sound and knows "everybody".

    A pronoun gets no name below the probability `least_name`, and a group no members but its
    speaker below `least_group`.
    """
    return _any_cast(TalkHead, **locals())


def _any_cast(head_class: type[Head], tok2vec: Model[Any, Any], **settings: Any) -> C2Model:
    if settings["width"] % 8 or settings["passes"] < 1 or settings["temperature"] <= 0:
        raise C2Error("Make `width` a multiple of 8, and `passes` and `temperature` positive.")
    return _wrap(tok2vec, head_class, **settings)


@registry.architectures("spacy_c2.Paper.v1")
def build_paper(
    tok2vec: Model[list[Doc], list[Floats2d]],
    hidden_width: int = 256,
    mlsa_layers: int = 2,
    coreference: bool = True,
    linking: bool = True,
    dropout: float = 0.1,
    agree: bool = False,
    speaker_embedding: bool = True,
) -> C2Model:
    return _paper(PaperHead, **locals())


@registry.architectures("spacy_c2.Paper.v2")
def build_paper_v2(
    tok2vec: Model[list[Doc], list[Floats2d]],
    width: int = 128,
    adapter_layers: int = 1,
    hidden_width: int = 64,
    mlsa_layers: int = 2,
    coreference: bool = True,
    linking: bool = True,
    input_dropout: float = 0.3,
    dropout: float = 0.0,
    agree: bool = False,
    speaker_embedding: bool = True,
    speaker_names: bool = True,
) -> C2Model:
    """C2 as published, for a frozen encoder: an adapter narrows its vectors to `width`, and has
    `adapter_layers` of attention between nearby turns.

    `speaker_names` is whether the encoder reads the labels in front of the turns.
    """
    settings = dict(locals())
    if width % 8 or width < 1:
        raise C2Error("Make `width` a positive multiple of 8.")
    if not settings.pop("speaker_names"):
        settings["tok2vec"] = without_names(tok2vec)
    return _paper(AdaptedHead, **settings)


def _paper(head_class: type[Head], tok2vec: Model[Any, Any], **settings: Any) -> C2Model:
    if not (settings["coreference"] or settings["linking"]):
        raise C2Error("Both heads are switched off. Set `coreference` or `linking` to true.")
    return _wrap(tok2vec, head_class, **settings)


@registry.architectures("spacy_c2.Spans.v1")
def build_spans(
    tok2vec: Model[list[Doc], list[Floats2d]],
    width: int = 256,
    characters: bool = True,
    lstm: bool = True,
    max_span_width: int = 24,
    keep: float = 0.3,
    antecedents: int = 24,
    syntax: bool = True,
    pointer: bool = True,
    pointer_window: int = 24,
    extra_loss: bool = True,
    dropout: float = 0.2,
) -> C2Model:
    if width % 4 or min(width, max_span_width, keep, antecedents, pointer_window) <= 0:
        raise C2Error("Make `width` a multiple of 4, and it and the other sizes positive.")
    return _wrap(
        tok2vec,
        SpansHead,
        width=width,
        characters=characters,
        lstm=lstm,
        max_span_width=max_span_width,
        keep=keep,
        antecedents=antecedents,
        syntax=syntax,
        pointer=pointer,
        pointer_window=pointer_window,
        extra_loss=extra_loss,
        dropout=dropout,
    )


@registry.architectures("spacy_c2.Spans.v2")
def build_spans_v2(
    tok2vec: Model[list[Doc], list[Floats2d]],
    width: int = 128,
    characters: bool = True,
    lstm: bool = True,
    max_span_width: int = 30,
    keep: float = 0.25,
    antecedents: int = 16,
    syntax: bool = True,
    pointer: bool = True,
    pointer_spans: int = 32,
    extra_loss: bool = True,
    dropout: float = 0.2,
    link_bias: float = 1.0,
) -> C2Model:
    """Span ranking that scores every span, and makes vectors only for a shortlist of them.

    The pointer sees `pointer_spans` shortlisted spans on each side of a mention.
    In prediction, `link_bias` is added to each antecedent's score: more links, less precision.
    """
    if width % 4 or min(width, max_span_width, keep, antecedents, pointer_spans) <= 0:
        raise C2Error("Make `width` a multiple of 4, and it and the other sizes positive.")
    is_input_frozen = tok2vec.name == "frozen_transformer"
    return _wrap(head_class=ShortlistHead, **locals())


class HeadShim(PyTorchShim):
    """Holds a head whose sizes are known only once it is initialized or loaded."""

    def __init__(self, head_class: type[Head], settings: dict[str, Any]) -> None:
        super().__init__(torch.nn.Module())
        self.head_class = head_class
        self._make = partial(head_class, **settings)
        self.sizes: dict[str, Any] | None = None

    @property
    def head(self) -> torch.nn.Module:
        return self._model

    def build(self, sizes: dict[str, Any]) -> None:
        guard_forks()
        self._model = self._make(**sizes).to(get_torch_default_device())
        self.sizes = sizes

    def predict(self, inputs: ArgsKwargs) -> Any:
        # The stock shim switches back to training, which another thread's call would notice.
        with torch.no_grad():
            return self._model.eval()(*inputs.args)

    def to_bytes(self) -> bytes:
        state = safetensors.torch.save(self._model.state_dict())
        return srsly.msgpack_dumps({"sizes": self.sizes, "state": state})

    def from_bytes(self, data: bytes) -> "HeadShim":
        message: Any = srsly.msgpack_loads(data)
        if message["sizes"] is not None:
            self.build(message["sizes"])
            self._model.load_state_dict(safetensors.torch.load(message["state"]))
        return self


def head_shim(model: C2Model) -> HeadShim:
    shim = model.get_ref("head").shims[0]
    assert isinstance(shim, HeadShim)
    return shim


def _wrap(tok2vec: Model[Any, Any], head_class: type[Head], **settings: Any) -> C2Model:
    head: Model[Any, Any] = Model("head", _run_head, shims=[HeadShim(head_class, settings)])
    return Model("c2", _forward, init=_initialize, layers=[tok2vec, head], refs={"head": head})


def _initialize(model: C2Model, X: Sequence[Conversation] | None = None, Y: Any = None) -> None:
    tok2vec, shim = model.layers[0], head_shim(model)
    tok2vec.initialize(X=[conversation.doc for conversation in (X or ())[:1]] or None)
    width = next(node.get_dim("nO") for node in tok2vec.walk() if node.has_dim("nO"))
    shim.build({"inputs": width, **shim.head_class.survey(X or ())})


def _forward(
    model: C2Model, conversations: Sequence[Conversation], is_train: bool
) -> tuple[Any, Callable[..., Any]]:
    tok2vec, head = model.layers
    vectors, backprop_vectors = tok2vec([c.doc for c in conversations], is_train)
    output, backprop_head = head((conversations, vectors), is_train)
    return output, lambda weight: backprop_vectors(backprop_head(weight))


def _run_head(
    model: Model[Any, Any], inputs: tuple[Sequence[Conversation], list[Floats2d]], is_train: bool
) -> tuple[Any, Callable[..., Any]]:
    shim: Any = model.shims[0]
    conversations, arrays = inputs
    vectors = [xp2torch(array, requires_grad=is_train, device=shim.device) for array in arrays]
    if not is_train:
        return shim.predict(ArgsKwargs((conversations, vectors), {})), lambda _: []
    loss = shim.head.train()(conversations, vectors)

    def backprop(weight: float) -> list[Any]:
        (weight * loss).backward()
        return [torch2xp(tokens.grad, ops=model.ops) for tokens in vectors]  # type: ignore[arg-type]

    return loss.item(), backprop
