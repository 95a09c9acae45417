"""Logistic regression on Mintz's features. A bag scores as its best sentence, for each relation."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints, offsets_of
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.files import write_array
from wikiner_build.relations.bags import HALVES, Bags
from wikiner_build.relations.features import features
from wikiner_build.relations.instances import Instances, commonest_keys, in_blocks
from wikiner_build.relations.models import RelationOptions

_MOST_FEATURES = 150_000
_BLOCK = 50_000  # instances whose features are made at a time
_RATE = 0.1
_PRIOR = -4.0  # of every relation, so that a sentence of unknown features states none


class Mintz:
    def __init__(self, keys: Keys, weights: Floats) -> None:
        """`weights` go by half, feature and relation."""
        self._keys, self._weights, self._known = keys, weights, KeySet(keys)

    def scores(self, instances: Instances, half: Ints) -> Floats:
        return _sums(self._weights, *self._numbered(instances), half, _PRIOR)

    def _numbered(self, instances: Instances) -> tuple[Ints, Ints, Ints]:
        """As `features`, with -1 for an unknown feature, and with offsets for the words."""
        whole, words, owner = features(instances)
        return (
            self._known.find(whole.ravel()).astype(np.int32).reshape(whole.shape),
            self._known.find(words).astype(np.int32),
            offsets_of(np.bincount(owner, minlength=len(instances))),
        )

    def save(self, folder: Path) -> None:
        write_array(folder / "features.npy", self._keys)
        write_array(folder / "weights.npy", self._weights)


class _Learner(Mintz):
    """AdaGrad, bag by bag."""

    def __init__(self, bags: Bags, options: RelationOptions) -> None:
        keys = _commonest_features(bags.instances)
        super().__init__(keys, np.zeros((HALVES, len(keys), bags.labels.shape[1]), np.float32))
        self._squares = np.full_like(self._weights, 0.1)
        self._bags, self._seed = bags, options.seed
        self._features = self._numbered(bags.instances)
        self.epochs = options.epochs or min(max(400_000 // len(bags), 4), 20)

    def train_epoch(self, epoch: int, advance: Callable[[int], object]) -> float:
        bags, loss, seen = self._bags, 0.0, 0
        for half in range(HALVES):
            order = np.flatnonzero(bags.teaches(half))
            np.random.default_rng([self._seed, epoch, half]).shuffle(order)
            state = self._weights[half], self._squares[half]
            loss += _learn(*state, *self._features, bags.offsets, bags.labels, order, _PRIOR, _RATE)
            seen += len(order)
            advance(len(order))
        return round(float(loss) / seen, 4)

    def save_state(self, folder: Path) -> None:
        write_array(folder / "weights.npy", self._weights)
        write_array(folder / "squares.npy", self._squares)

    def load_state(self, folder: Path) -> None:
        self._weights = np.load(folder / "weights.npy")
        self._squares = np.load(folder / "squares.npy")


def start(bags: Bags, options: RelationOptions) -> _Learner:
    return _Learner(bags, options)


def load(folder: Path, device: str) -> Mintz:
    weights = np.load(folder / "weights.npy", mmap_mode="r")
    return Mintz(np.load(folder / "features.npy"), np.asarray(weights))


def _commonest_features(instances: Instances) -> Keys:
    blocks = map(instances.take, in_blocks(np.arange(len(instances)), _BLOCK))
    found = [keys.ravel() for block in blocks for keys in features(block)[:2]]
    return commonest_keys(np.concatenate(found), _MOST_FEATURES)


@compiled(checked=False)
def _sums(
    weights: Floats, whole: Ints, words: Ints, offsets: Ints, half: Ints, prior: float
) -> Floats:
    scores = np.full((len(whole), weights.shape[2]), prior, np.float32)
    for instance in range(len(whole)):
        own, row = weights[half[instance]], scores[instance]
        for numbers in (whole[instance], words[offsets[instance] : offsets[instance + 1]]):
            for feature in numbers:
                if feature >= 0:
                    row += own[feature]
    return scores


@compiled("weights", "squares", checked=False)
def _learn(
    weights: Floats,
    squares: Floats,
    whole: Ints,
    words: Ints,
    offsets: Ints,
    bags: Ints,
    labels: Bools,
    order: Ints,
    prior: float,
    rate: float,
) -> float:
    loss, relations = 0.0, weights.shape[1]
    row, best = np.empty(relations, np.float32), np.empty(relations, np.float32)
    chosen = np.zeros(relations, np.int64)
    for bag in order:
        best[:] = -np.inf
        for instance in range(bags[bag], bags[bag + 1]):
            row[:] = prior
            for numbers in (whole[instance], words[offsets[instance] : offsets[instance + 1]]):
                for feature in numbers:
                    if feature >= 0:
                        row += weights[feature]
            for relation in range(relations):
                if row[relation] > best[relation]:
                    best[relation], chosen[relation] = row[relation], instance
        for relation in range(relations):
            error = 1 / (1 + np.exp(-best[relation])) - labels[bag, relation]
            if abs(error) > 0.003:  # most relations are far from true of most bags
                loss -= np.log(max(1 - abs(error), 1e-7))
                at = chosen[relation]
                for numbers in (whole[at], words[offsets[at] : offsets[at + 1]]):
                    for feature in numbers:
                        if feature >= 0:
                            squares[feature, relation] += error * error
                            step = rate * error / np.sqrt(squares[feature, relation])
                            weights[feature, relation] -= step
    return loss
