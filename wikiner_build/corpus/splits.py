"""Which split an article belongs to. It depends on the article's id alone."""

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints, to_numpy
from wikiner_build.base.columnar.keys import Keys, mixed

SPLITS = ("train", "dev", "test")


def scrambled(numbers: Ints) -> Keys:
    """SplitMix64: looks random, is the same everywhere, and keeps different numbers apart."""
    return mixed(numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15))


def split_of(article_ids: Ints, dev: float, test: float) -> Ints:
    """Places in SPLITS."""
    share = (scrambled(article_ids) >> np.uint64(11)) / 2.0**53
    return np.select([share < test, share >= 1 - dev], [2, 1], 0).astype(np.int8)


def by_split(rows: pa.Table) -> dict[str, pa.Table]:
    """The rows of each split that has any, without their column `split`."""
    split, rows = to_numpy(rows["split"]), rows.drop_columns("split")
    parts = {name: rows.filter(split == code) for code, name in enumerate(SPLITS)}
    return {name: part for name, part in parts.items() if len(part)}
