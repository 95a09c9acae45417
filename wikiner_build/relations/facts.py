"""Which relations hold between two entities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.arrays import Bools, Ints, distinct, expand
from wikiner_build.compiled import compiled
from wikiner_build.kb.store import Store
from wikiner_build.keys import Keys, string_keys
from wikiner_build.keytables import first_rows
from wikiner_build.relations.names import RelationNames


class Edges(NamedTuple):
    """Laid out as in a store: each fact stands at both its ends, in the order of the targets."""

    keys: Keys  # of the titles, sorted
    offsets: Ints
    targets: Ints
    ids: Ints  # twice the number of the spelling, and one more at the fact's object


@dataclass
class Facts:
    edges: Edges
    names: list[str]
    _relation: Ints  # by id: its place in `names`
    _forward: Bools  # by id: whether the row that has it is the head

    @staticmethod
    def of(edges: Edges, spellings: Sequence[str], names: RelationNames) -> "Facts":
        named = [names.of(spelling) for spelling in spellings]
        number = {name: n for n, name in enumerate(sorted({name for name, _ in named}))}
        relation = np.repeat(np.array([number[name] for name, _ in named], np.int64), 2)
        forward = np.array([way for _, turned in named for way in (not turned, turned)], bool)
        return Facts(edges, list(number), relation, forward)

    @staticmethod
    def of_store(store: Store, names: RelationNames) -> "Facts":
        edges = store.keys, store.relation_offsets, store.relation_targets, store.relation_ids
        return Facts.of(Edges(*edges), store.relation_names[::2], names)

    def rows(self, titles: pa.Array | list[str]) -> Ints:
        """-1 for an unknown title."""
        return first_rows(self.edges.keys, string_keys(titles))

    def between(self, rows: Ints, others: Ints) -> tuple[Ints, Ints, Bools]:
        """Each fact once: the place of its pair, its relation, and whether `rows` has its head."""
        ends = (side.astype(np.int64, copy=False) for side in (rows, others))
        place, edge = expand(*_edge_ranges(self.edges.offsets, self.edges.targets, *ends))
        ids, width = self.edges.ids[edge], 2 * max(len(self.names), 1)
        packed = distinct(place * width + 2 * self._relation[ids] + self._forward[ids])
        return packed // width, packed % width // 2, packed % 2 == 1


@compiled()
def _edge_ranges(offsets: Ints, targets: Ints, rows: Ints, others: Ints) -> tuple[Ints, Ints]:
    """By bisection, so that a country with a million facts costs twenty steps."""
    starts, ends = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.int64)
    for pair in range(len(rows)):
        if rows[pair] >= 0 and others[pair] >= 0:
            low, last = offsets[rows[pair]], offsets[rows[pair] + 1]
            high = last
            while low < high:
                middle = (low + high) // 2
                if targets[middle] < others[pair]:
                    low = middle + 1
                else:
                    high = middle
            while high < last and targets[high] == others[pair]:
                high += 1
            starts[pair], ends[pair] = low, high
    return starts, ends
