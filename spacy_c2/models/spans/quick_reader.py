"""The layers of `WordReader`, arranged to train several times faster on a CPU."""

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d, pad

from .word_reader import CHARACTER_WIDTH, CharacterCNN, read_in_segments

_LETTERS = 12  # bytes read of a word
_MASKS = 64


class QuickDropout(nn.Dropout):
    """Each row takes one of a few new masks, since random numbers cost more than the layers."""

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training or not self.p:
            return rows
        masks = super().forward(rows.new_ones(_MASKS, rows.shape[1]))
        return rows * masks.index_select(0, torch.randint(_MASKS, (len(rows),), device=rows.device))


class QuickCharacterCNN(CharacterCNN):
    """All filters as one matrix product."""

    def forward(self, spellings: Tensor) -> Tensor:
        filters = [each for each in self.filters if isinstance(each, nn.Conv1d)]
        size = max(each.kernel_size[0] for each in filters)
        matrix = torch.cat([pad(each.weight, (0, size - each.kernel_size[0])) for each in filters])
        bytes_read = spellings[:, : _LETTERS + size - 1]
        letters = self.letters.weight.index_select(0, bytes_read.flatten())
        windows = letters.view(*bytes_read.shape, -1).unfold(1, size, 1).flatten(2)
        found = (windows @ matrix.flatten(1).T)[:, :, None].permute(0, 3, 1, 2)
        biases = torch.cat([each.bias for each in filters if each.bias is not None])
        return (max_pool2d(found, (_LETTERS, 1)).flatten(1) + biases).relu()


class QuickReader(nn.Module):
    def __init__(
        self, inputs: int, width: int, characters: bool, lstm: bool, dropout: float
    ) -> None:
        super().__init__()
        self.dropout = QuickDropout(dropout)
        self.project = nn.Linear(inputs, width)
        self.characters = None
        if characters:
            self.characters = nn.Sequential(QuickCharacterCNN(), nn.Linear(CHARACTER_WIDTH, width))
        self.norm = nn.LayerNorm(width)
        self.lstm = None
        if lstm:
            self.lstm = nn.LSTM(width, width // 4, batch_first=True, bidirectional=True)
            self.widen = nn.Linear(width // 2, width)

    def forward(
        self, vectors: Tensor, features: Tensor, spellings: Tensor, spelling_of: Tensor
    ) -> Tensor:
        words = self.project(self.dropout(vectors)) + features
        if self.characters is not None:
            words += self.characters(spellings).index_select(0, spelling_of)
        words = self.norm(words)
        if self.lstm is None:
            return words
        return words.add(self.widen(read_in_segments(self.lstm, words)), alpha=2)  # [tokens, width]
