"""Finds sentences that are the same, or are filled into the same template, by 64-bit keys."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    covered,
    first_of_run,
    matching,
    run_starts,
    to_numpy,
)
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, string_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.files import naming
from wikiner_build.corpus.flat import Flat
from wikiner_build.corpus.splits import scrambled

_RECORD = np.dtype([("key", np.uint64), ("row", np.int64), ("split", np.int8)])
ROWS_PER_BUCKET = 1 << 21
_NAME, _NUMBER = scrambled(np.arange(2))


def _wording(texts: pa.Array) -> pa.Array:
    """Letters and digits in lower case: what all tokenisers leave alike."""
    texts = pc.utf8_lower(pc.utf8_normalize(texts, "NFKD"))
    return pc.replace_substring_regex(texts, r"-[lr][rsc]b-|[^\pL\pN]", "")


class Wordings:
    """The sentences of a shard by their wording, whatever their tokens."""

    def __init__(self, flat: Flat) -> None:
        words = _wording(flat.vocabulary)
        self._joined = JoinedKeys(string_keys(words), to_numpy(pc.binary_length(words)), flat.words)
        self._offsets = flat.offsets
        self.keys = self._joined.of(flat.offsets[:-1], flat.offsets[1:])

    def among(self, passages: Keys) -> Bools:
        """Which sentences are one of the passages, alone or together with a neighbour."""
        found = contains(passages, self.keys)
        pairs = contains(passages, self._joined.of(self._offsets[:-2], self._offsets[2:]))
        found[:-1] |= pairs
        found[1:] |= pairs
        return found


def passage_keys(tokens: pa.ListArray) -> Keys:
    """Of each sentence and each two in a row, since others may cut sentences elsewhere."""
    words = _wording(pc.binary_join(tokens, " "))
    pairs = pc.binary_join_element_wise(words[:-1], words[1:], "")
    return np.concatenate([string_keys(words), string_keys(pairs)])


def template_keys(flat: Flat) -> Keys:
    """Of each sentence, with one blank for a name, and another for a date or a number."""
    is_number = matching(flat.vocabulary, r"\p{Nd}")
    word_keys = np.where(is_number, _NUMBER, scrambled(string_keys(flat.vocabulary)))
    keys = word_keys.take(flat.words)
    is_name = flat.has("kind", ["name"])
    blank = is_name | flat.has("kind", ["date"])
    keys[flat.start[blank]] = np.where(is_name[blank], _NAME, _NUMBER)
    inside = covered(len(keys), flat.start[blank] + 1, flat.end[blank])
    keys[inside] = 0
    return JoinedKeys(keys, ~inside).of(flat.offsets[:-1], flat.offsets[1:])


class Buckets:
    """Keys of rows, spread over files so that equal keys share one and each fits in memory."""

    def __init__(self, folder: Path, rows: int) -> None:
        folder.mkdir()
        self._files = [folder / str(number) for number in range(rows // ROWS_PER_BUCKET + 1)]
        self._waiting = [np.empty(0, _RECORD)]

    def add(self, keys: Keys, rows: Ints, splits: Ints) -> None:
        records = np.empty(len(keys), _RECORD)
        records["key"], records["row"], records["split"] = keys, rows, splits
        self._waiting.append(records)
        if sum(map(len, self._waiting)) >= ROWS_PER_BUCKET // 4:
            self._write()

    def _write(self) -> None:
        """For many shards at once, since it opens every file."""
        records, self._waiting = np.concatenate(self._waiting), [np.empty(0, _RECORD)]
        bucket = (scrambled(records["key"]) % np.uint64(len(self._files))).astype(np.int32)
        ends = np.cumsum(np.bincount(bucket, minlength=len(self._files)))
        parts = np.split(records[np.argsort(bucket, kind="stable")], ends[:-1])
        for path, part in zip(self._files, parts, strict=True):
            with naming(path), path.open("ab") as file:
                file.write(part.data)

    def in_later_split(self) -> Iterator[Ints]:
        """The rows whose key an earlier split has too."""
        for keys, rows, splits in self._shared():
            order = np.lexsort((splits, keys))
            splits = splits[order]
            yield rows[order][splits != splits[first_of_run(keys[order])]]

    def past_cap(self, cap: int, left_out: Ints) -> Iterator[Ints]:
        """All but `cap` rows of each key. Those that stay are drawn from the whole dump."""
        for keys, rows, _ in self._shared():
            still_in = left_out[rows] == 0
            keys, rows = keys[still_in], rows[still_in]
            order = np.lexsort((scrambled(~rows), keys))
            yield rows[order][np.arange(len(rows)) - first_of_run(keys[order]) >= cap]

    def _shared(self) -> Iterator[tuple[Keys, Ints, Ints]]:
        """Bucket by bucket, the few records whose key occurs more than once."""
        self._write()
        for path in self._files:
            records = np.fromfile(path, _RECORD)
            keys = np.sort(records["key"])
            records = records[contains(keys[~run_starts(keys)], records["key"].copy())]
            yield records["key"], records["row"], records["split"]
