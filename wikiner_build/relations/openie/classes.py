"""The classes of the seeds' two ends, which the names of a rewritten text must have too."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Bools, distinct, to_numpy
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.relations.openie.gaps import sides, title_keys
from wikiner_build.relations.openie.scoring import oriented

_LEAST_SHARE = 0.05  # of the seeds; a rarer class is mostly a wrong link


@dataclass(frozen=True)
class SeedClasses:
    """A pattern such as "X left Y" is about membership only if Y is a group."""

    usual: Bools  # for X and for Y, by class
    titles: list[Keys]  # by class: the corpus's entities that have it, sorted

    @staticmethod
    def of(files: list[Path], pairs: KeySet) -> "SeedClasses":
        counts = np.zeros((2, len(CLASSES)), int)
        titles: list[list[Keys]] = [[] for _ in CLASSES]
        for _, backward, gaps in oriented(files):
            is_seed = pairs.has(to_numpy(gaps["pair"]))
            ends = [to_numpy(gaps[f"{side}_class"]) for side in sides(backward)]
            for count, classes in zip(counts, ends, strict=True):
                count += np.bincount(classes[is_seed] + 1, minlength=len(CLASSES) + 1)[1:]
            keys = title_keys(gaps[sides(backward)[0]])
            for code, found in enumerate(titles):
                found.append(distinct(keys[ends[0] == code]))
        usual = counts >= _LEAST_SHARE * counts.sum(1, keepdims=True)
        return SeedClasses(usual, [distinct(np.concatenate(found)) for found in titles])

    def suit(self, gaps: pa.Table, backward: bool) -> Bools:
        """A name has its tagged class, or else those of its title in the corpus, or else any."""
        suits = np.ones(len(gaps), bool)
        for usual, side in zip(self.usual, sides(backward), strict=True):
            keys, tagged = title_keys(gaps[side]), to_numpy(gaps[f"{side}_class"])
            known = np.array([first_rows(titles, keys) >= 0 for titles in self.titles])
            by_title = known[usual].any(0) | ~known.any(0)
            suits &= np.where(tagged < 0, by_title, usual[tagged])
        return suits
