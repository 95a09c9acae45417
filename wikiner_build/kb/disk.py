"""Columns that stay on disk. One window is mapped at a time, so memory is the same for any size."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wikiner_build.base.columnar.arrays import Ints

WINDOW_ROWS = 1 << 19


def windows(length: int) -> Iterator[Ints]:
    """The positions up to `length`, a window at a time."""
    for first in range(0, length, WINDOW_ROWS):
        yield np.arange(first, min(length, first + WINDOW_ROWS), dtype=np.int32)


def by_window(positions: Ints) -> Iterator[tuple[int, Ints]]:
    """The start of each window that some positions lie in, and which positions those are."""
    numbers = (positions // WINDOW_ROWS).astype(np.uint16)
    order = np.argsort(numbers, kind="stable")
    counts = np.bincount(numbers)
    for number, chosen in enumerate(np.split(order, np.cumsum(counts)[:-1])):
        if len(chosen):
            yield number * WINDOW_ROWS, chosen


class DiskColumn:
    """A file of numbers, indexed by arrays of positions. It is created empty if there is none."""

    def __init__(self, path: Path, dtype: DTypeLike = "<i4") -> None:
        self._path, self._dtype = path, np.dtype(dtype)
        path.touch()

    @classmethod
    def filled(cls, path: Path, length: int, value: int) -> "DiskColumn":
        column = cls(path)
        for positions in windows(length):
            column.append(np.full(len(positions), value, np.int32))
        return column

    def __len__(self) -> int:
        return self._path.stat().st_size // self._dtype.itemsize

    def append(self, values: Ints) -> None:
        with self._path.open("ab") as file:
            file.write(np.ascontiguousarray(values, self._dtype).data)

    def parts(self) -> Iterator[tuple[Ints, Ints]]:
        """The positions and the values of each window."""
        return ((rows, self._window(int(rows[0])).copy()) for rows in windows(len(self)))

    def __getitem__(self, positions: Ints) -> Ints:
        values = np.empty(len(positions), self._dtype)
        for first, chosen in by_window(positions):
            values[chosen] = self._window(first)[positions[chosen] - first]
        return values

    def __setitem__(self, positions: Ints, values: Ints) -> None:
        for first, chosen in by_window(positions):
            self._window(first, writable=True)[positions[chosen] - first] = values[chosen]

    def lower(self, positions: Ints, values: Ints) -> None:
        """Keeps the lowest value of each position, so that the input's order does not matter."""
        values = values.astype(self._dtype)
        for first, chosen in by_window(positions):
            window = self._window(first, writable=True)
            np.minimum.at(window, positions[chosen] - first, values[chosen])

    def find(self, wanted: Ints) -> Ints:
        """The position of each value in a sorted column, or -1."""
        found = np.full(len(wanted), -1, np.int32)
        order = np.argsort(wanted)
        ordered, start = wanted[order], 0
        for first in range(0, len(self), WINDOW_ROWS):
            window = self._window(first)
            end = int(np.searchsorted(ordered, window[-1], "right"))
            values = ordered[start:end]
            at = np.searchsorted(window, values)
            found[order[start:end]] = np.where(window[at] == values, first + at, -1)
            start = end
        return found

    def _window(self, first: int, writable: bool = False) -> NDArray[Any]:
        length, offset = min(WINDOW_ROWS, len(self) - first), first * self._dtype.itemsize
        mode: Literal["r+", "r"] = "r+" if writable else "r"
        return np.asarray(np.memmap(self._path, self._dtype, mode, offset, length))
