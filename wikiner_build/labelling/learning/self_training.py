"""Learns classes from a prior and from whatever is known, with no labelled data.

Each round trains on the items whose class is all but sure, and so learns the features that go with
a class in this wiki (Collins and Singer, 1999). An item is always judged by a model that did not
train on it, or it would only confirm its own guess.
"""

from dataclasses import dataclass

import numpy as np

from wikiner_build.base.columnar.arrays import Floats, Ints, group_sums
from wikiner_build.base.columnar.keys import Keys, scrambled
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.learning.weights import Weights, softmax

SURE = 0.85
LEAST_ITEMS = 100  # with fewer sure ones, the prior is all there is
_FOLDS, _ROUNDS, _EPOCHS, _RATE = 3, 4, 2, 0.3
_WEIGHT = 0.8  # of the features against the prior; it is trained on the clearest cases
_POOLING = 0.35  # n uses of an item count as much as n ** _POOLING independent ones


@dataclass
class Items:
    """Pages, or names with several uses each."""

    keys: Keys
    prior: Floats  # a probability for each `Coarse`
    features: Ints  # a row per use
    owner: Ints  # per use: its item

    @property
    def fold(self) -> Ints:
        return (scrambled(self.keys) >> np.uint64(40)).astype(np.int64) % _FOLDS


@dataclass
class SelfTrained:
    models: list[Weights]  # for each fold
    base_rates: Floats  # their logarithms, among the examples that the models learnt from

    @staticmethod
    def on(items: Items) -> "SelfTrained":
        learnt, fold = SelfTrained([], np.zeros(len(Coarse), np.float32)), items.fold[items.owner]
        for _ in range(_ROUNDS):
            beliefs = learnt.beliefs(items)
            if np.count_nonzero(sure := beliefs.max(axis=1) >= SURE) < LEAST_ITEMS:
                break
            labels, taught = beliefs.argmax(axis=1)[items.owner], sure[items.owner]
            counts = np.bincount(labels[taught], minlength=len(Coarse))
            models = [
                Weights.blank(len(Coarse)).trained(
                    items.features[rows], labels[rows], _EPOCHS, _RATE
                )
                for rows in (taught & (fold != own) for own in range(_FOLDS))
            ]
            learnt = SelfTrained(models, np.log(counts / counts.sum() + 0.02, dtype=np.float32))
        return learnt

    def beliefs(self, items: Items) -> Floats:
        """The probability of each class, for items of the training set or any others."""
        sums, fold = np.zeros(items.prior.shape, np.float32), items.fold[items.owner]
        for own, model in enumerate(self.models):
            scores = model.scores(items.features[fold == own]) - self.base_rates
            sums += group_sums(scores, items.owner[fold == own], len(sums))
        uses = np.bincount(items.owner, minlength=len(sums)).clip(1)[:, None]
        with np.errstate(divide="ignore"):
            return softmax(np.log(items.prior) + _WEIGHT * sums * uses ** (_POOLING - 1))


def with_known(prior: Floats, classes: Ints) -> Floats:
    """The prior, but certain of the items that have a class."""
    certain = np.eye(len(Coarse), dtype=prior.dtype)[classes]
    return np.where((classes != Coarse.UNKNOWN)[:, None], certain, prior)
