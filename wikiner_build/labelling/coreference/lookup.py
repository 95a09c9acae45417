"""Searches among sorted positions and among keys."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, take_or
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import KeySet


def last_before(positions: Ints, places: Ints, floors: Ints | int = 0) -> Ints:
    """The last of the sorted positions before each place and not before its floor, or -1."""
    last = take_or(positions, np.searchsorted(positions, places) - 1, -1)
    return np.where(last >= floors, last, -1)


def last_alike(keys: Keys, positions: Ints, wanted: Keys, places: Ints) -> Ints:
    """For each wanted key, the row that has it at the last position before its place, or -1."""
    groups = KeySet(wanted)
    group = groups.find(keys)
    rows = np.flatnonzero(group >= 0)
    ranks = group[rows] << 32 | positions[rows]
    order = np.argsort(ranks)
    own = groups.first
    before = np.searchsorted(ranks[order], own << 32 | places) - 1
    row = take_or(rows[order], before, -1)
    return np.where(take_or(group, row, -1) == own, row, -1)


def overlaps(starts: Ints, ends: Ints, other_starts: Ints, other_ends: Ints) -> Bools:
    """Which spans overlap any of the others, which are sorted by their starts."""
    reach = np.maximum.accumulate(other_ends)
    return np.asarray(take_or(reach, np.searchsorted(other_starts, ends) - 1, 0) > starts)


def occurrences(keys: Keys) -> Ints:
    """How often each key occurs."""
    first = KeySet(keys).first
    return np.bincount(first).take(first)
