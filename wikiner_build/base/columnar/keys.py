"""64-bit keys of strings, so that tables of titles and names are sorted arrays of numbers.

The key is a polynomial in the string's bytes. The key of joined strings therefore follows from
the keys of the parts, and a run of tokens gets its key without its text. Stores hold these keys:
changing them changes the store format.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wikiner_build.base.columnar.arrays import Bools, Bytes, Ints, string_bytes, to_numpy
from wikiner_build.base.columnar.compiled import compiled

Keys = NDArray[np.uint64]

_BASE = np.uint64(0x9E3779B97F4A7C15)
_GAP = 0x1F  # stands for a space that counts; no title or token has it
_NO_SPACE, _SOME_SPACES, _EVERY_SPACE = range(3)  # which of them count in a key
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


def string_keys(strings: pa.Array | pa.ChunkedArray | list[str]) -> Keys:
    """One key per string, the same on every machine."""
    return _byte_keys(*string_bytes(_as_array(strings)), _EVERY_SPACE)


def name_keys(names: pa.Array | pa.ChunkedArray | list[str]) -> Keys:
    """Keys that ignore spaces, so that a name matches however it is cut into tokens."""
    return _name_keys(_as_array(names), _NO_SPACE)


def phrase_keys(names: pa.Array) -> Keys:
    """As `name_keys`, but a space counts before a letter that is no capital.

    So "De Witt" is "DeWitt", while "Pakistan is" is not "Pakistanis".
    """
    return _name_keys(names, _SOME_SPACES)


def _name_keys(names: pa.Array | pa.ChunkedArray, spaces: int) -> Keys:
    keys = _byte_keys(*string_bytes(names), spaces)
    foreign = np.flatnonzero(~to_numpy(pc.string_is_ascii(names)))
    others = pc.replace_substring(names.take(foreign), "’", "'")
    if spaces == _SOME_SPACES:
        others = pc.replace_substring_regex(others, f" ({NOT_A_CAPITAL})", rf"{chr(_GAP)}\1")
    keys[foreign] = _byte_keys(*string_bytes(others), spaces)
    return keys


def _as_array(strings: pa.Array | pa.ChunkedArray | list[str]) -> pa.Array | pa.ChunkedArray:
    return pa.array(strings, pa.string()) if isinstance(strings, list) else strings


@compiled()
def _byte_keys(data: Bytes, offsets: Ints, spaces: int) -> Keys:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for row in range(len(keys)):
        key, after = np.uint64(0), 0
        for byte in data[offsets[row] : offsets[row + 1]][::-1]:
            if byte != 32 or spaces == _EVERY_SPACE:
                key = (key + np.uint64(byte)) * _BASE
            elif spaces == _SOME_SPACES and 97 <= after <= 122:
                key = (key + np.uint64(_GAP)) * _BASE
            after = int(byte)
        keys[row] = key
    return keys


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
