"""Fits the classifier's weights to labelled candidates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Floats
from wikiner_build.labelling.coreference.classifier import logistic, weight_names

_PENALTY = 2.0  # on the square of each weight
_KIND_PENALTY = 0.1
_LEAST_SUPPORT = 3  # candidates that a feature must hold of
_STEPS = 25


@dataclass(frozen=True)
class LabelledCandidate:
    title: str
    kind: str
    features: tuple[str, ...]
    is_subject: bool

    def weight_names(self) -> list[str]:
        return [n for feature in (None, *self.features) for n in weight_names(self.kind, feature)]


def fit(examples: Sequence[LabelledCandidate]) -> dict[str, float]:
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, example in enumerate(examples):
        for name in example.weight_names():
            rows_of[name].append(row)
    kinds = {name for example in examples for name in weight_names(example.kind)}
    names = sorted(n for n, rows in rows_of.items() if len(rows) >= _LEAST_SUPPORT or n in kinds)
    design = np.zeros((len(examples), len(names)))
    for column, name in enumerate(names):
        design[rows_of[name], column] = 1
    penalty = np.array([_KIND_PENALTY if name in kinds else _PENALTY for name in names])
    truth = np.array([example.is_subject for example in examples])
    return dict(zip(names, _newton(design, truth, penalty).tolist(), strict=True))


def _newton(design: Floats, truth: Bools, penalty: Floats) -> Floats:
    weights = np.zeros(len(penalty))
    for _ in range(_STEPS):
        probability = logistic(design @ weights)
        slope = design.T @ (probability - truth) + penalty * weights
        scaled = design * np.sqrt(probability * (1 - probability))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalty), slope)
        weights -= step
        if np.abs(step).max() < 1e-3:
            break
    return weights
