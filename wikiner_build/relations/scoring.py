"""Ranks the facts that a classifier finds in bags, and compares them with the bags' labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikiner_build.arrays import Bools, Floats, owners
from wikiner_build.relations.bags import Bags
from wikiner_build.relations.models import Classifier

_BLOCK = 50_000
_TOP = (10, 100, 200, 300, 500, 1000, 2000, 5000)


@dataclass(frozen=True)
class Scores:
    """In percent. A fact is found if its probability is above one half."""

    precision: float
    recall: float
    f1: float
    facts: int


@dataclass(frozen=True)
class Ranking(Scores):
    pairs: int
    best_f1: float  # anywhere on the curve
    auc: float  # average precision
    precision_at: dict[int, float]
    curve: list[tuple[int, float]]  # recall, and the precision where the ranking first reaches it
    by_relation: dict[str, Scores]


def bag_scores(classifier: Classifier, bags: Bags) -> Floats:
    """That of a bag's best sentence, for each relation."""
    scores, bag = np.full(bags.labels.shape, -np.inf, np.float32), owners(bags.offsets)
    for start in range(0, len(bag), _BLOCK):
        block = np.arange(start, min(start + _BLOCK, len(bag)))
        found = classifier.scores(bags.instances.take(block), bags.half[bag[block]])
        numbers, firsts = np.unique(bag[block], return_index=True)
        scores[numbers] = np.maximum(scores[numbers], np.maximum.reduceat(found, firsts))
    return scores


def rank(scores: Floats, labels: Bools, relations: Sequence[str]) -> Ranking:
    """There must be a true label. A bag without a score adds only to the facts that are missed."""
    scored, facts = np.isfinite(scores), int(labels.sum())
    right = labels[scored][np.argsort(-scores[scored], kind="stable")]
    hits, found = np.cumsum(right), np.arange(1, len(right) + 1)
    precision = hits / found
    reached = np.searchsorted(100 * hits, np.arange(1, 101) * facts).tolist()
    by_relation = {name: _scores(scores[:, n], labels[:, n]) for n, name in enumerate(relations)}
    return Ranking(
        **vars(_scores(scores, labels)),
        pairs=len(labels),
        best_f1=_percent((2 * hits / (found + facts)).max(initial=0)),
        auc=_percent(precision[right].sum() / facts),
        precision_at={top: _percent(precision[top - 1]) for top in _TOP if top <= len(right)},
        curve=[(n, _percent(precision[at])) for n, at in enumerate(reached, 1) if at < len(right)],
        by_relation=dict(sorted(by_relation.items(), key=lambda item: -item[1].facts)),
    )


def _scores(scores: Floats, labels: Bools) -> Scores:
    right, found, facts = (int(mask.sum()) for mask in (labels[scores > 0], scores > 0, labels))
    shares = right / max(found, 1), right / max(facts, 1), 2 * right / max(found + facts, 1)
    precision, recall, f1 = map(_percent, shares)
    return Scores(precision, recall, f1, facts)


def _percent(share: float) -> float:
    return round(100 * float(share), 2)
