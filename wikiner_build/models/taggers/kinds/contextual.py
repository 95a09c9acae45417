"""The states of a Hugging Face encoder as an input. It is frozen, and the model carries it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from torch import nn

from wikiner_build.base.columnar.arrays import Floats
from wikiner_build.models.taggers.kinds.encoder import WordScorer
from wikiner_build.models.taggers.kinds.pretrained import Describe, OfSentences
from wikiner_build.models.training.learning import Tokens, choose_device


class EncoderStates(OfSentences):
    def __init__(self, source: str | Path, device: str) -> None:
        super().__init__()
        scorer = WordScorer[Any](source).to(choose_device(device))
        # As a function, it stays out of the network's weights and of its mode.
        self._scorer: Callable[[], WordScorer[Any]] = lambda: scorer
        self.width = scorer.model.config.hidden_size
        scorer.model.classifier = nn.Identity()

    def save(self, folder: Path) -> None:
        self._scorer().save(folder)

    @property
    def _describe(self) -> Describe:
        def states(batch: Tokens) -> Sequence[Floats]:
            rows = nn.functional.layer_norm(self._scorer()(batch), [self.width]).cpu().numpy()
            return [own[: len(tokens)] for own, tokens in zip(rows, batch, strict=True)]

        return lambda sentences: self._scorer().in_batches(states, sentences, self._scorer().size)
