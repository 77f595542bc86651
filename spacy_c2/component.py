"""The pipeline component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Optimizer, set_dropout_rate

from . import annotations
from .annotations.gold import check_same_text, get_gold
from .errors import C2Error, C2Warning
from .models.architectures import C2Model, head_shim
from .models.conversation import Conversation, read_conversation
from .models.decode import Resolution
from .models.encoder.listener import check_heard, listener_in, take_fingerprint, upstream_of
from .models.encoder.transformer import transformer_in
from .models.forks import guard_forks
from .models.memory import give_back_memory
from .models.naming.finding import cast_with_speakers
from .models.turns import copy_turns
from .people.cast import parse_cast
from .pretrained import loading
from .scoring.scorer import score_examples

FORMAT = 1
_RETOKENIZERS = ("merge_entities", "merge_noun_chunks", "merge_subtokens", "token_splitter")
_UPDATES_BETWEEN_TIDYING = 16


@dataclass
class Prediction:
    """One Doc's turns, the ID of who says each, and its mentions' links and clusters."""

    turns: list[Span]
    speakers: list[str | None]
    resolution: Resolution


class CorefLinker(TrainablePipe):
    """Clusters person mentions and links them to characters.

    cast: the people who may appear, in Docs that have no `doc._.cast`.
    name_speakers: whether labels such as SPEAKER_00 get the names that `find_cast` gives.
    threshold: a link that scores below it gets no name.
    spans_key, span_cluster_prefix: where in `doc.spans` the mentions and the clusters go.
    head_rate_scale: the head's learning rate, as a multiple of the encoder's.
    """

    name_speakers = False  # for a pickle from before the setting

    def __init__(
        self,
        nlp: Language,
        model: C2Model,
        name: str = "c2_coref_linker",
        *,
        cast: Sequence[Any] | None = None,
        name_speakers: bool = False,
        threshold: float = 0.0,
        spans_key: str = annotations.MENTIONS,
        span_cluster_prefix: str = annotations.CLUSTER_PREFIX,
        head_rate_scale: float = 1.0,
        scorer: Callable[..., dict[str, Any]] | None = score_examples,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise C2Error(f"The threshold is {threshold}. Give a probability from 0 to 1.")
        if spans_key in (annotations.TURNS, annotations.GIVEN_MENTIONS):
            raise C2Error(f"doc.spans[{spans_key!r}] is an input. Choose another spans_key.")
        if nlp.lang != "en":
            warnings.warn(
                f"{name} knows English only, and this pipeline's language is {nlp.lang!r}.",
                C2Warning,
                stacklevel=2,
            )
        guard_forks()
        annotations.install_extensions()
        annotations.warn_of_taken_extensions()
        self.vocab, self.model, self.name, self.scorer = nlp.vocab, model, name, scorer
        # Only what is learned goes in `cfg`, so that spacy.load(config=...) can set the rest.
        self.cfg: dict[str, Any] = {"format": FORMAT, "architecture": None, "encoder": None}
        self.cast = parse_cast(cast)
        self.name_speakers = name_speakers
        self.threshold = threshold
        self.spans_key, self.span_cluster_prefix = spans_key, span_cluster_prefix
        self.head_rate_scale = head_rate_scale
        self._nlp = nlp
        self._has_learned = False
        self._updates = 0

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """Resolve a batch of Docs without changing them, and give one Prediction for each.

        Reads a Doc's turns, cast and given mentions. A shipped model loads on the first call.
        """
        self._warn_of_retokenizers()
        conversations = [self._read(doc) for doc in docs]
        # An encoder fails on a batch with no tokens.
        spoken = [conversation for conversation in conversations if len(conversation.doc)]
        if spoken:
            self._check_ready([conversation.doc for conversation in spoken])
        resolutions = iter(self.model.predict(spoken) if spoken else ())
        return [
            Prediction(
                c.turns, c.speaker_ids, next(resolutions) if len(c.doc) else Resolution([], [], [])
            )
            for c in conversations
        ]

    def set_annotations(self, batch: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        """Write what `predict` gave to the same Docs, in place of any earlier answers.

        Sets the turns, the mentions and the clusters. This is where `threshold` is applied.
        """
        for doc, prediction in zip(batch, predictions, strict=True):
            found = prediction.resolution
            links = [link.above(self.threshold) for link in found.links]
            mentions = [
                annotations.Mention(
                    start,
                    end,
                    link.kind,
                    link.character,
                    link.score,
                    link.members,
                    cluster,
                    is_everybody=link.is_everybody,
                )
                for (start, end), link, cluster in zip(
                    found.spans, links, found.clusters, strict=True
                )
            ]
            annotations.set_turns(doc, prediction.turns, prediction.speakers)
            annotations.set_mentions(doc, mentions, self.spans_key, self.span_cluster_prefix)
            if found.attended:
                annotations.set_attended(doc, found.spans, found.attended)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch, and give `losses` with its loss added under this component's name.

        A reference comes from `spacy-c2 convert`, or is annotated like this component's output.
        `drop` does not reach the PyTorch layers, whose dropout is set in the model's config.
        Without `sgd`, the gradients wait for `finish_update`.
        """
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "CorefLinker.update")
        if not any(len(example.predicted) for example in examples):
            return losses
        self._check_initialized()
        set_dropout_rate(self.model, drop)
        loss, backprop = self.model.begin_update([self._labelled(eg) for eg in examples])
        backprop(1.0)
        self._updates += 1
        if self._updates % _UPDATES_BETWEEN_TIDYING == 0:
            give_back_memory()
        self._has_learned = True
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """Apply the gradients. The head gets a higher rate: Adam would undo a scaled gradient."""
        if loading.is_pending(self.model):
            return

        def step(key: Any, weights: Any, gradient: Any) -> Any:
            return sgd(key, weights, gradient, lr_scale=self.head_rate_scale)

        self._has_learned = True
        self.model.layers[0].finish_update(sgd)
        self.model.get_ref("head").finish_update(step)  # type: ignore[arg-type]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
        head_only: bool = False,
        head_from: str | None = None,
    ) -> None:
        """Size the model from the examples, for training. A shipped model stays as it is.

        `start_from` names shipped weights to begin with.
        With `head_only`, an encoder other than that model's own is allowed, and gets its head.
        `head_from` names a shipped model whose head then takes the place of that one.
        """
        validate_get_examples(get_examples, "CorefLinker.initialize")
        self._nlp = nlp or self._nlp
        self._load_shipped()
        if self.cfg["architecture"] is not None:
            return
        listener = listener_in(self.model)
        upstream = upstream_of(listener, self._nlp)
        if listener is not None and upstream is None:
            raise C2Error(
                f"{self.name} listens to a transformer, and none comes before it. "
                'Add one with nlp.add_pipe("transformer", first=True).'
            )
        shim = head_shim(self.model)
        examples = islice(get_examples(), shim.head_class.examples_to_survey)
        conversations = [self._labelled(example) for example in examples]
        self.model.initialize(X=conversations)
        encoder, docs = upstream or transformer_in(self.model), [c.doc for c in conversations]
        if start_from:
            loading.start_from(start_from, shim, encoder, head_only, docs)
        if head_from:
            loading.take_head(head_from, shim, encoder, docs)
        self._has_learned = True

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Score examples that have been predicted. docs/training.md defines the measures."""
        if self.scorer is None:
            return {}
        keys = {"spans_key": self.spans_key, "span_cluster_prefix": self.span_cluster_prefix}
        return self.scorer(examples, **(keys | settings))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize the component. A shipped model's encoder goes with it."""
        self._prepare_to_save()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the component to a folder. A shipped model's encoder goes with it."""
        self._prepare_to_save()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "CorefLinker":
        """Load what `to_bytes` gave, in this release or an earlier one."""
        message: Any = srsly.msgpack_loads(data)
        if "cfg" in message:
            self._prepare_to_load(srsly.json_loads(message["cfg"]))
        return super().from_bytes(data, exclude=exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CorefLinker":
        """Load what `to_disk` saved, in this release or an earlier one."""
        if (Path(path) / "cfg").exists():
            self._prepare_to_load(srsly.read_json(Path(path) / "cfg"))
        return super().from_disk(path, exclude=exclude)

    def __setstate__(self, state: Any) -> None:
        annotations.install_extensions()  # a pickle may open in a process that has none
        super().__setstate__(state)  # type: ignore[misc]

    def __reduce_ex__(self, protocol: Any) -> Any:
        # A ready copy cannot be pickled, and the pickle of a used pipeline holds its encoder.
        if loading.is_ready(self.model):
            self._load_shipped()
        return super().__reduce_ex__(protocol)

    def _read(self, doc: Doc) -> Conversation:
        if not self.name_speakers:
            return read_conversation(doc, self.cast)
        return read_conversation(doc, cast_with_speakers(doc, self.cast), is_cast_final=True)

    def _labelled(self, example: Example) -> Conversation:
        doc, reference = example.predicted, example.reference
        check_same_text(doc, reference)
        turns = None
        # spacy.Corpus.v1 hands over the bare text, so the reference supplies the rest.
        if annotations.TURNS not in doc.spans and annotations.TURNS in reference.spans:
            turns = copy_turns(reference, doc)
        cast = parse_cast(annotations.get_cast(reference)) or self.cast
        conversation = read_conversation(doc, cast, turns)
        if len(doc):
            conversation.gold = get_gold(reference, self.spans_key, self.span_cluster_prefix)
        return conversation

    def _load_shipped(self) -> None:
        # Not in the factory, which spacy.load reruns before it reads the saved weights.
        if loading.is_pending(self.model):
            self.model, self.cfg["architecture"] = loading.load_pending(self.model)

    def _check_initialized(self) -> None:
        self._load_shipped()
        if head_shim(self.model).sizes is None:
            raise C2Error(
                f"{self.name} has no weights. Call nlp.initialize(), or leave `model` out of its "
                "config to get the shipped model."
            )

    def _check_ready(self, batch: Sequence[Doc]) -> None:
        if loading.is_pending(self.model) and loading.prepare_to_predict(self.model):
            return
        self._check_initialized()
        if listener_in(self.model) is not None:
            self._refresh_fingerprint()
            check_heard(batch, self.cfg["encoder"], self.name)

    def _refresh_fingerprint(self) -> None:
        if self._has_learned:
            upstream = upstream_of(listener_in(self.model), self._nlp)
            self.cfg["encoder"] = None if upstream is None else take_fingerprint(upstream)
            self._has_learned = False

    def _prepare_to_save(self) -> None:
        self._load_shipped()
        self._refresh_fingerprint()

    def _prepare_to_load(self, cfg: Any) -> None:
        if cfg["format"] > FORMAT:
            raise C2Error(f"{self.name} was saved by a newer spacy-c2. Upgrade the package.")
        if cfg["architecture"] is not None:
            self.model = loading.build_model(cfg["architecture"])
        self._has_learned = False

    def _warn_of_retokenizers(self) -> None:
        names = self._nlp.pipe_names
        for later in names[names.index(self.name) :] if self.name in names else ():
            if self._nlp.get_pipe_meta(later).factory in _RETOKENIZERS:
                warnings.warn(
                    f"{later} runs after {self.name} and will shift its spans onto the wrong "
                    f"words. Move {later} before it, and before any transformer.",
                    C2Warning,
                    stacklevel=2,
                )
