"""Softmax regression over sparse features, trained with AdaGrad."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints, distinct, offsets_of
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import Keys, scrambled, string_keys
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_arrays, write_arrays

SLOT_BITS = 22
WORD_COLUMNS = 7  # the first features of an example say which words its name has
_STEP = 1 / 12  # of the stored weights, which are single bytes
_BATCH = 2048
_LEAST_STEPS = 16  # in an epoch
_WORD_DROPOUT = 0.25  # the names to be typed are mostly new, so the context must learn to cope


@cache
def feature_keys(*names: str) -> Keys:
    return string_keys(list(names))


def slots_of(family: str, values: Ints, present: Bools | bool = True) -> Ints:
    """Each value's slot in a table of weights. Slot 0 means "absent"."""
    mixed = scrambled(np.add(values, feature_keys(family), dtype=np.uint64, casting="unsafe"))
    slots = (mixed >> np.uint64(64 - SLOT_BITS)).astype(np.int32)
    return slots if present is True else np.asarray(slots * present)


@dataclass
class Weights:
    slots: Ints  # sorted, and the first is 0
    values: Floats  # a row per slot, a column per subtype

    @staticmethod
    def blank(subtypes: int) -> "Weights":
        return Weights(np.zeros(1, np.int32), np.zeros((1, subtypes), np.float32))

    @cached_property
    def _ranks(self) -> Keys:
        """For every 32 slots: a bit for each that has a row, and above those the rows before.

        It fits the processor's cache, as a table of all slots' rows would not.
        """
        has_row = np.zeros(1 << SLOT_BITS, bool)
        has_row[self.slots] = True
        bits = np.packbits(has_row, bitorder="little").view("<u4")
        before = offsets_of(np.bitwise_count(bits))[:-1].astype(np.uint64)
        return np.asarray(before << np.uint64(32) | bits)

    def _rows(self, slots: Ints) -> Ints:
        return _ranked(self._ranks, slots.ravel()).reshape(slots.shape)

    def scores(self, features: Ints) -> Floats:
        return summed(self.values, self._rows(features))

    def trained(
        self, features: Ints, subtypes: Ints, epochs: int, rate: float, least_count: int = 2
    ) -> "Weights":
        """New weights, which start from these. The same examples always give the same ones."""
        used = np.sort(features, axis=None)
        later = used[least_count - 1 :]
        frequent = distinct(later.compress(later == used[: len(later)]))
        slots = distinct(np.concatenate([self.slots, frequent.astype(np.int32)]))
        learnt = Weights(slots, self.values.take(self._rows(slots), axis=0))
        rows, values = learnt._rows(features), learnt.values
        squares, random = np.full(len(slots), 0.5, np.float32), np.random.default_rng(0)
        for _ in range(epochs):
            for batch in np.array_split(
                random.permutation(len(rows)), max(len(rows) // _BATCH + 1, _LEAST_STEPS)
            ):
                present = rows[batch]
                present[random.random(len(batch)) < _WORD_DROPOUT, :WORD_COLUMNS] = 0
                errors = softmax(summed(values, present))
                errors[np.arange(len(batch)), subtypes[batch]] -= 1
                _descend(values, squares, present, errors, rate)
        return learnt

    def save(self, path: Path, subtypes: Sequence[str], least_weight: float = 0.0) -> None:
        kept = (np.abs(self.values).max(axis=1) >= least_weight) | (self.slots == 0)
        steps = np.round(self.values[kept] / _STEP).clip(-127, 127).astype(np.int8)
        gaps = np.diff(self.slots[kept], prepend=0).astype(np.int32)
        write_arrays(path, sorts=np.array(subtypes), gaps=gaps, steps=steps)

    @staticmethod
    def load(path: Path, subtypes: Sequence[str]) -> "Weights":
        """A subtype that the file lacks starts from nothing."""
        arrays = read_arrays(path)
        steps, names = arrays["steps"], arrays["sorts"].tolist()
        slots = np.cumsum(arrays["gaps"], dtype=np.int32)
        in_range = len(slots) and slots[0] == slots.min() == 0 and slots.max() >> SLOT_BITS == 0
        if steps.shape != (len(slots), len(names)) or not in_range:
            raise InputError(f"cannot read {path}", "its parts do not fit", "make it again")
        columns = np.array([names.index(name) if name in names else -1 for name in subtypes])
        values = steps.take(columns, axis=1) * (np.float32(_STEP) * (columns >= 0))
        return Weights(slots, values)


@compiled()
def _ranked(ranks: Keys, slots: Ints) -> Ints:
    rows = np.empty(len(slots), np.int32)
    for at, slot in enumerate(slots):
        rank, bit = np.int64(ranks[slot >> 5]), np.int64(slot & 31)
        lower = rank & (1 << bit) - 1
        lower -= lower >> 1 & 0x55555555  # these three lines count its bits
        lower = (lower & 0x33333333) + (lower >> 2 & 0x33333333)
        count = ((lower + (lower >> 4) & 0x0F0F0F0F) * 0x01010101 & 0xFFFFFFFF) >> 24
        rows[at] = ((rank >> 32) + count) * (rank >> bit & 1)
    return rows


@compiled(checked=False)
def summed(values: Floats, rows: Ints) -> Floats:
    totals = np.zeros((len(rows), values.shape[1]), np.float32)
    for example in range(len(rows)):
        total = totals[example]
        for row in rows[example]:
            weights = values[row]
            for subtype in range(len(total)):
                total[subtype] += weights[subtype]
    return totals


@compiled("values", "squares", checked=False)
def _descend(values: Floats, squares: Floats, rows: Ints, errors: Floats, rate: float) -> None:
    """One step of AdaGrad for a batch. Row 0 stays empty."""
    place, used = np.full(len(values), -1, np.int32), np.empty(rows.size, np.int32)
    gradients = np.zeros((min(rows.size, len(values)), values.shape[1]), np.float32)
    count = 0
    for example in range(len(rows)):
        error = errors[example]
        for row in rows[example]:
            if row > 0:
                if place[row] < 0:
                    place[row], used[count] = count, row
                    count += 1
                gradient = gradients[place[row]]
                for subtype in range(len(error)):
                    gradient[subtype] += error[subtype]
    for number in range(count):
        gradient, weights, square = gradients[number], values[used[number]], np.float32(0)
        for slope in gradient:
            square += slope * slope
        squares[used[number]] += square
        step = np.float32(rate) / np.sqrt(squares[used[number]])
        for subtype in range(len(weights)):
            weights[subtype] -= gradient[subtype] * step


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
