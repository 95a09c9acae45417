"""Reads a store back as facts, so that it can be imported along with other input."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import expand
from wikiner_build.kb.facts import FactKind, Facts, repeated, wiki_key
from wikiner_build.kb.runs import BATCH_ROWS
from wikiner_build.kb.store import Store


def facts_of(store: Store) -> Iterator[Facts]:
    """The hierarchy, and then one batch of rows after another."""
    facts = Facts()
    children, _ = expand(store.parent_offsets[:-1], store.parent_offsets[1:])
    facts.add_subclasses(*map(store.class_names.take, (children, store.parent_classes)))
    yield facts
    for first in range(0, len(store), BATCH_ROWS):
        yield _facts_of_rows(store, first, min(len(store), first + BATCH_ROWS))


def _facts_of_rows(store: Store, first: int, end: int) -> Facts:
    facts = Facts()
    rows = np.arange(first, end)
    nodes = facts.add_titles(repeated(store.wiki, len(rows)), store.titles[first:end])
    of_wiki = wiki_key(store.wiki)

    moved = store.redirect[rows] != rows
    facts.add(FactKind.REDIRECT, nodes[moved], store.keys[store.redirect[rows[moved]]] ^ of_wiki)
    for kind, column in (FactKind.GENDER, store.gender), (FactKind.WIKIDATA, store.wikidata):
        values = column[rows]
        facts.add(kind, nodes[values != 0], values[values != 0].astype(np.uint64))

    sets = store.class_set[rows]
    owner, at = expand(store.set_offsets[sets], store.set_offsets[sets + 1])
    facts.add(FactKind.CLASS, nodes[owner], labels=store.class_names.take(store.set_classes[at]))

    owner, at = expand(store.relation_offsets[rows], store.relation_offsets[rows + 1])
    forward = store.relation_ids[at] % 2 == 0
    owner, at = owner[forward], at[forward]
    names = pa.array(store.relation_names, pa.string()).take(store.relation_ids[at])
    targets = store.keys[store.relation_targets[at]] ^ of_wiki
    facts.add(FactKind.RELATION, nodes[owner], targets, names)

    low, high = np.searchsorted(store.alias_rows, [first, end]).tolist()
    owner = store.alias_rows[low:high] - first
    facts.add(FactKind.ALIAS, nodes[owner], labels=store.aliases[low:high])
    return facts
