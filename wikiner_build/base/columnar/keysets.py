"""Finds equal keys without sorting them."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import Keys


class KeySet:
    """Keys, or any whole numbers, in a hash table."""

    def __init__(self, *parts: Ints) -> None:
        self.keys = _as_keys(np.concatenate(parts) if len(parts) > 1 else parts[0])
        self._slots = np.full(1 << (4 * len(self.keys) + 64).bit_length(), -1, np.int32)
        # Per key: the first place that has it.
        self.first = _look_up(self._slots, self.keys, self.keys, True)

    def find(self, wanted: Ints) -> Ints:
        """The first place of each wanted key among the keys as they were given, or -1."""
        return _look_up(self._slots, self.keys, _as_keys(wanted), False)

    def has(self, wanted: Ints) -> Bools:
        return self.find(wanted) >= 0


def contains(values: Ints, wanted: Ints) -> Bools:
    """Which of the wanted are among the values."""
    if len(values) < 4 * len(wanted):
        return KeySet(values).has(wanted)
    asked = KeySet(wanted)  # the smaller table stays in the processor's cache
    seen = np.zeros(len(wanted) + 1, bool)
    seen[asked.find(values)] = True
    return seen.take(asked.first)


def grouped(keys: Ints) -> tuple[Ints, Ints]:
    """The first place of each distinct key, and for each key its number among these."""
    first = KeySet(keys).first
    distinct = np.flatnonzero(first == np.arange(len(first)))
    number = np.empty(len(first), np.int64)
    number[distinct] = np.arange(len(distinct))
    return distinct, number.take(first)


def _as_keys(values: Ints) -> Keys:
    if values.dtype == np.int64:
        values = values.view(np.uint64)
    return np.ascontiguousarray(values, np.uint64)


@compiled("slots")
def _look_up(slots: Ints, keys: Keys, wanted: Keys, adding: bool) -> Ints:
    found, mask = np.empty(len(wanted), np.int64), len(slots) - 1
    for row in range(len(wanted)):
        key = wanted[row]
        mixed = (key ^ key >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
        slot = np.int64(mixed >> np.uint64(32)) & mask
        while slots[slot] >= 0 and keys[slots[slot]] != key:
            slot = (slot + 1) & mask
        if adding and slots[slot] < 0:
            slots[slot] = row
        found[row] = slots[slot]
    return found
