"""Gives fine types to mentions whose spans are known. A mention may have any number of them."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import torch
from torch import Tensor, nn

from wikiner_build.base.errors import InputError
from wikiner_build.gold.examples import Examples, Span, Spanned, span_labels
from wikiner_build.models.taggers.finetypes import is_under
from wikiner_build.models.taggers.kinds.encoder import SMALL_ENGLISH, WordScorer, starting_point
from wikiner_build.models.training.data import tag_names
from wikiner_build.models.training.learning import Tokens, TorchLearner, choose_device
from wikiner_build.models.training.options import Options

_SCALE = 5  # of the scores, so that the new last layer learns faster than the encoder


class Typer(WordScorer[Spanned]):
    """A mention's score for a type is the mean of its words' scores."""

    def __init__(self, source: str | Path, labels: Sequence[str] | None = None) -> None:
        super().__init__(source, labels)
        self.tags = tag_names(self.outputs)
        above = [[a == b or is_under(a, b) for b in self.outputs] for a in self.outputs]
        self.above = nn.Buffer(torch.tensor(above).float(), persistent=False)

    def loss(self, batch: Sequence[Spanned]) -> Tensor:
        scores = self._scores(batch)
        sets = [(set(s.spans), bounds) for s in batch for bounds in s.bounds]
        gold = [[(*bounds, label) in spans for label in self.outputs] for spans, bounds in sets]
        wanted = self._with_parents(torch.tensor(gold, device=self.device)).float()
        return nn.functional.binary_cross_entropy_with_logits(scores, wanted, reduction="sum")

    def find(self, sentences: Sequence[Spanned]) -> list[list[Span]]:
        typed = iter(self.in_batches(self._types, [s for s in sentences if s.spans]))
        return [next(typed) if sentence.spans else [] for sentence in sentences]

    def predict(self, sentences: Tokens) -> list[list[str]]:
        fix = "give a tagger, and pass the typer to `tag --typer`"
        raise InputError("cannot find names with a typer", "it only types given names", fix)

    def _types(self, batch: list[Spanned]) -> list[list[Span]]:
        """Every type that is more likely than not, and at least the likeliest."""
        scores = self._scores(batch)
        likely = (scores > 0) | (scores == scores.amax(1, keepdim=True))
        rows = iter(self._with_parents(likely).tolist())
        return [
            [
                (*bounds, label)
                for bounds in s.bounds
                for label in compress(self.outputs, next(rows))
            ]
            for s in batch
        ]

    def _with_parents(self, chosen: Tensor) -> Tensor:
        return chosen.float() @ self.above > 0

    def _scores(self, batch: Sequence[Spanned]) -> Tensor:
        """(mention, type)."""
        sums = nn.functional.pad(self([s.tokens for s in batch]).cumsum(1), (0, 0, 1, 0))
        places = [(number, *bounds) for number, s in enumerate(batch) for bounds in s.bounds]
        sentence, start, end = torch.tensor(places, device=self.device).T
        means: Tensor = (sums[sentence, end] - sums[sentence, start]) / (end - start)[:, None]
        return _SCALE * means


def start(data: Examples[Spanned], options: Options) -> TorchLearner:
    if not isinstance(data, Examples):
        fix = "use `wikiner-build train --model typer`"
        raise InputError("cannot train a typer on tags", "it learns from typed mentions", fix)
    network = Typer(starting_point(options, data.language, SMALL_ENGLISH), span_labels(data))
    counts = Counter(label for sentence in data for _, _, label in sentence.spans)
    mentions = sum(len(sentence.bounds) for sentence in data)
    shares = torch.tensor([counts[label] / (mentions + 1) for label in network.outputs])
    network.model.classifier.bias.data = shares.logit() / _SCALE  # most types are rare
    if options.init_from:
        network.carry_outputs(options.init_from)
    return network.learner(data, options, 16)


def load(folder: Path, options: Options) -> Typer:
    return Typer(folder).to(choose_device(options.device))
