"""What a head asks of its device for each thousand words. A GPU's time follows these counts."""

from collections import Counter
from pathlib import Path
from typing import Any

import torch
import typer
from measuring import CONVERSATIONS
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

import spacy_c2
from spacy_c2.annotations.gold import get_gold
from spacy_c2.models.any_cast import batching
from spacy_c2.models.any_cast.batching import docs_at_once
from spacy_c2.models.architectures import head_shim
from spacy_c2.models.conversation import read_conversation
from spacy_c2.pretrained.loading import load_model
from spacy_c2.training.convert import read_labelled

counts: Counter[str] = Counter()


class Operators(TorchDispatchMode):
    def __torch_dispatch__(self, operator: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = operator.overloadpacket.__name__
        masks = args[1] if name in ("index", "index_put", "_index_put_impl_") else ()
        by_mask = any(mask is not None and mask.dtype == torch.bool for mask in masks)
        counts["operator calls"] += not operator.is_view
        # The host must wait for these, to learn the size of the result.
        counts["results of unknown size"] += by_mask or name in ("nonzero", "bincount")
        return operator(*args, **kwargs or {})


class Reads(TorchFunctionMode):
    def __torch_function__(self, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        counts[".item(), .tolist() and .cpu()"] += function.__name__ in ("item", "tolist", "cpu")
        return function(*args, **kwargs or {})


def main(corpus: Path = CONVERSATIONS, docs: int = 24, model: str = "fast") -> None:
    """CORPUS is anything that `spacy-c2 convert` reads."""
    references = read_labelled(spacy_c2.load(model), [corpus])[:docs]
    loaded, _ = load_model(model)
    head = head_shim(loaded).head
    vectors = [torch.tensor(v, requires_grad=True) for v in loaded.layers[0].predict(references)]
    thousands = sum(len(doc.text.split()) for doc in references) / 1000
    for device in ("cpu", "cuda"):
        size = docs_at_once(torch.device(device))
        batching.docs_at_once = lambda _, size=size: size
        for is_training in (False, True):
            conversations = [read_conversation(doc) for doc in references]
            for conversation in conversations:
                conversation.gold = get_gold(conversation.doc)
            counts.clear()
            with Operators(), Reads(), torch.set_grad_enabled(is_training):
                output = head.train(is_training)(conversations, vectors)
                if is_training:
                    output.backward()
            figures = ", ".join(
                f"{count / thousands:,.0f} {name}" for name, count in counts.items()
            )
            print(f"{'Training' if is_training else 'Predicting'}, {size} at once: {figures}")


if __name__ == "__main__":
    typer.run(main)
