"""64-bit keys of strings, so that tables of titles and names are sorted arrays of numbers.

The key is a polynomial in the string's bytes. The key of joined strings therefore follows from
the keys of the parts, and a run of tokens gets its key without its text. Stores hold these keys:
changing them changes the store format.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    replaced,
    string_bytes,
    strings_from,
    to_numpy,
)
from wikiner_build.base.columnar.compiled import compiled

Keys = NDArray[np.uint64]

_BASE = np.uint64(0x9E3779B97F4A7C15)
_GAP = 0x1F  # stands for a space that counts; no title or token has it
NOT_A_CAPITAL = r"[\p{Ll}\p{Lo}]"


class JoinedKeys:
    """Gives the key of any run in a sequence of parts, from the parts' keys and byte lengths."""

    def __init__(
        self,
        keys: Keys,
        lengths: Ints | Bools,
        sequence: Ints | None = None,
        gaps: Bools | None = None,
    ) -> None:
        """`sequence` are places in `keys`; without it, each part comes once.

        Inside a run, a space that counts stands before each part that has one of the `gaps`.
        """
        self._gaps = np.zeros(0, bool) if gaps is None else gaps
        powers = np.cumprod(np.full(int(lengths.max(initial=0)), _BASE))
        factors = np.concatenate([np.ones(1, np.uint64), powers]).take(lengths)
        self._parts = np.stack([keys, factors], 1)
        self._sequence = np.arange(len(keys), dtype=np.int32) if sequence is None else sequence

    def of(self, starts: Ints, ends: Ints) -> Keys:
        bounds = (bound.astype(np.int64, copy=False) for bound in (starts, ends))
        return _run_keys(self._parts, self._sequence, self._gaps, *bounds)


@compiled()
def _run_keys(parts: Keys, sequence: Ints, gaps: Bools, starts: Ints, ends: Ints) -> Keys:
    keys = np.empty(len(starts), np.uint64)
    for run in range(len(starts)):
        key = np.uint64(0)
        for at in range(ends[run] - 1, starts[run] - 1, -1):
            key = key * parts[sequence[at], 1] + parts[sequence[at], 0]
            if len(gaps) and at > starts[run] and gaps[at]:
                key = (key + np.uint64(_GAP)) * _BASE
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


def phrase_keys(names: pa.Array) -> Keys:
    """As `name_keys`, but a space counts before a letter that is no capital.

    So "De Witt" is "DeWitt", while "Pakistan is" is not "Pakistanis".
    """
    data, offsets = string_bytes(names)
    gaps = np.flatnonzero(data[:-1] == ord(" "))
    gaps = gaps[(data[gaps + 1] >= ord("a")) & (data[gaps + 1] <= ord("z"))]
    data = data.copy()
    data[gaps] = _GAP
    marked = strings_from(data, offsets)
    foreign = pc.invert(pc.string_is_ascii(marked))
    return name_keys(replaced(marked, foreign, f" ({NOT_A_CAPITAL})", rf"{chr(_GAP)}\1"))


def spaced_keys(texts: pa.Array) -> Keys:
    """Those of `JoinedKeys` if every space is one of its `gaps`."""
    return string_keys(pc.replace_substring(texts, " ", chr(_GAP)))


def mixed(keys: Keys) -> Keys:
    """The finaliser of SplitMix64. Splits and audit samples depend on its values."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))


def scrambled(keys: Keys) -> Keys:
    """Cheaper than `mixed`, with other values. The name model's weights depend on them."""
    keys = keys * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray((keys ^ keys >> np.uint64(31)) * np.uint64(0x94D049BB133111EB))


def pair_keys(numbers: Ints | Bools, others: Ints | Bools) -> Keys:
    """One key for each pair of a number and another number or key."""
    keys = np.multiply(numbers, np.uint64(0xD1342543DE82EF95), dtype=np.uint64, casting="unsafe")
    return np.asarray(np.add(keys, others, dtype=np.uint64, casting="unsafe"))
