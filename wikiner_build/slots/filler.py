"""Tells an article's kind, and for each slot weighs its values, and no value, against each other.

A value's odds are the sum of those of its mentions, so all sentences about the subject count.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.models.training.layers import drop
from wikiner_build.models.training.learning import Learnable
from wikiner_build.models.training.saving import save_tensors
from wikiner_build.slots.features import Page

_WIDTH, _HIDDEN = 64, 192
_KINDS, _WEIGHTS = "kinds.json", "weights.safetensors"


class Filling(NamedTuple):
    kind: str
    slot: str
    candidate: int  # the most telling mention of the value
    confidence: float


class Filler(Learnable[Page]):
    def __init__(self, kinds: dict[str, list[str]], keys: Keys, seed: int = 0) -> None:
        """`kinds` has the slots of each kind of page, and `keys` the features that are known."""
        super().__init__()
        torch.manual_seed(seed)
        self.kinds, self._known = kinds, KeySet(keys)
        self._kinds, self._slots = ["", *kinds], sorted({s for own in kinds.values() for s in own})
        has = [[slot in kinds.get(kind, ()) for slot in self._slots] for kind in self._kinds]
        self.has_slot = nn.Buffer(torch.tensor(has), persistent=False)
        self.keys = nn.Buffer(torch.from_numpy(keys.view(np.int64)))
        self.table = nn.Parameter(0.02 * torch.randn(1 + len(keys), _WIDTH))
        self.kind_scores = nn.Linear(_WIDTH, len(self._kinds))
        self.of_kind = nn.Embedding(len(self._kinds), _HIDDEN)
        nn.init.normal_(self.of_kind.weight, std=0.1)
        self.of_page, self.of_mention = nn.Linear(_WIDTH, _HIDDEN), nn.Linear(_WIDTH, _HIDDEN)
        self.scores, self.none = (nn.Linear(_HIDDEN, len(self._slots)) for _ in range(2))

    def length(self, example: Page) -> int:
        return 1  # nothing is padded

    def forward(self, pages: Sequence[Page]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The scores of the kinds; the kinds; and by slot the chances of candidates and of none."""
        page = self._summed(np.stack([page.opening for page in pages]))
        kind_scores = self.kind_scores(page)
        kind = kind_scores.argmax(1)
        if self.training:
            kind = kind.new_tensor([self._kinds.index(page.kind) for page in pages])
        context, owner = self.of_kind(kind) + self.of_page(page), self._owners(pages)
        mentions = self._summed(np.concatenate([page.features for page in pages]))
        states = drop((self.of_mention(mentions) + context[owner]).relu(), self.training, 0.2)
        odds = (self.scores(states) - 5).clamp(-30, 30).exp()
        none = self.none(context.relu()).clamp(-30, 30).exp()
        total = none.index_add(0, owner, odds)
        return kind_scores, kind, odds / total[owner], none / total

    def loss(self, batch: Sequence[Page]) -> Tensor:
        """A slot may have several right values, and any of them will do."""
        kind_scores, kind, chances, none = self(batch)
        right = np.zeros(chances.shape, bool)
        for page, own in zip(batch, self._split(right, batch), strict=True):
            for value, slot in page.right:
                own[page.values == value, self._slots.index(slot)] = True
        chances = chances * torch.from_numpy(right)
        found = torch.zeros_like(none).index_add(0, self._owners(batch), chances)
        surprise = -torch.where(found > 0, found, none)[self.has_slot[kind]].log().sum()
        return surprise + nn.functional.cross_entropy(kind_scores, kind, reduction="sum")

    def fill(self, pages: Sequence[Page], least: float) -> list[list[Filling]]:
        """Of each page, the slots whose best value has at least that chance."""

        def filled(batch: list[Page]) -> list[list[Filling]]:
            _, kinds, chances, _ = self(batch)
            fillings: list[list[Filling]] = []
            parts = self._split(chances.numpy(), batch)
            for page, number, own in zip(batch, kinds.tolist(), parts, strict=True):
                fillings.append([])
                for slot in self.kinds.get(kind := self._kinds[number], ()):
                    each = own[:, self._slots.index(slot)]
                    joined = np.bincount(page.values, each)
                    if joined.max() >= least:
                        best = int(np.argmax(each * (page.values == joined.argmax())))
                        fillings[-1].append(Filling(kind, slot, best, min(float(joined.max()), 1)))
            return fillings

        return self.in_batches(filled, pages, lambda page: 64)

    def save(self, folder: Path) -> None:
        (folder / _KINDS).write_bytes(msgspec.json.encode(self.kinds))
        save_tensors(self.state_dict(), folder / _WEIGHTS)

    @staticmethod
    def load(folder: Path) -> "Filler":
        weights = load_file(folder / _WEIGHTS)
        kinds = msgspec.json.decode((folder / _KINDS).read_bytes())
        filler = Filler(kinds, weights["keys"].numpy().view(np.uint64))
        filler.load_state_dict(weights)
        return filler

    def _summed(self, keys: Keys) -> Tensor:
        rows = torch.from_numpy(self._known.find(keys.ravel()) + 1).long().view(keys.shape)
        kept = drop((rows > 0) * torch.from_numpy(keys != 0).float(), self.training, 0.25)
        return nn.functional.embedding_bag(rows, self.table, mode="sum", per_sample_weights=kept)

    def _owners(self, pages: Sequence[Page]) -> Tensor:
        return torch.repeat_interleave(torch.tensor([len(page.values) for page in pages]))

    @staticmethod
    def _split(rows: np.ndarray, pages: Sequence[Page]) -> list[np.ndarray]:
        return np.split(rows, np.cumsum([len(page.values) for page in pages])[:-1])
