"""The chooser: a network with one hidden layer, from evidence to the probability of each class."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikiner_build.base.columnar.arrays import Floats, Ints, offsets_of
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import KeySet, grouped
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_arrays
from wikiner_build.labelling.learning.weights import softmax

_BLOCK = 56
_NEGLIGIBLE = 0.002  # most numbers are probabilities, and most of those are tiny


@dataclass
class Evidence:
    """Each part has a row per candidate. A feature is known by the key of its name."""

    bits: list[tuple[Keys, Keys]]  # the features, and which of them hold
    words: list[Keys]  # a feature each
    numbers: tuple[Keys, Floats, Ints]  # the features, rows of values from 0 up, and which row


class Chooser:
    """Its classes are those of `Coarse`: UNKNOWN is a wrong span, and CONCEPT is no name."""

    def __init__(self, path: Path) -> None:
        arrays = read_arrays(path)
        if not {"features", "first", "second"} <= arrays.keys():
            raise InputError(f"cannot read {path}", "it holds other weights", "make it again")
        self._features = KeySet(arrays["features"])
        # The last input of each layer is its bias.
        self._first = arrays["first"].astype(np.float32)
        self._second = np.ascontiguousarray(arrays["second"].T, np.float32)

    def __call__(self, evidence: Evidence) -> Floats:
        """The first layer is summed once for each combination of bits, and there are few."""
        tables, rows = [], []
        for features, bits in evidence.bits:
            first, row = grouped(bits)
            tables.append(_sums_of_bits(bits[first], self._weights(features)))
            rows.append(row)
        firsts = offsets_of(np.array([len(table) for table in tables]))
        # A word that has no weights is at -1, and so gets the empty row.
        table = np.vstack([*tables, np.zeros_like(self._first[:1]), self._first])
        rows = [row + first for row, first in zip(rows, firsts[:-1], strict=True)]
        rows += [self._features.find(words) + firsts[-1] + 1 for words in evidence.words]
        features, values, row = evidence.numbers
        by_row = np.array(rows, np.int32).T
        scores = _scores(table, by_row, values, row, self._weights(features), self._second)
        return softmax(scores.T)

    def _weights(self, features: Keys) -> Floats:
        row = self._features.find(features)
        return np.asarray(self._first[row] * (row >= 0)[:, None])


@compiled(checked=False, cost=8)
def _sums_of_bits(bits: Keys, weights: Floats) -> Floats:
    totals = np.zeros((len(bits), weights.shape[1]), np.float32)
    for row in range(len(bits)):
        total = totals[row]
        for bit in range(len(weights)):
            if bits[row] >> np.uint64(bit) & np.uint64(1):
                own = weights[bit]
                for unit in range(len(total)):
                    total[unit] += own[unit]
    return totals


@compiled(checked=False)
def _scores(
    table: Floats, rows: Ints, values: Floats, value_row: Ints, weights: Floats, second: Floats
) -> Floats:
    """A row for each class. It takes a block of candidates at a time, to stay in the cache.

    BLAS rounds differently with each number of threads, and rows must not depend on `--jobs`.
    """
    scores, hidden = np.empty((len(second), len(rows)), np.float32), table[-1].copy()
    block = np.empty((len(hidden), _BLOCK), np.float32)
    for first in range(0, len(rows), _BLOCK):
        count = min(_BLOCK, len(rows) - first)
        for place in range(count):
            for unit in range(len(hidden)):
                hidden[unit] = table[-1, unit]
            for row in rows[first + place]:
                own = table[row]
                for unit in range(len(hidden)):
                    hidden[unit] += own[unit]
            for number, value in enumerate(values[value_row[first + place]]):
                if value > _NEGLIGIBLE:
                    own = weights[number]
                    for unit in range(len(hidden)):
                        hidden[unit] += value * own[unit]
            for unit in range(len(hidden)):
                block[unit, place] = max(hidden[unit], np.float32(0))
        for output in range(len(second)):
            total = scores[output, first : first + count]
            total[:] = second[output, -1]
            for unit in range(len(hidden)):
                weight, own = second[output, unit], block[unit]
                for place in range(count):
                    total[place] += weight * own[place]
    return scores
