"""Tells which shards may hold an article, so that finding one does not open them all.

The file is a sorted array: the CRC-32 of a title without letter case, above its shard's number.
It only gives hints. Readers check them, and go through every shard if they lead nowhere.
"""

from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import expand
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.files import write_array

TITLE_INDEX = "_titles.npy"
_SHARD_BITS = np.uint64(2**32 - 1)


def write_title_index(folder: Path, titles_by_shard: Iterable[pa.Array]) -> None:
    shards = [_keys(titles.to_pylist()) | np.uint64(n) for n, titles in enumerate(titles_by_shard)]
    write_array(folder / TITLE_INDEX, np.sort(np.concatenate([_keys([]), *shards])))


def likely_shards(folder: Path, titles: Iterable[str]) -> set[int]:
    """Empty if the index is missing or unreadable."""
    keys = _keys(titles)
    try:
        index = np.load(folder / TITLE_INDEX, mmap_mode="r")
        _, at = expand(index.searchsorted(keys), index.searchsorted(keys | _SHARD_BITS, "right"))
        return set((index[at] & _SHARD_BITS).tolist())
    except Exception:  # NumPy has many errors for a damaged header
        return set()


def _keys(titles: Iterable[str]) -> Keys:
    sums = [crc32(title.casefold().encode(errors="replace")) for title in titles]
    return np.array(sums, np.uint64) << np.uint64(32)
