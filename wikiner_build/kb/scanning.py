"""Searches a dump's raw bytes, and cuts strings out of them, faster than they are unpacked."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Bools, Bytes, Ints, run_starts, strings_from
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import Keys

_BLOCK = 512
# The top six bits of this number's product with a single bit differ for each bit.
_DE_BRUIJN = np.uint64(0x03F79D71B4CB0A89)
_BIT = np.argsort(_DE_BRUIJN << np.arange(64, dtype=np.uint64) >> np.uint64(58))
_MIXER = np.uint64(0xBF58476D1CE4E5B9)


def places(mask: Bools) -> Ints:
    """As `np.flatnonzero`, and several times as fast where a tenth or less is true."""
    bits = np.packbits(mask, bitorder="little")
    words = np.concatenate([bits, np.zeros(-len(bits) % 8, np.uint8)]).view("<u8")
    return _set_bits(words, int(np.bitwise_count(words).sum()))


@compiled(checked=False)
def _set_bits(words: Keys, count: int) -> Ints:
    found, filled = np.empty(count, np.int32), 0
    for number in range(len(words)):
        word = words[number]
        while word:
            rest = word & word - np.uint64(1)
            found[filled] = 64 * number + _BIT[(word ^ rest) * _DE_BRUIJN >> np.uint64(58)]
            word, filled = rest, filled + 1
    return found


def occurrences(text: bytes, word: bytes) -> Iterator[int]:
    """Where a rare word of three bytes or more stands. Several times as fast as `bytes.find`."""
    blocks = _likely_blocks(*(np.frombuffer(each, np.uint8) for each in (text, word)))
    for start in (blocks * _BLOCK).tolist():
        at = start - 1
        while (at := text.find(word, at + 1, start + _BLOCK + len(word) - 1)) >= 0:
            yield at


@compiled(checked=False)
def _likely_blocks(data: Bytes, word: Bytes) -> Ints:
    """The last block, and those where the word's second, third and last two bytes stand."""
    size = len(word)
    b, c, y, z = word[1], word[2], word[-2], word[-1]
    differences = np.zeros(max(0, len(data) - size) // _BLOCK + 1, np.uint8)
    for block in range(len(differences) - 1):
        least = np.uint8(1)
        for step in range(_BLOCK):
            # Unsigned places and 8-bit values allow vector instructions.
            at = np.uint64(block * _BLOCK + step)
            last = at + np.uint64(size - 1)
            start = data[at + np.uint64(1)] ^ b | data[at + np.uint64(2)] ^ c
            least = min(least, np.uint8(start | data[last - np.uint64(1)] ^ y | data[last] ^ z))
        differences[block] = least
    return np.flatnonzero(differences == 0)


def cut(data: Bytes, starts: Ints, ends: Ints) -> pa.Array:
    """The strings at some ascending ranges: every other string between their edges."""
    edges = np.zeros(2 * len(starts) + 1, np.int32)
    edges[1::2], edges[2::2] = starts, ends
    return strings_from(data, edges).take(np.arange(1, 2 * len(starts), 2))


def cut_encoded(data: Bytes, starts: Ints, ends: Ints) -> pa.DictionaryArray:
    """As `cut`, but only the first of equal strings is copied. They are told by a 64-bit hash."""
    words = np.ndarray(max(0, len(data) - 7), "<u8", data, strides=(1,))  # one at every byte
    bounds = (np.ascontiguousarray(bound, np.int32) for bound in (starts, ends))
    indices = pa.array(_hashes(data, words, *bounds)).dictionary_encode().indices
    first = np.flatnonzero(run_starts(np.maximum.accumulate(indices.to_numpy())))
    strings = cut(data, starts.take(first), ends.take(first))
    return pa.DictionaryArray.from_arrays(indices, strings, safe=False)


@compiled(checked=False)
def _hashes(data: Bytes, words: Keys, starts: Ints, ends: Ints) -> Keys:
    hashes = np.empty(len(starts), np.uint64)
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        state = np.uint64(end - start) * _MIXER
        if end - start < 8:
            for at in range(start, end):
                state = (state ^ np.uint64(data[at])) * _MIXER
        else:
            for at in range(start, end, 8):
                state = (state ^ words[min(at, end - 8)]) * _MIXER
                state = (state ^ state >> np.uint64(32)) * _MIXER
        hashes[span] = state
    return hashes
