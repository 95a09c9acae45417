"""The names that entities go by across the wiki, as sorted keys."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Ints,
    appended,
    expand,
    offsets_of,
    run_starts,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keytables import Columns, first_rows, key_order, merged
from wikiner_build.base.titles import without_qualifier
from wikiner_build.kb import NameOrigin, Store
from wikiner_build.labelling.words.naming import Naming

MAX_NAMESAKES = 200
_BATCH = 500_000


class Origin(IntEnum):
    TITLE = NameOrigin.TITLE
    SHORT_TITLE = NameOrigin.SHORT_TITLE
    REDIRECT = NameOrigin.REDIRECT
    KB_ALIAS = NameOrigin.ALIAS
    OWN_PAGE = 4  # coreference found it on the entity's page
    ANCHOR = 5


PAGE_TITLES = (Origin.TITLE, Origin.SHORT_TITLE)
TITLES_AND_REDIRECTS = (*PAGE_TITLES, Origin.REDIRECT)


@dataclass
class Aliases:
    key: Keys  # sorted
    entity: Ints
    origin: Ints
    links: Ints  # how many links have this anchor and target

    @staticmethod
    def of(key: Keys, entity: Ints, origin: Origin) -> "Aliases":
        origins = np.full(len(key), origin, np.int8)
        return Aliases(
            key, entity.astype(np.int32), origins, (origins == Origin.ANCHOR).astype(np.int32)
        )

    @staticmethod
    def merged(parts: Iterable["Aliases"]) -> "Aliases":
        """Sorted, with one row for each pair of a name and an entity."""
        none = Aliases.of(np.zeros(0, np.uint64), np.zeros(0, np.int32), Origin.TITLE)
        tables = ((p.key, p.entity, p.origin, p.links) for p in chain([none], parts))
        return Aliases(*merged(tables, _summed))

    def find(self, keys: Keys) -> tuple[Ints, Ints]:
        """All rows with the keys, as (place in `keys`, row)."""
        first = first_rows(self.key, keys)
        hits = np.flatnonzero(first >= 0)
        first, keys = first[hits], keys[hits]
        last = first + 1
        shared = np.flatnonzero(self.key.take(last, mode="clip") == keys)
        last[shared] = self._run_ends(first[shared], keys[shared])
        hit, row = expand(first, last)
        return hits[hit], row

    def _run_ends(self, first: Ints, keys: Keys) -> Ints:
        """By bisection, among the rows that are followed."""
        last = first
        for bit in reversed(range(MAX_NAMESAKES.bit_length())):
            last = last + ((self.key.take(last + (1 << bit), mode="clip") == keys) << bit)
        return np.asarray(np.minimum(np.minimum(last + 1, first + MAX_NAMESAKES), len(self.key)))


def title_aliases(titles: pa.Array, first_number: int, naming: Naming) -> Iterator[Aliases]:
    """Each title as it is, without its qualifier, and in the short forms of one with a comma.

    A redirect's names have its own number for their entity.
    """
    for first in range(0, len(titles), _BATCH):
        batch = titles.slice(first, _BATCH)
        numbers = first_number + first + np.arange(len(batch))
        qualified = to_numpy(pc.ends_with(batch, ")"))
        comma = to_numpy(pc.match_substring(batch, ", "))
        yield Aliases.of(naming.keys(batch), numbers, Origin.TITLE)
        for rows, names in (
            (qualified, without_qualifier(batch.filter(qualified))),
            *((comma, short) for short in naming.short_names(batch.filter(comma))),
        ):
            yield Aliases.of(naming.keys(names), numbers[rows], Origin.SHORT_TITLE)


def kb_aliases(store: Store, naming: Naming) -> Iterator[Aliases]:
    for first in range(0, len(store.alias_rows), _BATCH):
        keys = naming.keys(store.aliases.slice(first, _BATCH))
        yield Aliases.of(keys, store.alias_rows[first : first + _BATCH], Origin.KB_ALIAS)


def _summed(key: Keys, entity: Ints, origin: Ints, links: Ints) -> Columns:
    order = key_order(key)
    key = key.take(order)
    pairs = offsets_of(run_starts(key))[1:] << 32 | entity.take(order)
    within = np.argsort(pairs, kind="stable")  # nearly sorted already
    order, first = order.take(within), np.flatnonzero(run_starts(pairs.take(within)))
    counts = np.diff(offsets_of(links.take(order))[appended(first, len(order))]).astype(np.int32)
    lowest = np.minimum.reduceat(origin.take(order), first)
    return key.take(first), entity.take(order.take(first)), lowest, counts
