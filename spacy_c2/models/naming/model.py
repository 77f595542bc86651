"""The shipped naming model: a lexicon, and several networks whose answers are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from .evidence import Evidence
from .network import NamingNetwork, log_shares, number_clues
from .options import Beliefs, Findings, Option
from .words import Entry, Lexicon

WEIGHTS = Path(__file__).with_name("naming.safetensors")
# Taken off the check's logit, since a wrong name costs a user more than none.
CAUTION = 0.45


@dataclass
class NamingModel:
    lexicon: Lexicon
    clues: Tensor  # the sorted codes of the clues that have weights
    networks: nn.ModuleList
    check: Tensor  # a logistic regression over an option's features: weights, then the bias

    @torch.no_grad()
    def weigh(self, evidence: Evidence) -> Findings:
        if not evidence.pairs:
            return Findings(evidence, Beliefs())
        inputs = number_clues(evidence.inputs, self.clues)
        answers = [
            (
                log_shares(scores.pairs, inputs.pair_candidate).exp(),
                log_shares(scores.cells, inputs.cell_speaker).exp(),
                scores.forms.sigmoid(),
            )
            for scores in (network(inputs) for network in self.networks.eval())
        ]
        means = (torch.stack(part).mean(0).tolist() for part in zip(*answers, strict=True))
        return Findings(evidence, Beliefs(*means))

    def score(self, options: Sequence[Option]) -> list[tuple[Option, float]]:
        """Each option, with a cautious probability that it is right."""
        rows = torch.tensor([(*option.features, 1.0) for option in options])
        scores = (rows.reshape(-1, len(self.check)) @ self.check - CAUTION).sigmoid()
        return list(zip(options, scores.tolist(), strict=True))

    def save(self, path: Path) -> None:
        tensors = {name: weights.half() for name, weights in self.networks.state_dict().items()}
        tensors["clues"] = self.clues.to(torch.uint32)
        tensors["words"] = torch.tensor(list(self.lexicon)).to(torch.uint32)
        tensors["entries"] = torch.tensor(list(self.lexicon.values()), dtype=torch.uint8)
        save_file(tensors | {"check": self.check}, path)


@cache
def load_model(path: Path = WEIGHTS) -> NamingModel:
    tensors = load_file(path)
    clues, words, entries = (tensors.pop(name).long() for name in ("clues", "words", "entries"))
    check = tensors.pop("check")
    n_networks = len({name.partition(".")[0] for name in tensors})
    # New layers draw random weights, which must not move the caller's seed on.
    with torch.random.fork_rng(devices=[]):
        networks = nn.ModuleList(NamingNetwork(len(clues)) for _ in range(n_networks))
    networks.load_state_dict(tensors)
    lexicon = dict(zip(words.tolist(), map(Entry._make, entries.tolist()), strict=True))
    return NamingModel(lexicon, clues, networks, check)
