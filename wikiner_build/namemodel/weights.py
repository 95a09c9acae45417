"""Softmax regression over sparse features, trained with AdaGrad."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from wikiner_build.arrays import Floats, Ints, distinct, offsets_of, run_starts
from wikiner_build.files import read_arrays, write_arrays
from wikiner_build.namemodel.features import SLOT_BITS, WORD_COLUMNS

_STEP = 1 / 12  # of the stored weights, which are single bytes
_BATCH = 2048
_WORD_DROPOUT = 0.25  # the names to be typed are mostly new, so the context must learn to cope


@dataclass
class Weights:
    slots: Ints  # sorted, and the first is 0
    values: Floats  # a row per slot, a column per sort of name

    @staticmethod
    def blank(sorts: int) -> "Weights":
        return Weights(np.zeros(1, np.int32), np.zeros((1, sorts), np.float32))

    @cached_property
    def _row(self) -> Ints:
        row = np.zeros(1 << SLOT_BITS, np.int32)
        row[self.slots] = np.arange(len(self.slots))
        return row

    def scores(self, features: Ints) -> Floats:
        return _summed(self.values, self._row.take(features))

    def trained(
        self, features: Ints, sorts: Ints, epochs: int, rate: float, least_count: int = 2
    ) -> "Weights":
        """New weights, which start from these. The same examples always give the same ones."""
        frequent = np.flatnonzero(np.bincount(features.ravel(), minlength=1) >= least_count)
        slots = distinct(np.concatenate([self.slots, frequent.astype(np.int32)]))
        learnt = Weights(slots, self.values.take(self._row[slots], axis=0))
        rows, values = learnt._row.take(features), learnt.values
        squares, random = np.full(len(slots), 0.5, np.float32), np.random.default_rng(0)
        for _ in range(epochs):
            for batch in np.array_split(random.permutation(len(sorts)), len(sorts) // _BATCH + 1):
                present = rows.take(batch, axis=0)
                present[random.random(len(batch)) < _WORD_DROPOUT, :WORD_COLUMNS] = 0
                errors = softmax(_summed(values, present))
                errors[np.arange(len(batch)), sorts[batch]] -= 1
                uses = np.sort(
                    (present.astype(np.int64) << 16 | np.arange(len(batch))[:, None])[present > 0]
                )
                first = np.flatnonzero(run_starts(uses >> 16))
                used, gradient = uses[first] >> 16, _run_sums(errors, uses & 0xFFFF, first)
                squares[used] += np.einsum("ij,ij->i", gradient, gradient)
                gradient *= (rate / np.sqrt(squares.take(used)))[:, None]
                values[used] = values.take(used, axis=0) - gradient
        return learnt

    def save(self, path: Path, sorts: Sequence[str], least_weight: float = 0.0) -> None:
        kept = (np.abs(self.values).max(axis=1) >= least_weight) | (self.slots == 0)
        steps = np.round(self.values[kept] / _STEP).clip(-127, 127).astype(np.int8)
        gaps = np.diff(self.slots[kept], prepend=0).astype(np.int32)
        write_arrays(path, sorts=np.array(sorts), gaps=gaps, steps=steps)

    @staticmethod
    def load(path: Path, sorts: Sequence[str]) -> "Weights":
        """A sort that the file lacks starts from nothing."""
        arrays = read_arrays(path)
        steps, names = arrays["steps"], arrays["sorts"].tolist()
        columns = np.array([names.index(name) if name in names else -1 for name in sorts])
        values = steps.take(columns, axis=1) * (np.float32(_STEP) * (columns >= 0))
        return Weights(np.cumsum(arrays["gaps"], dtype=np.int32), values)


def _summed(values: Floats, rows: Ints) -> Floats:
    total = np.zeros((len(rows), values.shape[1]), np.float32)
    for column in rows.T:
        total += values.take(column, axis=0)
    return total


def _run_sums(values: Floats, rows: Ints, first: Ints) -> Floats:
    """Sums the `rows` from each `first` to the next. `reduceat` is slow on the many short runs."""
    lengths = np.diff(first, append=len(rows))
    sums = values.take(rows.take(first), axis=0)
    two, more = np.flatnonzero(lengths == 2), np.flatnonzero(lengths > 2)
    sums[two] += values.take(rows.take(first[two] + 1), axis=0)
    taken = values.take(rows[np.repeat(lengths > 2, lengths)], axis=0)
    sums[more] = np.add.reduceat(taken, offsets_of(lengths[more])[:-1])
    return sums


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
