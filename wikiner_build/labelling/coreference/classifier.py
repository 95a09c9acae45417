"""Logistic regression over named features, each alone and joined with the kind of candidate."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints
from wikiner_build.tables import Mappings

Features = dict[str, Bools]


@dataclass
class CandidateFeatures:
    """Candidates, and what holds of each."""

    start: Ints
    end: Ints
    kinds: Features  # a candidate is of the first kind that holds
    features: Features

    def kind_numbers(self) -> Ints:
        return np.select(list(self.kinds.values()), list(range(len(self.kinds))))


def weight_names(kind: str, feature: str | None = None) -> list[str]:
    """The weights that count. Kinds such as "it: object" share those of their family, "it"."""
    groups = list(dict.fromkeys([kind.partition(":")[0], kind]))
    return [feature, *(f"{group} & {feature}" for group in groups)] if feature else groups


def logistic(scores: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


class Classifier:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self._sums: dict[tuple[tuple[str, ...], str | None], Floats] = {}

    @staticmethod
    def read(language: str, mappings: Mappings) -> "Classifier":
        """A user's file replaces the shipped one whole: weights only make sense together."""
        name = f"languages/{language}/labels/coreference.tsv"
        weights, last = {}, mappings.files(name)[-1:]
        for row in mappings.rows(name, ["feature", "weight"]):
            try:
                weight = float(row["weight"].replace(",", "."))
            except ValueError:
                weight = math.nan
            if not math.isfinite(weight):
                raise row.error(f"the weight {row['weight']!r} is no number", "write one like -1.5")
            if row.path in last:
                weights[row["feature"]] = weight
        return Classifier(weights)

    def probability(self, evidence: CandidateFeatures) -> Floats:
        kinds, kind = tuple(evidence.kinds), evidence.kind_numbers()
        scores = self._by_kind(kinds, None).take(kind)
        for feature, holds in evidence.features.items():
            rows = holds.nonzero()[0]
            scores[rows] += self._by_kind(kinds, feature).take(kind.take(rows))
        return logistic(scores)

    def _by_kind(self, kinds: tuple[str, ...], feature: str | None) -> Floats:
        if (kinds, feature) not in self._sums:
            sums = [sum(self.weights.get(n, 0) for n in weight_names(k, feature)) for k in kinds]
            self._sums[kinds, feature] = np.array(sums, np.float64)
        return self._sums[kinds, feature]
