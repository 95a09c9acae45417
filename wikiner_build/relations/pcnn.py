"""PCNN (Zeng et al., 2015): a convolution, pooled before, between and after the two mentions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from wikiner_build.base.columnar.arrays import Floats, Ints, expand, offsets_of
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.files import write_array
from wikiner_build.gold.examples import Examples
from wikiner_build.models.training.learning import Learnable, Schedule, TorchLearner, choose_device
from wikiner_build.models.training.saving import save_tensors
from wikiner_build.relations.bags import HALVES, Bags
from wikiner_build.relations.instances import CLASS, FORM, Instances, commonest_keys, in_blocks
from wikiner_build.relations.models import RelationOptions

_WORDS, _WORD_WIDTH, _PLACE_WIDTH, _TRAIT_WIDTH, _FILTERS = 15_000, 50, 5, 12, 128
_AROUND = 6  # symbols before the first mention and after the second
_FAR = 40  # distances are cut off here
_BAG_SENTENCES = 4  # in one step; another draw for each epoch
_BLOCK = 512


class _Half(nn.Module):
    def __init__(self, words: int, traits: int, relations: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words + 1, _WORD_WIDTH)
        self.places = nn.Embedding(2 * (2 * _FAR + 1), _PLACE_WIDTH)
        self.traits = nn.Embedding(traits + 1, _TRAIT_WIDTH)
        self.filters = nn.Linear(3 * (_WORD_WIDTH + 2 * _PLACE_WIDTH), _FILTERS)
        self.typed = nn.Linear(6 * _TRAIT_WIDTH, 3 * _FILTERS)
        self.output = nn.Sequential(nn.Dropout(0.2), last := nn.Linear(3 * _FILTERS, relations))
        nn.init.normal_(self.words.weight, std=0.3)
        nn.init.constant_(last.bias, -5.0)

    def forward(self, words: Tensor, places: Tensor, pieces: Tensor, traits: Tensor) -> Tensor:
        """The sentences come end to end, with no padding but a first and a last symbol each.

        `pieces` are where four parts of each start: the three to pool, and the two symbols.
        """
        inputs = torch.cat([self.words(words), self.places(places).flatten(1)], 1)
        windows = torch.cat([inputs[:-2], inputs[1:-1], inputs[2:]], 1)
        pooled = _maxima(self.filters(windows), pieces).view(-1, 4 * _FILTERS)[:, : 3 * _FILTERS]
        scores: Tensor = self.output(
            torch.relu(pooled + self.typed(self.traits(traits).flatten(1)))
        )
        return scores


def _maxima(rows: Tensor, starts: Tensor) -> Tensor:
    """Of each run of rows, column by column; 0 for an empty run."""
    every = torch.arange(len(rows), device=rows.device)
    return functional.embedding_bag(every, rows, starts, mode="max")


class Pcnn(Learnable[int]):
    """An example is the number of a bag, plus the number of bags for the second half."""

    def __init__(self, words: Keys, traits: Keys, relations: int, bags: Bags | None = None) -> None:
        super().__init__()
        self._words, self._traits, self._bags = KeySet(words), KeySet(traits), bags
        self.halves = nn.ModuleList(
            _Half(len(words), len(traits), relations) for _ in range(HALVES)
        )
        self._relations = relations

    def length(self, example: Any) -> int:
        return 1 + int(example) // len(self._bags or ())  # so that most batches are of one half

    def loss(self, batch: Sequence[int]) -> Tensor:
        assert self._bags is not None
        bags, total = self._bags, torch.zeros((), device=self.device)
        halves, numbers = np.divmod(np.array(batch), len(bags))
        for half in np.unique(halves).tolist():
            own = numbers[halves == half]
            starts, sizes = bags.offsets[own], bags.offsets[own + 1] - bags.offsets[own]
            counts = np.minimum(sizes, _BAG_SENTENCES)
            owner, nth = expand(np.zeros_like(counts), counts)
            shift = torch.randint(1 << 20, (len(own),)).numpy()
            drawn = bags.instances.take(starts[owner] + (nth + shift[owner]) % sizes[owner])
            best = _maxima(self._forward(drawn, half), self._tensor(offsets_of(counts)[:-1]))
            labels = torch.from_numpy(bags.labels[own]).to(best)
            total += functional.binary_cross_entropy_with_logits(best, labels, reduction="sum")
        return total

    @torch.no_grad()
    def scores(self, instances: Instances, half: Ints) -> Floats:
        self.eval()
        scores = np.empty((len(instances), self._relations), np.float32)
        for number in range(HALVES):
            for block in in_blocks(np.flatnonzero(half == number), _BLOCK):
                scores[block] = self._forward(instances.take(block), number).cpu().numpy()
        return scores

    def _forward(self, instances: Instances, half: int) -> Tensor:
        symbols, places, pieces = _laid_out(instances)
        words, traits = self._words.find(symbols), self._traits.find(_traits(instances).ravel())
        inputs = words + 1, places, pieces, traits.reshape(len(instances), -1) + 1
        scores: Tensor = self.halves[half](*map(self._tensor, inputs))
        return scores

    def _tensor(self, numbers: Ints) -> Tensor:
        return torch.from_numpy(numbers).to(self.device)

    def save(self, folder: Path) -> None:
        write_array(folder / "words.npy", self._words.keys)
        write_array(folder / "traits.npy", self._traits.keys)
        save_tensors(self.state_dict(), folder / "weights.safetensors")


def _laid_out(instances: Instances) -> tuple[Keys, Ints, Ints]:
    """The symbols, with one for each mention; their distances from the two; and the pieces."""
    first, second = instances.first, instances.second
    one = first.start - np.maximum(first.start - _AROUND, first.low)
    two = one + 1 + second.start - first.end
    lengths = two + 2 + np.minimum(second.high - second.end, _AROUND)
    owner, nth = expand(np.zeros_like(lengths), lengths)
    past = np.stack([nth - one[owner], nth - two[owner]], 1)
    later = np.where(past[:, 1] > 0, second.end[owner] + past[:, 1], first.end[owner] + past[:, 0])
    symbols = instances.symbols[
        np.where(past[:, 0] > 0, later - 1, first.start[owner] + past[:, 0])
    ]
    starts, head_first = offsets_of(lengths)[:-1], instances.head_first
    for at, side, is_head in ((one, first, head_first), (two, second, ~head_first)):
        symbols[starts + at] = pair_keys(side.traits[:, FORM], side.traits[:, CLASS] + is_head)
    past = np.where(head_first[owner, None], past, past[:, ::-1])
    places = past.clip(-_FAR, _FAR) + np.array([_FAR, 3 * _FAR + 1])
    pieces = starts[:, None] + np.stack([0 * one, one, two, lengths - 2], 1)
    return symbols, places, pieces.ravel()


def _traits(instances: Instances) -> Keys:
    """Those of the head, and then those of the tail."""
    both = np.concatenate([instances.first.traits, instances.second.traits], 1)
    return np.where(instances.head_first[:, None], both, np.roll(both, 3, 1))


def start(bags: Bags, options: RelationOptions) -> TorchLearner:
    torch.manual_seed(options.seed)
    # What comes only once is left out, so that the model learns what to do with unknown keys.
    seen = _laid_out(bags.instances)[0], _traits(bags.instances).ravel()
    words, traits = (commonest_keys(keys, _WORDS, least_count=2) for keys in seen)
    taught = np.concatenate([bags.teaches(half) for half in range(HALVES)])
    data = Examples(np.flatnonzero(taught).tolist())
    epochs = options.epochs or min(max(200_000 // len(data), 3), 20)
    schedule = Schedule(epochs, 128 if len(data) > 20_000 else 32, 0.006)
    return TorchLearner(Pcnn(words, traits, bags.labels.shape[1], bags), data, options, schedule)


def load(folder: Path, device: str) -> Pcnn:
    weights = load_file(folder / "weights.safetensors")
    known = np.load(folder / "words.npy"), np.load(folder / "traits.npy")
    network = Pcnn(*known, len(weights["halves.0.output.1.bias"]))
    network.load_state_dict(weights)
    return network.to(choose_device(device))
