"""Which pages link to which. The lists lie in one flat file, which workers map."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from wikiner_build.arrays import Bools, Ints, distinct, expand, offsets_of, owners
from wikiner_build.kb import Store

MAX_OUT_LINKS = 1_000  # followed from one page; time grows with the sum, never with pairs
_MAX_INVERSE_RELATIONS = 50  # "born in Paris" holds of too many to say anything of Paris
_BATCH_ROWS = 500_000
_SIEVE_MASK = (1 << 18) - 1  # small enough for the processor's cache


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
    return {"row": row, "byte_offsets": offsets_of(np.concatenate(lengths)) * 4}


@dataclass
class LinkGraph:
    row: Ints  # per entity: the number of its list; list 0 is empty
    byte_offsets: Ints  # of the lists in `target`
    target: Ints

    def within_two_hops(self, out: OutLinks, page: Ints, entity: Ints) -> Bools:
        """Whether a page that `page` (a place in `out`; sorted) links to links to the entity."""
        found = np.zeros(len(page), bool)
        asked = np.searchsorted(page, np.arange(len(out.page) + 1)).tolist()
        # Arrow joins lists fastest if it takes them for strings.
        buffers = [None, pa.py_buffer(self.byte_offsets), pa.py_buffer(self.target)]
        lists = pa.Array.from_buffers(pa.large_binary(), len(self.byte_offsets) - 1, buffers)
        row = self.row.take(out.target)
        linked = offsets_of(row > 0)[offsets_of(out.degree)].tolist()
        followed, sieve = pa.array(row[row > 0]), np.zeros(_SIEVE_MASK + 1, bool)
        for rows, (first, last) in zip(pairwise(asked), pairwise(linked), strict=True):
            if rows[0] == rows[1] or first == last:
                continue
            reached = np.frombuffer(lists.take(followed[first:last]).buffers()[2], np.int32)
            wanted = entity[slice(*rows)]
            # Tens of thousands are reached; only those that look like a wanted one get sorted.
            sieve[wanted & _SIEVE_MASK] = True
            likely = np.sort(reached.compress(sieve.take(reached & _SIEVE_MASK)))
            sieve[wanted & _SIEVE_MASK] = False
            if len(likely):
                found[slice(*rows)] = (
                    likely.take(likely.searchsorted(wanted), mode="clip") == wanted
                )
        return found
