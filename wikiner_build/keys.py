"""64-bit keys of strings, so that tables of titles and names are sorted arrays of numbers.

The key is a polynomial in the string's bytes. The key of joined strings therefore follows from
the keys of the parts, and a run of tokens gets its key without its text. Stores hold these keys:
changing them changes the store format.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wikiner_build.arrays import Bools, Ints, string_bytes, to_numpy
from wikiner_build.compiled import compiled

Keys = NDArray[np.uint64]

_BASE = np.uint64(0x9E3779B97F4A7C15)


class JoinedKeys:
    """Gives the key of any run in a sequence of parts, from the parts' keys and byte lengths."""

    def __init__(self, keys: Keys, lengths: Ints | Bools, sequence: Ints | None = None) -> None:
        """`sequence` are places in `keys`; without it, each part comes once."""
        powers = np.cumprod(np.full(int(lengths.max(initial=0)), _BASE))
        factors = np.concatenate([np.ones(1, np.uint64), powers]).take(lengths)
        self._parts = np.stack([keys, factors], 1)
        self._sequence = np.arange(len(keys), dtype=np.int32) if sequence is None else sequence

    def of(self, starts: Ints, ends: Ints) -> Keys:
        bounds = (bound.astype(np.int64, copy=False) for bound in (starts, ends))
        return _run_keys(self._parts, self._sequence, *bounds)


@compiled()
def _run_keys(parts: Keys, sequence: Ints, starts: Ints, ends: Ints) -> Keys:
    keys = np.empty(len(starts), np.uint64)
    for run in range(len(starts)):
        key = np.uint64(0)
        for at in range(ends[run] - 1, starts[run] - 1, -1):
            key = key * parts[sequence[at], 1] + parts[sequence[at], 0]
        keys[run] = key
    return keys


def string_keys(strings: pa.Array | pa.ChunkedArray | list[str], ignored: bytes = b"") -> Keys:
    """One key per string, the same on every machine."""
    if isinstance(strings, list):
        strings = pa.array(strings, pa.string())
    counts = np.ones(256, bool)
    counts[list(ignored)] = False
    data, offsets = string_bytes(strings)
    joined = JoinedKeys(np.arange(256, dtype=np.uint64) * _BASE * counts, counts, data)
    return joined.of(offsets[:-1], offsets[1:])


def name_keys(names: pa.Array | pa.ChunkedArray | list[str]) -> Keys:
    """Keys that ignore spaces, so that a name matches however it is cut into tokens."""
    if isinstance(names, list):
        names = pa.array(names, pa.string())
    keys = string_keys(names, b" ")
    foreign = np.flatnonzero(~to_numpy(pc.string_is_ascii(names)))
    keys[foreign] = string_keys(pc.replace_substring(names.take(foreign), "’", "'"), b" ")
    return keys


def pair_keys(numbers: Ints | Bools, others: Ints | Bools) -> Keys:
    """One key for each pair of a number and another number or key."""
    keys = np.multiply(numbers, np.uint64(0xD1342543DE82EF95), dtype=np.uint64, casting="unsafe")
    return np.asarray(np.add(keys, others, dtype=np.uint64, casting="unsafe"))
