"""Ranks the facts that a classifier finds in bags, and compares them with the bags' labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints, owners
from wikiner_build.relations.bags import Bags
from wikiner_build.relations.instances import in_blocks
from wikiner_build.relations.models import RelationClassifier

_BLOCK, _CELLS = 50_000, 500_000
_TOP = (10, 100, 200, 300, 500, 1000, 2000, 5000)


@dataclass(frozen=True)
class RelationScores:
    """In percent. A fact is found if its probability is above one half."""

    precision: float
    recall: float
    f1: float
    facts: int


@dataclass(frozen=True)
class Ranking(RelationScores):
    pairs: int
    best_f1: float  # anywhere on the curve
    auc: float  # average precision
    precision_at: dict[int, float]
    curve: list[tuple[int, float]]  # recall, and the precision where the ranking first reaches it
    by_relation: dict[str, RelationScores]


def bag_scores(classifier: RelationClassifier, bags: Bags) -> Floats:
    """That of a bag's best sentence, for each relation."""
    scores, bag = np.full(bags.labels.shape, -np.inf, np.float32), owners(bags.offsets)
    for block in in_blocks(np.arange(len(bag)), _BLOCK):
        found = classifier.scores(bags.instances.take(block), bags.half[bag[block]])
        numbers, firsts = np.unique(bag[block], return_index=True)
        scores[numbers] = np.maximum(scores[numbers], np.maximum.reduceat(found, firsts))
    return scores


def rank(
    scores: Floats, labels: Bools, relations: Sequence[str], weights: Floats | None = None
) -> Ranking:
    """There must be a true label. A bag without a score adds only to the facts that are missed.

    `weights` say how many pairs each bag stands for; that is 1 if it has a true label.
    """
    weights = np.ones(len(labels)) if weights is None else weights
    ranks, ranked = _true_ranks(scores, labels, weights)
    facts, hits = int(labels.sum()), np.arange(1, len(ranks) + 1)
    precision = hits / ranks
    reached = np.searchsorted(100 * hits, np.arange(1, 101) * facts).tolist()
    tops = [top for top in _TOP if top <= ranked]
    by_relation = {
        name: _scores(scores[:, [n]], labels[:, [n]], weights) for n, name in enumerate(relations)
    }
    return Ranking(
        **vars(_scores(scores, labels, weights)),
        pairs=round(float(weights.sum())),
        best_f1=_percent((2 * hits / (ranks + facts)).max(initial=0)),
        auc=_percent(precision.sum() / facts),
        precision_at={top: _percent(np.count_nonzero(ranks <= top) / top) for top in tops},
        curve=[(n, _percent(precision[at])) for n, at in enumerate(reached, 1) if at < len(ranks)],
        by_relation=dict(sorted(by_relation.items(), key=lambda item: -item[1].facts)),
    )


def _true_ranks(scores: Floats, labels: Bools, weights: Floats) -> tuple[Floats, float]:
    """The ranks of the true labels, and the length of the ranking, which is never held whole."""
    flat = scores.ravel()

    def keys(cells: Ints) -> NDArray[np.complex128]:
        return -flat[cells] + 1j * cells  # complex numbers sort by parts, so the place breaks ties

    true = np.flatnonzero(labels)
    bounds = np.sort(keys(true[np.isfinite(flat[true])]))
    counts = np.zeros(len(bounds) + 1)
    for start in range(0, len(flat), _CELLS):
        cells = start + np.flatnonzero(np.isfinite(flat[start : start + _CELLS]))
        places = np.searchsorted(bounds, keys(cells))
        counts += np.bincount(places, weights[cells // scores.shape[1]], len(counts))
    return np.cumsum(counts[:-1]), float(counts.sum())


def _scores(scores: Floats, labels: Bools, weights: Floats) -> RelationScores:
    above = scores > 0
    right, found, facts = int(labels[above].sum()), above.sum(1) @ weights, int(labels.sum())
    shares = right / max(found, 1), right / max(facts, 1), 2 * right / max(found + facts, 1)
    precision, recall, f1 = map(_percent, shares)
    return RelationScores(precision, recall, f1, facts)


def _percent(share: float) -> float:
    return round(100 * float(share), 2)
