"""Loads the base encoder of a shipped model."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from spacy_transformers.data_classes import HFObjects
from thinc.api import get_torch_default_device
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from ..models.encoder.files import check_pinned, find_pinned
from ..models.encoder.transformer import finish_loading
from ..models.forks import guard_forks


def load_base(model: Any, name: str) -> None:
    """Check the pinned encoder of that name, and load it into a TransformerModel."""
    guard_forks()
    folder = find_pinned(name)
    check_pinned(name, folder)
    with _quietly():
        config = AutoConfig.from_pretrained(folder, **model._init_transformer_config)
        transformer = AutoModel.from_pretrained(folder, config=config, use_safetensors=True)
        tokenizer = AutoTokenizer.from_pretrained(folder, **model._init_tokenizer_config)
    # No head reads the pooler, and one made at random would make each saved copy differ.
    for weights in transformer.pooler.parameters():
        weights.data = weights.new_zeros(weights.shape)
    entries = (folder / tokenizer.vocab_files_names["vocab_file"]).read_bytes()
    loaded = HFObjects(tokenizer, transformer.to(get_torch_default_device()), entries)
    model.attrs["set_transformer"](model, loaded)
    finish_loading(model, name)


@contextmanager
def _quietly() -> Iterator[None]:
    """Without a progress bar, or a report of the layers that are left out on purpose."""
    had_bars, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
