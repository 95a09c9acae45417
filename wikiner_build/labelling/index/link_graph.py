"""Which pages link to which. The lists lie in one flat file, which workers map."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from wikiner_build.base.columnar.arrays import Ints, distinct, expand, offsets_of, owners
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.kb import Store

MAX_OUT_LINKS = 1_000  # followed from one page; time grows with the sum, never with pairs
_MAX_INVERSE_RELATIONS = 50  # "born in Paris" holds of too many to say anything of Paris
_MOST_COMPARED = 200
_BATCH_ROWS = 500_000
_SLOTS = 1 << 16  # few enough for the processor's cache


@dataclass
class OutLinks:
    """The distinct entities that each of several pages links to."""

    page: Ints  # entities
    degree: Ints
    target: Ints

    @staticmethod
    def of(pages: Ints, owner: Ints, target: Ints) -> "OutLinks":
        """`owner` are places in `pages`."""
        pairs = distinct(owner.astype(np.int64) << 32 | target)
        return OutLinks(
            pages,
            np.bincount(pairs >> 32, minlength=len(pages)),
            (pairs & 0xFFFFFFFF).astype(np.int32),
        )


def relation_links(store: Store, redirect: Ints) -> Iterator[OutLinks]:
    """The knowledge base's relations, to stand in for the links of pages outside the dump."""
    for first in range(0, len(store), _BATCH_ROWS):
        offsets = store.relation_offsets[first : first + _BATCH_ROWS + 1]
        facts, owner = slice(offsets[0], offsets[-1]), owners(offsets)
        kept = (store.relation_ids[facts] & 1 == 0) | (np.diff(offsets) <= _MAX_INVERSE_RELATIONS)[
            owner
        ]
        pages = np.arange(first, first + len(offsets) - 1)
        yield OutLinks.of(pages, owner[kept], redirect[store.relation_targets[facts][kept]])


def write_lists(parts: Iterable[OutLinks], entities: int, file: BinaryIO) -> dict[str, Ints]:
    """Writes a graph's `target`, and gives its other columns. A page's last list counts."""
    row, lengths, rows = np.zeros(entities, np.int32), [np.zeros(1, np.int16)], 1
    for out in parts:
        offsets, degree = offsets_of(out.degree), np.minimum(out.degree, MAX_OUT_LINKS)
        file.write(np.delete(out.target, expand(offsets[:-1] + degree, offsets[1:])[1]).data)
        listed = np.flatnonzero(degree > 0)
        number = np.zeros(len(degree), np.int32)
        number[listed] = rows + np.arange(len(listed))
        row[out.page] = number
        lengths.append(degree[listed].astype(np.int16))
        rows += len(listed)
    return {"row": row, "offsets": offsets_of(np.concatenate(lengths))}


@dataclass
class LinkGraph:
    row: Ints  # per entity: the number of its list; list 0 is empty
    offsets: Ints  # of the lists in `target`
    target: Ints

    def degree(self, entity: Ints) -> Ints:
        row = self.row.take(entity)
        return np.asarray(self.offsets.take(row + 1) - self.offsets.take(row))

    def shared_targets(self, out: OutLinks, page: Ints, entity: Ints) -> Ints:
        """How many pages both the entity and `page` (a place in `out`) link to."""
        first = self.offsets.take(self.row.take(entity))
        owner, at = expand(first, first + np.minimum(self.degree(entity), _MOST_COMPARED))
        linked = pair_keys(np.repeat(np.arange(len(out.page)), out.degree), out.target)
        shared = contains(linked, pair_keys(page[owner], self.target[at]))
        return np.bincount(owner[shared], minlength=len(entity))

    def two_hop_paths(self, out: OutLinks, page: Ints, entity: Ints) -> Ints:
        """How many pages that `page` (a place in `out`; sorted) links to link to the entity."""
        asked = np.searchsorted(page, np.arange(len(out.page) + 1))
        lists = self.row.take(out.target).astype(np.int64)
        bounds = self.offsets.take(lists), self.offsets.take(lists + 1)
        return _reached(self.target, *bounds, offsets_of(out.degree), entity, asked)


@compiled()
def _reached(
    target: Ints, starts: Ints, ends: Ints, lists_of_page: Ints, wanted: Ints, wanted_of_page: Ints
) -> Ints:
    """Tens of thousands are reached from a page, so its few wanted go into a small hash table."""
    first, following = np.full(_SLOTS, -1, np.int32), np.empty(len(wanted), np.int32)
    same_as, found = np.empty(len(wanted), np.int32), np.zeros(len(wanted), np.int32)
    for page in range(len(wanted_of_page) - 1):
        rows = range(wanted_of_page[page], wanted_of_page[page + 1])
        for row in rows:
            slot = wanted[row] & _SLOTS - 1
            twin = first[slot]
            while twin >= 0 and wanted[twin] != wanted[row]:
                twin = following[twin]
            if twin < 0:
                following[row], first[slot] = first[slot], row
            same_as[row] = row if twin < 0 else twin
        for link in range(lists_of_page[page], lists_of_page[page + 1] * (len(rows) > 0)):
            for entity in target[starts[link] : ends[link]]:
                candidate = first[entity & _SLOTS - 1]
                while candidate >= 0:
                    found[candidate] += wanted[candidate] == entity
                    candidate = following[candidate]
        for row in rows:
            found[row], first[wanted[row] & _SLOTS - 1] = found[same_as[row]], -1
    return found
