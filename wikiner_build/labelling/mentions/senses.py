"""The entities that each span could name, anywhere in the wiki."""

from dataclasses import dataclass, replace

import numpy as np

from wikiner_build.base.columnar.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    expand,
    is_in,
    offsets_of,
    rows_of,
    run_starts,
)
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.labelling.index.aliases import PAGE_TITLES, TITLES_AND_REDIRECTS, Aliases, Origin

# What a name is worth to an entity by its origin, counted in links. The page that has the bare
# title is Wikipedia's primary topic.
_WORTH = {Origin.TITLE: 3, Origin.REDIRECT: 3, Origin.KB_ALIAS: 0.5, Origin.SHORT_TITLE: 0.3}
_DOMINANT_SHARE = 0.75
_MANY_LINKS = 10  # with these, half suffices: "UK" goes to the charts too


@dataclass
class Senses:
    """A row for each pair of a span and an entity that bears its name, in order of span."""

    span: Ints
    entity: Ints
    origin: Ints
    links: Ints  # with this name as their anchor and this entity as their target
    share: Floats  # of the name's links, titles counting as some
    dominant: Bools  # the name mostly means this entity

    @property
    def titled(self) -> Bools:
        """Whether the name is a title or a redirect, and no mere alias."""
        return is_in(self.origin, TITLES_AND_REDIRECTS)

    @property
    def stray(self) -> Bools:
        """Whether only some anchors give the entity this name."""
        return np.asarray((self.origin == Origin.ANCHOR) & ~self.dominant)

    def __getitem__(self, rows: Ints | Bools) -> "Senses":
        return Senses(**rows_of(vars(self), rows))

    def rows_for(self, spans: Ints) -> tuple[Ints, Ints]:
        """All senses of these spans, which may repeat, as (place in `spans`, row)."""
        offsets = offsets_of(np.bincount(self.span, minlength=spans.max(initial=0) + 1))
        return expand(offsets.take(spans), offsets.take(spans + 1))


def senses_of(span_keys: Keys, tables: list[Aliases], redirect: Ints) -> Senses:
    senses, name = distinct_senses(span_keys, tables, redirect)
    span, row = senses.rows_for(name)
    return replace(senses[row], span=span)


def distinct_senses(span_keys: Keys, tables: list[Aliases], redirect: Ints) -> tuple[Senses, Ints]:
    """The senses of each different name, and the name of each span. A name may have hundreds."""
    keys = distinct(span_keys)  # in order, they are found faster in large tables
    parts = []
    for table in tables:
        name, row = table.find(keys)
        title, origin = table.entity[row], table.origin[row]
        entity = redirect.take(title)
        origin[(entity != title) & is_in(origin, PAGE_TITLES)] = Origin.REDIRECT
        parts.append((name, entity, origin, table.links.take(row)))
    name, entity, origin, links = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.argsort(name << 35 | entity.astype(np.int64) << 3 | origin, kind="stable")
    first = run_starts(name.take(order)) | run_starts(entity.take(order))
    links = np.bincount(offsets_of(first)[1:] - 1, links[order]).astype(np.int64)
    order = order.compress(first)
    name, entity, origin = name.take(order), entity.take(order), origin.take(order)

    weight = links + np.array([_WORTH.get(each, 0) for each in Origin])[origin]
    share = weight / np.maximum(np.bincount(name, weight, len(keys))[name], 0.3)
    dominant = (share >= _DOMINANT_SHARE) | (share > 0.5) & (links > _MANY_LINKS)
    return Senses(name, entity, origin, links, share, dominant), KeySet(keys).find(span_keys)
