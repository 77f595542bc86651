"""The span-ranking model's first layers: word vectors and a character CNN, then a BiLSTM."""

import torch
from torch import Tensor, nn

LETTERS = 20  # bytes read of a word
_FILTERS, _FILTER_SIZES, _LETTER_WIDTH = 50, (3, 4, 5), 8
CHARACTER_WIDTH = _FILTERS * len(_FILTER_SIZES)
_SEGMENT, _MARGIN = 80, 12


class CharacterCNN(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(256, _LETTER_WIDTH)
        self.filters = nn.ModuleList(nn.Conv1d(_LETTER_WIDTH, _FILTERS, n) for n in _FILTER_SIZES)

    def forward(self, spellings: Tensor) -> Tensor:  # [words, LETTERS] -> [words, filters]
        letters = self.letters(spellings).transpose(1, 2)
        return torch.cat([each(letters).max(-1).values for each in self.filters], dim=1).relu()


class WordReader(nn.Module):
    def __init__(
        self, inputs: int, width: int, characters: bool, lstm: bool, dropout: float
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.characters = CharacterCNN() if characters else None
        self.project = nn.Linear(inputs + characters * CHARACTER_WIDTH, width)
        self.norm = nn.LayerNorm(width)
        self.lstm = None
        if lstm:
            self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def forward(self, vectors: Tensor, spellings: Tensor, spelling_of: Tensor) -> Tensor:
        if self.characters is not None:
            vectors = torch.cat([vectors, self.characters(spellings)[spelling_of]], dim=1)
        words = self.norm(self.project(self.dropout(vectors)))
        if self.lstm is None:
            return words
        return words + 2 * read_in_segments(self.lstm, words)  # [tokens, width]


def read_in_segments(lstm: nn.LSTM, words: Tensor) -> Tensor:
    """Overlapping segments run as one batch, many times faster than one long sequence."""
    padded = nn.functional.pad(words, (0, 0, _MARGIN, _MARGIN + -len(words) % _SEGMENT))
    segments = padded.unfold(0, _SEGMENT + 2 * _MARGIN, _SEGMENT).transpose(1, 2)
    return lstm(segments.contiguous())[0][:, _MARGIN:-_MARGIN].flatten(0, 1)[: len(words)]
