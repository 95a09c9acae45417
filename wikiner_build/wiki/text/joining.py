"""Puts tokens together again."""

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import (
    Bools,
    Bytes,
    Ints,
    offsets_of,
    string_bytes,
    strings_from,
)
from wikiner_build.base.columnar.compiled import compiled

_BLOCK = 16  # most words fit, and so are copied without a test for their end


def joined_words(
    vocabulary: pa.Array, words: Ints, spaced: Bools, starts: Ints, ends: Ints
) -> pa.Array:
    letters, word_offsets = string_bytes(vocabulary)
    tokens = word_offsets, words, spaced, starts.astype(np.int64), ends.astype(np.int64)
    offsets = offsets_of(_sizes(*tokens))  # which also checks every place that `_write` reads
    data = np.empty(offsets[-1] + _BLOCK, np.uint8)
    _write(data, np.pad(letters, (0, _BLOCK)), *tokens)
    return strings_from(data, offsets)


@compiled()
def _sizes(word_offsets: Ints, words: Ints, spaced: Bools, starts: Ints, ends: Ints) -> Ints:
    sizes = np.empty(len(starts), np.int64)
    for span in range(len(starts)):
        size = 0
        for token in range(starts[span], ends[span]):
            size += word_offsets[words[token] + 1] - word_offsets[words[token]]
            size += int(spaced[token] & (token > starts[span]))
        sizes[span] = size
    return sizes


@compiled("data", checked=False)
def _write(
    data: Bytes,
    letters: Bytes,
    word_offsets: Ints,
    words: Ints,
    spaced: Bools,
    starts: Ints,
    ends: Ints,
) -> None:
    size = 0
    for span in range(len(starts)):
        for token in range(starts[span], ends[span]):
            data[size] = 32
            size += int(spaced[token] & (token > starts[span]))
            first, end = word_offsets[words[token]], word_offsets[words[token] + 1]
            for block in range(0, end - first, _BLOCK):
                for at in range(_BLOCK):
                    data[np.uint64(size + block + at)] = letters[np.uint64(first + block + at)]
            size += end - first
