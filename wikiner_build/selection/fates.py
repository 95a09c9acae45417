"""Keeps each sentence's fate and split in two bytes, and thins out those left by sampling."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from wikiner_build.base.columnar.arrays import Ints, offsets_of
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.errors import InputError
from wikiner_build.corpus.splits import SPLITS, scrambled
from wikiner_build.selection.options import Selection
from wikiner_build.selection.teaching import Candidates

# Why a sentence is left out, in the order in which that is tried: its words, and the remedy.
_REASONS = {
    "title": ("article not chosen", "check the titles: they are those of the articles in the dump"),
    "about": ("article about something else", "check --about; entities.parquet has the types"),
    "incomplete": (
        "not complete",
        "build from more articles or with --kb, or pass --include-incomplete",
    ),
    "undecided": (
        "too little known for the label set",
        "see `wikiner-build labels`, and add types that tell the labels apart",
    ),
    "class": ("name of another class", "add --classes, or pass --keep-filtered"),
    "source": ("name from another source", "add --sources, or pass --keep-filtered"),
    "confidence": ("name with too little confidence", "lower --min-confidence"),
    "label": ("name without a fine label", "pass --coarse-fallback"),
    "nameless": ("no name", "leave out --with-names"),
    "excluded": ("in an excluded file", "check --exclude"),
    "split": ("also in another split", ""),
    "repeat": ("repeated or templated", ""),
    "sample": ("not sampled", ""),
}
CODES = {reason: code for code, reason in enumerate(_REASONS, 1)}
TRAIN = SPLITS.index("train")


class Fates:
    def __init__(self, files: Sequence[Path], selection: Selection) -> None:
        self._files, self._selection = files, selection
        sizes = [pq.read_metadata(file).num_rows for file in files]
        self.first_row = offsets_of(np.array(sizes, np.int64))
        self.codes = np.zeros(self.first_row[-1], np.uint8)  # 0 if kept, or one of CODES
        self._splits = np.zeros(len(self.codes), np.int8)

    def of(self, shard: int) -> Ints:
        return self.codes[self.first_row[shard] : self.first_row[shard + 1]]

    def splits(self, shard: int) -> Ints:
        return self._splits[self.first_row[shard] : self.first_row[shard + 1]]

    def kept_rows(self, shard: int) -> Ints:
        return np.asarray(np.flatnonzero(self.of(shard) == 0) + self.first_row[shard])

    def kept_in(self, split: int) -> int:
        return int(np.count_nonzero((self.codes == 0) & (self._splits == split)))

    def draw(self, size: int) -> None:
        """Keeps the sentences with the lowest lots, so a larger sample holds a smaller one.

        The lowest of each split goes before all others, so that sampling empties no split.
        """
        salt, top = scrambled(np.array([self._selection.seed])), np.uint64(48)

        def lots_of(rows: Ints) -> Keys:
            return scrambled(rows.astype(np.uint64) + salt)

        shards = range(len(self._files))
        lowest = np.full(len(SPLITS), np.iinfo(np.uint64).max, np.uint64)
        for shard in shards:
            splits = self.splits(shard)[self.of(shard) == 0]
            np.minimum.at(lowest, splits, lots_of(self.kept_rows(shard)))

        def lots() -> Iterator[tuple[Ints, Keys]]:
            for rows in map(self.kept_rows, shards):
                drawn = lots_of(rows)
                for split, lot in enumerate(lowest):
                    drawn[drawn == lot] = split
                yield rows, drawn

        # Counting the lots by their top bits finds the limit without holding them all.
        counts = np.zeros(1 << 16, np.int64)
        for _, drawn in lots():
            counts += np.bincount((drawn >> top).astype(np.int64), minlength=len(counts))
        if counts.sum() > size:
            before = offsets_of(counts)
            edge = int(np.searchsorted(before, size)) - 1
            near = np.sort(np.concatenate([drawn[drawn >> top == edge] for _, drawn in lots()]))
            for rows, drawn in lots():
                self.codes[rows[drawn > near[size - before[edge] - 1]]] = CODES["sample"]

    def take_best(self, candidates: Candidates, size: int | None) -> None:
        """In the place of the train split. Dev and test stay random, so their scores are fair."""
        free, drawn = np.zeros(len(self.codes), bool), 0
        shards = [slice(*bounds) for bounds in pairwise(self.first_row)]
        for shard, rows in enumerate(shards):
            is_train, fates = self.splits(shard) == TRAIN, self.of(shard)
            drawn += int((is_train & (fates == 0)).sum())
            fates[is_train & (fates == CODES["sample"])] = 0
            free[rows] = is_train & (fates == 0)
        candidates.take_best(size or drawn, free)
        self.codes[free] = CODES["sample"]

    def count(self, build: str | Path) -> tuple[Counter[str], Counter[str]]:
        splits, fates = np.zeros(len(SPLITS), np.int64), np.zeros(len(CODES) + 1, np.int64)
        for shard in range(len(self._files)):
            splits += np.bincount(self.splits(shard)[self.of(shard) == 0], None, len(splits))
            fates += np.bincount(self.of(shard), None, len(fates))
        reasons = [(*_REASONS[why], int(fates[code])) for why, code in CODES.items() if fates[code]]
        if not splits.any():
            cause = ", ".join(f"{words} {count:,}" for words, _, count in reasons)
            raise InputError(
                f"cannot take a sentence from {build}",
                f"all are left out: {cause}" if reasons else "it has no sentence",
                reasons[-1][1] if reasons else "build from a dump that has articles",
            )
        counts = Counter(dict(zip(SPLITS, splits.tolist(), strict=True)))
        return counts, Counter({words: count for words, _, count in reasons})
