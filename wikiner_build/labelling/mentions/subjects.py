"""What each article of a shard is about."""

from dataclasses import dataclass

import pyarrow as pa

from wikiner_build.base.columnar.arrays import Bools, Ints


@dataclass
class Subjects:
    title: pa.Array
    entity: Ints
    type: Ints
    gender: Ints  # 1 male, 2 female, 0 unknown
    plural: Bools
    nouns: pa.Array  # lists of the lower-case nouns that describe it, best first
