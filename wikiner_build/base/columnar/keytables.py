"""Tables that are sorted by key, and as large as the wiki: merging them, and searching them.

Both make use of keys being spread evenly, and are only slower where they are not.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import Keys

Columns = Sequence[NDArray[Any]]  # of one length; the first holds the keys

_WAITING_ROWS = 8_000_000
_RANGE_ROWS = 100_000  # are sorted within the processor's cache
_GUESSES = 3  # each leaves the square root of the error before it
_WINDOW = 16  # around the last guess, within which nearly every key lies


def merged(parts: Iterable[Columns], combine: Callable[..., Columns]) -> Columns:
    """One table from one or more, in memory that grows with the result and not with the parts.

    `combine` takes columns, sorts them by key, and joins the rows that belong together.
    """
    tables: list[Columns] = []
    waiting = 0
    for part in parts:
        tables.append(part)
        waiting += len(part[0])
        if waiting > max(_WAITING_ROWS, len(tables[0][0])):
            tables, waiting = [_joined(_by_range(tables, combine))], 0
    return _joined(_by_range(tables, combine))


def _by_range(tables: list[Columns], combine: Callable[..., Columns]) -> list[Columns]:
    """Empties `tables`, so that they are gone before the ranges are joined."""
    ranges = sum(len(table[0]) for table in tables) // _RANGE_ROWS + 1
    bounds = np.array([(n << 64) // ranges for n in range(1, ranges)], np.uint64)
    pieces: list[list[Columns]] = [[] for _ in range(ranges)]
    while tables:
        table = tables.pop()
        if ranges > 1 and (table[0][1:] < table[0][:-1]).any():
            table = combine(*table)
        cuts = [0, *np.searchsorted(table[0], bounds).tolist(), len(table[0])]
        for piece, (start, end) in zip(pieces, pairwise(cuts), strict=True):
            piece.append([column[start:end] for column in table])
    return [combine(*_joined(piece)) for piece in pieces]


def _joined(tables: Sequence[Columns]) -> Columns:
    return [np.concatenate(column) for column in zip(*tables, strict=True)]


def key_order(keys: Keys) -> Ints:
    """A stable `argsort`. Sorting the keys with their places in the low bits is faster."""
    low = np.uint64((1 << len(keys).bit_length()) - 1)
    packed = keys & ~low | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = (packed & low).view(np.int64)
    return order.take(np.argsort(keys.take(order), kind="stable"))


@compiled(checked=False)
def first_rows(keys: Keys, wanted: Keys) -> Ints:
    """The first row with each wanted key, or -1.

    A key's value tells where it lies, so this reads three places where bisection reads twenty.
    """
    rows, size, shift = np.full(len(wanted), -1, np.int64), len(keys), np.uint64(33)
    if not size:
        return rows
    for at in range(len(wanted)):
        rows[at] = np.int64(wanted[at] >> shift) * size >> 31
    for _ in range(_GUESSES):  # a round for all at once, so that reads need not wait for each other
        for at in range(len(wanted)):
            error = np.int64(wanted[at] >> shift) - np.int64(keys[rows[at]] >> shift)
            rows[at] = min(max(rows[at] + (error * size >> 31), 0), size - 1)
    for at, key in enumerate(wanted):
        first = max(min(rows[at] - _WINDOW // 2, size - _WINDOW), 0)
        window, below = keys[first : first + _WINDOW], 0
        for near in range(len(window)):
            below += int(window[near] < key)
        row = first + below if 0 < below < _WINDOW else int(np.searchsorted(keys, key))
        rows[at] = row if keys[min(row, size - 1)] == key else -1
    return rows
