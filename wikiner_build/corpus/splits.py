"""Which split an article belongs to. It depends on the article's id alone."""

import numpy as np

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.keys import Keys

SPLITS = ("train", "dev", "test")


def scrambled(numbers: Ints) -> Keys:
    """SplitMix64: looks random, is the same everywhere, and keeps different numbers apart."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed


def split_of(article_ids: Ints, dev: float, test: float) -> Ints:
    """Places in SPLITS."""
    share = (scrambled(article_ids) >> np.uint64(11)) / 2.0**53
    return np.select([share < test, share >= 1 - dev], [2, 1], 0).astype(np.int8)
