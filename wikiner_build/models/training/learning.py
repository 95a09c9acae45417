"""What the PyTorch models share: the device, batches, optimiser steps and checkpoints."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from wikiner_build.base.errors import InputError
from wikiner_build.gold.examples import Data, Example
from wikiner_build.models.training.crf import UNKNOWN_TAG, Softmax
from wikiner_build.models.training.data import Sentence
from wikiner_build.models.training.options import Options
from wikiner_build.models.training.saving import save_tensors

Tokens = Sequence[Sequence[str]]
Result = TypeVar("Result")
_BATCH_TOKENS = 4096  # with padding; a longer sentence is a batch of its own
_SORTED_BATCHES = 50
_SENTENCES_SEEN = 60_000  # decides the number of epochs
_WARM_UP = 0.05
_STATE = "state.safetensors"


class Learnable(nn.Module, Generic[Example]):
    """A network that knows its own examples."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def length(self, example: Any) -> int:
        """In tokens. A batch has examples of about one length."""
        return self.size(example.tokens)

    def size(self, tokens: Sequence[str]) -> int:
        return len(tokens)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """Summed over the batch. Chance must come from PyTorch, which is seeded for each epoch."""
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        raise NotImplementedError

    def mask(self, sentences: Tokens) -> Tensor:
        return length_mask([len(tokens) for tokens in sentences], self.device)

    def in_batches(
        self,
        work: Callable[[list[Any]], Sequence[Result]],
        inputs: Sequence[Any],
        length: Callable[[Any], int] | None = None,
    ) -> list[Result]:
        """For predicting: a result for each input, in their order."""
        self.eval()
        found: dict[int, Result] = {}
        with torch.no_grad():
            for places in _batches(list(map(length or self.length, inputs)), _BATCH_TOKENS):
                found.update(zip(places, work([inputs[place] for place in places]), strict=True))
        return [found[place] for place in range(len(inputs))]


class Network(Learnable[Sentence]):
    """A tagger. `forward` takes sentences and gives scores of the shape (sentence, token, tag)."""

    last_layer: Softmax

    @property
    def tags(self) -> list[str]:
        return self.last_layer.tags

    def loss(self, batch: Sequence[Sentence]) -> Tensor:
        tokens = [sentence.tokens for sentence in batch]
        mask = self.mask(tokens)
        return self.last_layer.loss(self(tokens), mask, known_tags(batch, self.tags, mask))

    def predict(self, sentences: Tokens) -> list[list[str]]:
        return self.in_batches(
            lambda batch: self.last_layer.decode(self(batch), self.mask(batch)),
            sentences,
            self.size,
        )


def known_tags(batch: Sequence[Sentence], tags: Sequence[str], mask: Tensor) -> Tensor:
    number_of = {tag: number for number, tag in enumerate(tags)}
    known = [
        UNKNOWN_TAG if doubtful else number_of[tag]
        for sentence in batch
        for tag, doubtful in zip(sentence.tags, sentence.doubtful, strict=True)
    ]
    return padded(known, mask, UNKNOWN_TAG)


class Schedule(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float

    @staticmethod
    def from_scratch(size: int, options: Options) -> "Schedule":
        """For a small network with random weights, and `size` sentences."""
        epochs = options.epochs or min(max(_SENTENCES_SEEN // size, 3), 30)
        batch_size = options.batch_size or (16 if size < 10_000 else 32)
        steps = epochs * size / batch_size  # the fewer, the longer each must be
        rate = options.learning_rate or min(max(0.3 / steps**0.5, 0.002), 0.015)
        return Schedule(epochs, batch_size, rate)


class Setting(Protocol):
    """What `TorchLearner` reads of a command's options."""

    @property
    def seed(self) -> int: ...

    @property
    def device(self) -> str: ...


class TorchLearner:
    """AdamW, with a rate that warms up and then falls to zero at the end of the last epoch."""

    def __init__(
        self, network: Learnable[Example], data: Data[Example], options: Setting, schedule: Schedule
    ) -> None:
        self._network: Any = network.to(choose_device(options.device))
        self._data: Data[Any] = data
        self._seed = options.seed
        self.epochs, self._batch_size, self._rate = schedule
        self._weights = [weight for weight in network.parameters() if weight.requires_grad]
        self._optimiser = torch.optim.AdamW(self._weights, fused=True)

    def __getattr__(self, name: str) -> Any:
        """It saves and predicts as its network does."""
        return getattr(self._network, name)

    def train_epoch(self, epoch: int, advance: Callable[[int], object]) -> float:
        random = np.random.default_rng([self._seed, epoch])
        torch.manual_seed(random.integers(2**32))
        self._network.train()
        total, done = 0.0, 0
        for batch in self._shuffled_batches(epoch, random):
            progress = (epoch - 1 + (done + len(batch) / 2) / len(self._data)) / self.epochs
            total += self._step(batch, self._rate * min(progress / _WARM_UP, 1 - progress))
            done += len(batch)
            advance(len(batch))
        return total / done

    def save_state(self, folder: Path) -> None:
        state: dict[str, Tensor] = {}
        for number, weight in enumerate(self._weights):
            parts = {"weight": weight, **self._optimiser.state[weight]}
            state |= {f"{number}.{name}": value.contiguous() for name, value in parts.items()}
        save_tensors(state, folder / _STATE)

    @torch.no_grad()
    def load_state(self, folder: Path) -> None:
        moments: dict[int, dict[str, Tensor]] = {}
        for key, value in load_file(folder / _STATE).items():
            number, name = key.split(".")
            if name == "weight":
                self._weights[int(number)].copy_(value)
            else:  # a copy, so that the file can be deleted
                moments.setdefault(int(number), {})[name] = value.clone()
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})

    def _shuffled_batches(self, epoch: int, random: np.random.Generator) -> Iterator[list[Any]]:
        examples = self._data.shuffled(self._seed, epoch)
        while pool := list(islice(examples, _SORTED_BATCHES * self._batch_size)):
            batches = list(_batches(list(map(self._network.length, pool)), self._batch_size))
            for number in random.permutation(len(batches)):
                yield [pool[place] for place in batches[number]]

    def _step(self, batch: list[Any], rate: float) -> float:
        loss: Tensor = self._network.loss(batch)
        if not loss.isfinite():
            fix = f"give a --learning-rate well below {self._rate:g}"
            raise InputError("cannot go on training", "the loss is no longer a number", fix)
        self._optimiser.zero_grad()
        (loss / self._batch_size).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._weights, 5.0)
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        return loss.item()


def choose_device(name: str) -> torch.device:
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}
    present = [kind for kind, count in counts.items() if count] + ["cpu"]
    if name not in ("auto", *present, *(f"cuda:{n}" for n in range(counts["cuda"]))):
        cause = f"PyTorch {torch.__version__} finds only {', '.join(present)}"
        raise InputError(f"cannot use --device {name}", cause, "leave the option out")
    return torch.device(present[0] if name == "auto" else name)


def length_mask(lengths: Sequence[int], device: torch.device) -> Tensor:
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]


def padded(values: Sequence[int], mask: Tensor, padding: int = 0) -> Tensor:
    """The values, laid out where the mask is true."""
    rows = torch.full(mask.shape, padding, device=mask.device)
    return rows.masked_scatter_(mask, torch.tensor(values, device=mask.device))


@torch.no_grad()
def carry_tags(new: Tensor, tags: Sequence[str], old: Tensor, old_tags: Sequence[str]) -> None:
    """For fine-tuning: copies the rows of the tags that both models have."""
    for row, tag in enumerate(tags):
        if tag in old_tags:
            new[row] = old[old_tags.index(tag)]


def _batches(lengths: Sequence[int], most: int) -> Iterator[list[int]]:
    """Places of examples of about the same length, so that little is padding."""
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        too_large = (len(batch) + 1) * lengths[place] > _BATCH_TOKENS
        if batch and (len(batch) == most or too_large):
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch
