"""How many titles of each class start with a word, and how many end with it."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Floats, to_numpy
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.base.records import CLASSES
from wikiner_build.labelling.index.aliases import Aliases, Origin
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.naming import Naming

_BATCH = 500_000


def name_words(index: Index, naming: Naming) -> Aliases:
    """In place of an entity, a row has a column of `word_counts`."""

    def parts() -> Iterator[Aliases]:
        for first in range(0, len(index.type), _BATCH):
            titles = np.arange(first, min(first + _BATCH, len(index.type)))
            coarse = index.coarse(index.type[titles])
            kept = has_class(coarse) & (index.redirect[titles] == titles)
            words = pc.split_pattern(naming.names(index.titles.texts(titles[kept])), " ")
            bounds = to_numpy(words.offsets)
            several = np.diff(bounds) > 1
            for side, at in enumerate((bounds[:-1], bounds[1:] - 1)):
                keys = string_keys(naming.spelt(words.values.take(at[several])))
                yield Aliases.of(keys, 2 * (coarse[kept][several] - 1) + side, Origin.ANCHOR)

    return Aliases.merged(parts())


def word_counts(table: Aliases, words: Keys) -> Floats:
    first, place = grouped(words)
    counts = np.zeros((len(first), 2 * len(CLASSES)), np.float32)
    word, row = table.find(words[first])
    counts[word, table.entity[row]] = table.links[row]
    return counts.take(place, axis=0)
