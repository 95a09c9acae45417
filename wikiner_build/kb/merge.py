"""Reads a store back as facts, so that it can be imported along with other input."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints, expand
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.kb.facts import FactKind, Facts, repeated, wiki_key
from wikiner_build.kb.runs import BATCH_ROWS
from wikiner_build.kb.store import Store


def facts_of(store: Store, untyped: Ints | None = None) -> Iterator[Facts]:
    """The hierarchy, and then one batch of rows after another. Some rows may lose their classes."""
    yield hierarchy_of(store)
    for first in range(0, len(store), BATCH_ROWS):
        yield _facts_of_rows(store, first, min(len(store), first + BATCH_ROWS), untyped)


def hierarchy_of(store: Store) -> Facts:
    facts = Facts()
    children, _ = expand(store.parent_offsets[:-1], store.parent_offsets[1:])
    facts.add_subclasses(*map(store.class_names.take, (children, store.parent_classes)))
    return facts


def add_numbers(facts: Facts, kind: FactKind, nodes: Keys, values: Ints) -> None:
    facts.add(kind, nodes[values != 0], values[values != 0].astype(np.uint64))


def add_classes(facts: Facts, store: Store, nodes: Keys, sets: Ints) -> None:
    owner, at = expand(store.set_offsets[sets], store.set_offsets[sets + 1])
    facts.add(FactKind.CLASS, nodes[owner], labels=store.class_names.take(store.set_classes[at]))


def forward_relations(store: Store, rows: Ints) -> tuple[Ints, Ints, pa.Array]:
    """Each relation's subject as a position in `rows`, its object's row, and its name."""
    owner, at = expand(store.relation_offsets[rows], store.relation_offsets[rows + 1])
    forward = store.relation_ids[at] % 2 == 0
    owner, at = owner[forward], at[forward]
    names = pa.array(store.relation_names, pa.string()).take(store.relation_ids[at])
    return owner, store.relation_targets[at], names


def _facts_of_rows(store: Store, first: int, end: int, untyped: Ints | None) -> Facts:
    facts = Facts()
    rows = np.arange(first, end)
    nodes = facts.add_titles(repeated(store.wiki, len(rows)), store.titles[first:end])
    of_wiki = wiki_key(store.wiki)

    moved = store.redirect[rows] != rows
    facts.add(FactKind.REDIRECT, nodes[moved], store.keys[store.redirect[rows[moved]]] ^ of_wiki)
    add_numbers(facts, FactKind.GENDER, nodes, store.gender[rows])
    add_numbers(facts, FactKind.WIKIDATA, nodes, store.wikidata[rows])
    sets = store.class_set[rows]
    add_classes(facts, store, nodes, sets if untyped is None else sets * ~np.isin(rows, untyped))
    owner, targets, names = forward_relations(store, rows)
    facts.add(FactKind.RELATION, nodes[owner], store.keys[targets] ^ of_wiki, names)

    low, high = np.searchsorted(store.alias_rows, [first, end]).tolist()
    owner = store.alias_rows[low:high] - first
    facts.add(FactKind.ALIAS, nodes[owner], labels=store.aliases[low:high])
    return facts
