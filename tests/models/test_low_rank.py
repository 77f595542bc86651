"""Low-rank training, its shipped form, and moving a head to another encoder."""

import copy
import pickle
from functools import partial

import pytest
import spacy
import torch
from answers import ANSWER, EXAMPLE, links
from transformers import AutoModel, GPT2Config, GPT2Model

from spacy_c2 import C2Error
from spacy_c2.models.architectures import head_shim
from spacy_c2.models.encoder import linears
from spacy_c2.models.encoder.low_rank import LowRankBert
from spacy_c2.models.encoder.quick import quickest
from spacy_c2.models.encoder.transformer import (
    build_own_transformer,
    build_transformer,
    transformer_in,
)
from spacy_c2.pretrained import loading
from spacy_c2.pretrained.transplant import in_version_of, refit_inputs, with_regulars
from spacy_c2.pretrained.weights import apply_change, read_head, write_weights

NAME = "c2_coref_linker"
START_FROM = f"initialize.components.{NAME}.start_from"
ROBERTA = "FacebookAI/roberta-base"
WINDOWS = [torch.arange(5, 45), torch.arange(20, 33)]


@pytest.fixture
def encoder(tiny_encoder):
    return AutoModel.from_pretrained(tiny_encoder, hidden_dropout_prob=0.0).eval()


@pytest.mark.parametrize("can_prepare", [True, False])
def test_outputs_and_gradients_are_those_of_the_merged_encoder(encoder, can_prepare, monkeypatch):
    if not can_prepare:
        monkeypatch.setattr(linears, "works", lambda _: False)
    torch.manual_seed(0)
    low_rank = LowRankBert(encoder, rank=2, frozen_layers=0, format="float32")
    for change in low_rank.changes:
        change.up.data.normal_()
    low_rank.merge()
    own, stock = low_rank.run(WINDOWS), torch.cat([encoder(ids[None])[0][0] for ids in WINDOWS])
    torch.testing.assert_close(own, stock, atol=1e-4, rtol=0)
    direction = torch.randn_like(own)
    own.backward(direction)
    stock.backward(direction)
    lowest = low_rank.changes[0]
    whole = torch.cat([part.weight.grad for part in lowest.parts])
    torch.testing.assert_close(lowest.up.grad, whole @ lowest.down.T, atol=1e-3, rtol=1e-3)


def test_dropout_has_its_rate_and_keeps_the_mean(tiny_encoder):
    torch.manual_seed(0)
    encoder = AutoModel.from_pretrained(tiny_encoder, hidden_dropout_prob=0.25)
    layer = LowRankBert(encoder, 2, 0, "float32").run.layers[0]
    dropped = layer._drop(torch.ones(333, 101, requires_grad=True))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.02)


def test_the_default_config_learns_a_change_of_its_rank(train, tiny_encoder):
    settings = {f"components.transformer.model.{k}": 1 for k in ("rank", "frozen_layers")}
    nlp = train("default", steps=150, **settings)
    assert links(nlp(EXAMPLE)) == ANSWER
    before = AutoModel.from_pretrained(tiny_encoder).state_dict()
    after = nlp.get_pipe("transformer").model.transformer.state_dict()
    changes = {
        name: after[name] - old for name, old in before.items() if (after[name] != old).any()
    }
    assert all(name.startswith("encoder.layer.1.") for name in changes)
    ranks = [torch.linalg.matrix_rank(c, rtol=1e-3) for c in changes.values() if c.dim() == 2]
    assert ranks == [1] * 6


def test_an_encoder_is_copied_in_the_middle_of_training(tiny_encoder):
    model = build_own_transformer(str(tiny_encoder), rank=2).initialize()
    docs = [spacy.blank("en")(EXAMPLE)]
    vectors, backprop = model.begin_update(docs)
    backprop(vectors)
    model.finish_update(spacy.registry.optimizers.get("Adam.v1")(0.01))
    assert (pickle.loads(pickle.dumps(model)).predict(docs)[0] == model.predict(docs)[0]).all()


def test_max_layers_only_ever_drops_layers(tiny_encoder):
    for most, count in ((1, 1), (10, 2)):
        saved = build_transformer(str(tiny_encoder), max_layers=most).initialize().to_bytes()
        loaded = build_transformer(str(tiny_encoder), max_layers=most).from_bytes(saved)
        assert len(loaded.transformer.encoder.layer) == count


def test_rank_on_another_kind_of_encoder_is_refused(tiny_encoder, tmp_path):
    tokenizer = build_transformer(str(tiny_encoder)).initialize().tokenizer
    tokenizer.save_pretrained(tmp_path)
    GPT2Model(GPT2Config(vocab_size=len(tokenizer), n_embd=8, n_layer=1, n_head=1)).save_pretrained(
        tmp_path
    )
    with pytest.raises(C2Error, match="need a BERT"):
        build_transformer(str(tmp_path), rank=2).initialize()


def test_plain_text_survives_saving():
    build = partial(build_transformer, ROBERTA, max_layers=1, plain_text=True)
    tokenizer = build().from_bytes(build().initialize().to_bytes()).tokenizer
    assert tokenizer.tokenize("“He’s out…”\nMonica") == tokenizer.tokenize('"He\'s out..." Monica')


@pytest.mark.parametrize("format, most", [("float32", 1e-4), ("bfloat16", 0.03), ("int8", 0.3)])
def test_roberta_has_its_own_outputs_and_gradients(format, most):
    if format != "float32" and quickest(format) != format:
        pytest.skip(f"This CPU lacks {format}.")
    encoder = AutoModel.from_pretrained(ROBERTA, num_hidden_layers=2, hidden_dropout_prob=0.0)
    torch.manual_seed(0)
    low_rank = LowRankBert(encoder, rank=2, frozen_layers=0, format=format)
    own, stock = low_rank.run(WINDOWS), torch.cat([encoder(ids[None])[0][0] for ids in WINDOWS])
    assert (own - stock).norm() < most * stock.norm()
    direction = torch.randn_like(own)
    own.backward(direction)
    stock.backward(direction)
    lowest = low_rank.changes[0]
    wanted = torch.cat([part.weight.grad for part in lowest.parts]) @ lowest.down.T
    assert (lowest.up.grad - wanted).norm() < most * wanted.norm()


@pytest.mark.parametrize("rank, most", [(3, 1e-3), (None, 5e-3)])
def test_a_change_is_shipped_and_applied(encoder, rank, most, tmp_path):
    torch.manual_seed(0)
    trained, layer = copy.deepcopy(encoder), "encoder.layer.1.output"
    weights = trained.state_dict()
    weights[f"{layer}.dense.weight"] += torch.randn(32, 3) @ torch.randn(3, 32) / 10
    weights[f"{layer}.LayerNorm.bias"] += torch.randn(32) / 10
    write_weights(tmp_path / "w", torch.nn.Linear(1, 1), trained, encoder, rank)
    apply_change(encoder, tmp_path / "w")
    torch.testing.assert_close(encoder.state_dict(), weights, atol=most, rtol=0)


def test_a_refitted_head_reads_the_same_from_a_rescaled_encoder(trained, tiny_encoder):
    old, new = (build_own_transformer(str(tiny_encoder)).initialize() for _ in range(2))
    norm = transformer_in(new).transformer.encoder.layer[-1].output.LayerNorm
    norm.weight.data, norm.bias.data = torch.linspace(-9, 9, 32), torch.full((32,), 4.0)
    docs = [spacy.blank("en")(" ".join(["a b c d e f g you he she was out"] * 30))]
    head = head_shim(trained.get_pipe(NAME).model).head.state_dict()
    refitted = refit_inputs(head, transformer_in(old), transformer_in(new), docs)

    def read(model, weights):
        vectors = torch.as_tensor(model.predict(docs)[0])
        return vectors @ weights["network.name.weight"].T + weights["network.name.bias"]

    assert (read(new, refitted) - read(old, head)).norm() < 0.1 * read(old, head).norm()


def test_regulars_keep_their_rows():
    head = {"network.people.weight": torch.tensor([0, 1, 2])}
    moved = with_regulars(head, ["Ana", "Raj"], ["Bea", "Raj"])
    assert moved["network.people.weight"].tolist() == [0, 0, 2]


def test_a_shipped_head_moves_to_an_encoder_of_another_width(train):
    nlp = train("fast", steps=1, **{START_FROM: "medium"})
    moved = head_shim(nlp.get_pipe(NAME).model).head.state_dict()
    shipped = read_head(loading.FOLDER / "medium.safetensors")
    assert moved["network.name.weight"].shape[1] == 32
    table = "network.linker.features.table"
    torch.testing.assert_close(moved[table], shipped[table], atol=0.02, rtol=0)


def test_the_second_versions_features_start_at_zero_in_a_head_of_the_first():
    first = {"network.linker.features.table": torch.ones(2, 3)}
    own = {"network.linker.features.table": torch.rand(5, 3), "network.scopes.bias": torch.rand(3)}
    fitted = in_version_of(first, own)
    assert fitted["network.linker.features.table"].sum(1).tolist() == [3, 3, 0, 0, 0]
    assert fitted["network.scopes.bias"] is own["network.scopes.bias"]


@pytest.mark.parametrize(
    "asked, head_only, given",
    [("default", True, "default"), ("default", False, "medium"), ("fast", True, "fast")],
)
def test_a_config_gets_the_whole_model_of_its_own_encoder(asked, head_only, given):
    wanted, architecture = loading.load_model(given)
    model = loading.build_model(architecture)
    model.initialize()
    transformer_in(model).attrs["name"] = "a local folder"
    loading.start_from(asked, head_shim(model), transformer_in(model), head_only, [])
    for weights_of in (lambda m: head_shim(m).head, lambda m: transformer_in(m).transformer):
        torch.testing.assert_close(weights_of(model).state_dict(), weights_of(wanted).state_dict())


def test_a_config_with_every_layer_starts_from_a_shipped_model_that_has_fewer(
    train, fast, tmp_path
):
    encoder = {"name": "sentence-transformers/all-MiniLM-L6-v2", "max_layers": None}
    settings = {f"components.transformer.model.{key}": value for key, value in encoder.items()}
    train("fast", steps=1, **settings, **{START_FROM: "fast"}).to_disk(tmp_path)
    trained = spacy.load(tmp_path)
    assert trained.get_pipe("transformer").model.transformer.config.num_hidden_layers == 3
    assert links(trained(EXAMPLE)) == links(fast(EXAMPLE))
