"""Which relations hold between two entities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Bools, Ints, distinct, expand, take_or
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.kb.store import Store
from wikiner_build.relations.names import RelationNames, Signatures

# What the source says of a title. In infoboxes, only the article that has one is described.
UNKNOWN, NAMED, DESCRIBED = range(3)


class Edges(NamedTuple):
    """Laid out as in a store: each fact stands at both its ends, in the order of the targets."""

    keys: Keys  # of the titles, sorted
    offsets: Ints
    targets: Ints
    ids: Ints  # twice the number of the spelling, and one more at the fact's object
    standing: Ints  # by title: UNKNOWN, NAMED or DESCRIBED


@dataclass
class RelationFacts:
    edges: Edges
    names: list[str]
    relation: Ints  # by id: its place in `names`
    forward: Bools  # by id: whether the row that has it is the head
    symmetric: Bools  # by id
    signatures: Signatures  # by place in `names`

    @staticmethod
    def of(edges: Edges, spellings: Sequence[str], names: RelationNames) -> "RelationFacts":
        named = [names.of(spelling) for spelling in spellings]
        number = {name: n for n, name in enumerate(sorted({name for name, _ in named}))}
        relation = np.repeat(np.array([number[name] for name, _ in named], np.int64), 2)
        forward = np.array([way for _, turned in named for way in (not turned, turned)], bool)
        symmetric = np.array([name in names.symmetric for name in number], bool)[relation]
        return RelationFacts(
            edges, list(number), relation, forward, symmetric, names.signatures([*number])
        )

    @staticmethod
    def of_store(store: Store, names: RelationNames) -> "RelationFacts":
        edges = store.keys, store.relation_offsets, store.relation_targets, store.relation_ids
        is_entity = store.redirect == np.arange(len(store), dtype=np.int32)
        standing = np.where(is_entity, np.int8(DESCRIBED), np.int8(UNKNOWN))
        return RelationFacts.of(Edges(*edges, standing), store.relation_names[::2], names)

    def rows(self, titles: pa.Array | list[str]) -> Ints:
        """-1 for an unknown title."""
        return first_rows(self.edges.keys, string_keys(titles))

    def knows(self, rows: Ints) -> Bools:
        known: Bools = take_or(self.edges.standing, rows, UNKNOWN) != UNKNOWN
        return known

    def covers(self, rows: Ints, others: Ints) -> Bools:
        """Whether the source could have related each pair, so that its silence means something."""
        a, b = (take_or(self.edges.standing, side, UNKNOWN) for side in (rows, others))
        covered: Bools = (np.minimum(a, b) >= NAMED) & (np.maximum(a, b) == DESCRIBED)
        return covered

    def between(self, rows: Ints, others: Ints) -> tuple[Ints, Ints, Bools]:
        """Each fact once: the place of its pair, its relation, and whether `rows` has its head.

        A symmetric relation gives a fact in each direction.
        """
        ends = (side.astype(np.int64, copy=False) for side in (rows, others))
        place, edge = expand(*_edge_ranges(self.edges.offsets, self.edges.targets, *ends))
        ids, width = self.edges.ids[edge], 2 * max(len(self.names), 1)
        packed = place * width + 2 * self.relation[ids] + self.forward[ids]
        packed = distinct(np.concatenate([packed, packed[self.symmetric[ids]] ^ 1]))
        return packed // width, packed % width // 2, packed % 2 == 1

    def suit(self, relation: Ints, forward: Bools, classes: Ints, others: Ints) -> Bools:
        """Which facts of `between` have ends of the classes that their relation's name requires.

        A source may use one spelling in several senses, as for a player's team and a league's.
        """
        ends = np.where(forward, classes, others), np.where(forward, others, classes)
        return self.signatures.allow(relation, *ends)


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
