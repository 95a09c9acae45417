"""What the three kinds of pretraining share: their sentences, their names and counting."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Bools, to_numpy
from wikiner_build.corpus.flat import Flat, codes_of, places_in
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.selection.sentences import SelectedSentences

# Every sentence counts. A name has its most telling FIGER type, or else its class.
WHOLE_CORPUS = {
    "dev": 0,
    "test": 0,
    "labels": "figer",
    "coarse_fallback": True,
    "include_incomplete": True,
}
_COMMON_WORDS = 20


class Job(NamedTuple):
    selected: SelectedSentences
    work: Path  # for checkpoints
    files: Path  # for the result
    jobs: int | None
    quiet: bool


class Learnt(NamedTuple):
    """For the manifest."""

    settings: dict[str, Any]
    counts: dict[str, int]
    losses: Sequence[float] = ()


class TrustedNames:
    """`start`, `end`, `coarse` and `label` describe the names that can be trusted.

    The tokens of all other names, known or suspected, are `doubtful`.
    """

    def __init__(self, rows: pa.Table) -> None:
        self.flat = flat = Flat(rows)
        self.doubtful: Bools = to_numpy(rows["doubtful"].combine_chunks().flatten())
        label = codes_of(flat.field("label"))
        self.trusted: Bools = (label >= 0) & ~self.doubtful[flat.start]
        self.start, self.end = flat.start[self.trusted], flat.end[self.trusted]
        self.label = label[self.trusted]  # a place in `SelectedSentences.labels`
        self.coarse = places_in(flat.field("coarse"), CLASSES)[self.trusted]

    def random(self, *seed: int) -> np.random.Generator:
        """Chance that does not depend on the order in which threads take the shards."""
        return np.random.default_rng([*seed, abs(self.flat.rows["article_id"][0].as_py())])

    def common_words(self) -> list[str]:
        uses = np.bincount(self.flat.words).tolist()
        counts = Counter(dict(zip(self.flat.vocabulary.to_pylist(), uses, strict=False)))
        return [word for word, _ in counts.most_common(200) if word.islower()][:_COMMON_WORDS]


class Tally:
    """Adds up the column `count`. Past `most` different rows, the rarest so far are forgotten."""

    def __init__(self, keys: Sequence[str], most: int) -> None:
        self._keys, self._most = list(keys), most
        self._held: list[pa.Table] = []

    def add(self, rows: pa.Table) -> None:
        self._held.append(rows.select([*self._keys, "count"]))
        if sum(map(len, self._held)) > 2 * self._most:
            self._held = [self.total()]

    def total(self) -> pa.Table:
        """The most frequent first."""
        groups = pa.concat_tables(self._held).group_by(self._keys, use_threads=False)
        sums = groups.aggregate([("count", "sum")]).rename_columns({"count_sum": "count"})
        order = np.argsort(-to_numpy(sums["count"]), kind="stable")[: self._most]
        return sums.select([*self._keys, "count"]).take(order).combine_chunks()
