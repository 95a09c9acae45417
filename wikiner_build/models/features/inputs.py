"""What the network knows of a token. Each input gives a vector, and they are joined."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn

from wikiner_build.models.features.subwords import Subwords
from wikiner_build.models.training.layers import BiLstm, Convolutions
from wikiner_build.models.training.learning import Tokens, length_mask, padded

CHARACTER_WIDTH = 30
CHARACTER_STATES = 50
SPREAD = 0.5  # of fixed vectors, so that one learning rate suits every file
_WORD_ENDS = 10  # of a longer word, this many letters are read from each end
_FORGETTING = 0.5


class Batch(NamedTuple):
    sentences: Tokens
    mask: Tensor  # (sentence, token): true where there is a token
    words: list[str]  # each distinct word once
    places: Tensor  # (sentence, token): places in `words`

    @staticmethod
    def of(sentences: Tokens, mask: Tensor) -> "Batch":
        words: dict[str, int] = {}
        places = [words.setdefault(word, len(words)) for tokens in sentences for word in tokens]
        return Batch(sentences, mask, list(words), padded(places, mask))

    def spread(self, per_word: Tensor) -> Tensor:
        """From a row for each distinct word to a row for each token."""
        return nn.functional.embedding(self.places, per_word)


class Input(nn.Module):
    """`forward` takes a `Batch` and gives (sentence, token, width)."""

    width: int


class LearntWords(Input):
    """Row 0 stands for every other word. It learns from rare words, which are hidden at times."""

    def __init__(self, counts: Mapping[str, int], width: int, spread: float) -> None:
        super().__init__()
        self.width, self._rows = width, _rows(list(counts))
        self.table = nn.Parameter(spread * torch.randn(1 + len(counts), width))
        seen = torch.tensor([1, *counts.values()])
        self.hidden = nn.Buffer(_FORGETTING / (_FORGETTING + seen), persistent=False)

    def forward(self, batch: Batch) -> Tensor:
        rows = batch.places.new_tensor([_find(self._rows, word) for word in batch.words])
        if self.training:
            rows = rows * (torch.rand(len(rows), device=rows.device) >= self.hidden[rows])
        return batch.spread(nn.functional.embedding(rows, self.table))


class FixedWords(Input):
    """Another word gets the mean of its n-grams' rows if there are any, and else zeros."""

    def __init__(self, words: Sequence[str], width: int, subwords: Subwords | None) -> None:
        super().__init__()
        self.width, self._rows, self._subwords = width, _rows(words), subwords
        rows = 1 + len(words) + (subwords.buckets if subwords else 0)
        self.table = nn.Buffer(torch.zeros(rows, width))

    def forward(self, batch: Batch) -> Tensor:
        bags = [self._bag(word) for word in batch.words]
        rows = batch.places.new_tensor([row for bag in bags for row in bag])
        starts = batch.places.new_tensor([0, *accumulate(map(len, bags[:-1]))])
        return batch.spread(nn.functional.embedding_bag(rows, self.table, starts, mode="mean"))

    def _bag(self, word: str) -> list[int]:
        word = word.lower() if self._subwords and self._subwords.lower else word
        if self._subwords and word not in self._rows:
            return [1 + len(self._rows) + row for row in self._subwords.rows(word)]
        return [_find(self._rows, word)]


class TunedWords(Input):
    """Pretrained vectors and a learnt correction, so that words outside the data keep theirs."""

    def __init__(self, fixed: FixedWords, counts: Mapping[str, int]) -> None:
        super().__init__()
        self.width, self.fixed = fixed.width, fixed
        self.correction = LearntWords(counts, fixed.width, spread=0)

    def forward(self, batch: Batch) -> Tensor:
        vectors: Tensor = self.fixed(batch) + self.correction(batch)
        return vectors


class Characters(Input):
    """Each distinct word of a batch is read once."""

    width = CHARACTER_STATES

    def __init__(self, letters: Sequence[str], encoder: str) -> None:
        super().__init__()
        self._rows = _rows(letters)
        self.table = nn.Embedding(1 + len(letters), CHARACTER_WIDTH, padding_idx=0)
        self.table.weight.data *= 0.3  # or they would drown the words' vectors at first
        self.encoder = (BiLstm if encoder == "lstm" else Convolutions)(CHARACTER_WIDTH, self.width)

    def forward(self, batch: Batch) -> Tensor:
        words = [word[:_WORD_ENDS] + word[_WORD_ENDS:][-_WORD_ENDS:] or " " for word in batch.words]
        mask = length_mask([len(word) for word in words], batch.mask.device)
        letters = padded([self._rows.get(letter, 0) for letter in "".join(words)], mask)
        return batch.spread(self.encoder.summary(self.table(letters), mask))


def _rows(names: Sequence[str]) -> dict[str, int]:
    return {name: row for row, name in enumerate(names, 1)}


def _find(rows: Mapping[str, int], word: str) -> int:
    """Many files of vectors have only lowercase words."""
    return rows.get(word) or rows.get(word.lower(), 0)
