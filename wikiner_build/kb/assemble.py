"""Joins the facts of all pieces into the columns of a store.

Memory holds one batch, the classes and their distinct sets. Whatever is per title stays on disk.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Ints,
    appended,
    distinct,
    expand,
    find,
    offsets_of,
    run_starts,
)
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.titles import MAX_REDIRECT_CHAIN
from wikiner_build.kb.disk import DiskColumn, by_window
from wikiner_build.kb.facts import SCHEMAS, FactKind, wiki_key
from wikiner_build.kb.names import same_name, write_name_index
from wikiner_build.kb.rows import NONE, FactsByRow
from wikiner_build.kb.runs import SortedRuns
from wikiner_build.kb.store import INVERSE, ColumnWriter, map_strings
from wikiner_build.kb.wikidata import CLASS_PREFIX, OCCUPATION_PREFIX


def assemble(
    pieces: Sequence[Path], wiki: str, columns: ColumnWriter, scratch: Path
) -> dict[str, int]:
    """Gives how many there are of each thing."""
    facts = FactsByRow(pieces, wiki, columns, scratch)
    class_set = _write_classes(facts, columns, scratch)
    gender, wikidata = (
        _numbers(facts, kind, scratch) for kind in (FactKind.GENDER, FactKind.WIKIDATA)
    )
    steps = _redirect_steps(facts, (class_set, wikidata), scratch)
    redirect, heir = DiskColumn(columns.folder / "redirect.bin"), DiskColumn(scratch / "heir.bin")
    redirects = 0
    for rows, targets in steps.parts():
        ends = _chain_ends(rows, targets, steps)
        redirects += int(np.count_nonzero(ends != rows))
        columns.append("redirect", ends)
        heir.append(_heirs(rows, ends, class_set, columns.folder))
    counts = {
        "titles": facts.row_count,
        "typed": _write_inherited("class_set", class_set, heir, columns),
        "redirects": redirects,
        "relations": _write_relations(facts, heir, columns, scratch),
        "aliases": _write_aliases(facts, heir, columns, scratch),
        "genders": _write_inherited("gender", gender, heir, columns),
        "Wikidata ids": _write_inherited("wikidata", wikidata, heir, columns),
    }
    write_name_index(redirect, columns, scratch)
    return counts


class _Vocabulary:
    """Numbers some names in alphabetical order."""

    def __init__(self, parts: Iterable[pa.Array]) -> None:
        self.names = pa.chunked_array(list(parts), pa.string()).unique().sort()
        keys = string_keys(self.names)
        self._order = np.argsort(keys).astype(np.int32)
        self._keys = keys[self._order]

    def ids(self, keys: pa.Array) -> Ints:
        """From the keys of names."""
        encoded = keys.dictionary_encode()
        indices: Ints = encoded.indices.to_numpy()
        return self._order[find(self._keys, encoded.dictionary.to_numpy())][indices]


def _used(labels: pa.DictionaryArray) -> pa.Array:
    return labels.dictionary.take(np.flatnonzero(np.bincount(labels.indices.to_numpy())))


def _redirect_steps(facts: FactsByRow, pages: Sequence[DiskColumn], scratch: Path) -> DiskColumn:
    """The row that each row redirects to, if any. A row with a value in `pages` is a page."""
    steps = DiskColumn.filled(scratch / "steps.bin", facts.row_count, NONE)
    for rows, objects, _ in facts.read(FactKind.REDIRECT):
        targets = facts.rows(objects)
        sound = (targets >= 0) & (targets != rows)
        steps.lower(rows[sound], targets[sound])
    for rows, mains in facts.main_title.parts():
        rows, mains = rows[mains != NONE], mains[mains != NONE]
        free = np.all([column[rows] == NONE for column in (steps, *pages)], axis=0)
        free &= steps[mains] != rows  # the page has since been moved to this title
        steps[rows[free]] = mains[free]
    return steps


def _chain_ends(rows: Ints, targets: Ints, steps: DiskColumn) -> Ints:
    """A row that leads into a loop, or into too long a chain, stays where it is."""
    ends = rows.copy()
    moving = np.arange(len(rows))
    for _ in range(MAX_REDIRECT_CHAIN):
        moving, targets = moving[targets != NONE], targets[targets != NONE]
        ends[moving] = targets
        targets = steps[targets]
    endless = moving[targets != NONE]
    ends[endless] = rows[endless]
    return ends


def _heirs(rows: Ints, ends: Ints, class_set: DiskColumn, folder: Path) -> Ints:
    """The row that each title's facts belong to.

    A typed title that redirects to a page of another name was merged into something else, as a
    character is into a list or a song into its album. It keeps its facts.
    """
    heirs = ends.copy()
    moved = np.flatnonzero(ends != rows)
    typed = moved[class_set[rows[moved]] != NONE]
    for _, chosen in by_window(ends[typed]):
        at, titles = typed[chosen], map_strings(folder, "titles")
        merged = at[~same_name(titles.take(rows[at]), titles.take(ends[at]))]
        heirs[merged] = rows[merged]
    return heirs


def _write_inherited(name: str, values: DiskColumn, heir: DiskColumn, columns: ColumnWriter) -> int:
    """A row without a value gets that of a title whose heir it is. Counts the rows with one."""
    for (rows, own), (_, heirs) in zip(values.parts(), heir.parts(), strict=True):
        leaving = (own != NONE) & (heirs != rows)
        heirs, first = np.unique(heirs[leaving], return_index=True)
        lacking = values[heirs] == NONE
        values[heirs[lacking]] = own[leaving][first[lacking]]
    count = 0
    for _, own in values.parts():
        columns.append(name, np.where(own == NONE, 0, own))
        count += int(np.count_nonzero(own != NONE))
    return count


def _numbers(facts: FactsByRow, kind: FactKind, scratch: Path) -> DiskColumn:
    """One number per row: the lowest where sources disagree."""
    values = DiskColumn.filled(scratch / f"{kind.table}.bin", facts.row_count, NONE)
    for rows, numbers, _ in facts.read(kind):
        values.lower(rows[numbers != 0], numbers[numbers != 0])
    return values


def _write_classes(facts: FactsByRow, columns: ColumnWriter, scratch: Path) -> DiskColumn:
    """Writes the classes, their hierarchy and their distinct sets, and gives each row's set."""
    names, members = [], SortedRuns(scratch / "classes", "row", "name")
    for rows, labels in facts.classes():
        used = _used(labels)
        # An occupation climbs the hierarchy of classes, so it must be known as a class too.
        names += [used, pc.replace_substring(used, OCCUPATION_PREFIX, CLASS_PREFIX)]
        names = [pa.chunked_array(names).unique()]
        members.add(row=rows, name=string_keys(labels.dictionary)[labels.indices.to_numpy()])

    edges = pa.concat_tables([SCHEMAS["subclasses"].empty_table(), *facts.tables("subclasses")])
    children, parents = (column.combine_chunks() for column in edges.columns)
    classes = _Vocabulary([children, parents, *names])
    columns.append_strings("class_names", classes.names)
    below, above = (classes.ids(pa.array(string_keys(ends))) for ends in (children, parents))
    pairs = distinct(below.astype(np.int64) << 32 | above)
    parent_counts = np.bincount(pairs >> 32, minlength=len(classes.names))
    columns.append("parent_offsets", offsets_of(parent_counts))
    columns.append("parent_classes", pairs & 0xFFFFFFFF)
    return _write_class_sets(facts.row_count, members, classes, columns, scratch)


def _write_class_sets(
    row_count: int, members: SortedRuns, classes: _Vocabulary, columns: ColumnWriter, scratch: Path
) -> DiskColumn:
    """Sets are numbered in the order of their first rows."""
    # A set is told by the sum of random numbers, one for each class.
    weights = np.random.default_rng(0).integers(2**64, size=len(classes.names), dtype=np.uint64)
    known, written = np.zeros(1, np.uint64), 0  # the empty set
    columns.append("set_offsets", [0, 0])
    class_set = DiskColumn.filled(scratch / "class-set.bin", row_count, NONE)
    for batch in members.batches():
        rows, ids = batch["row"].to_numpy(), classes.ids(batch["name"])
        starts = np.flatnonzero(run_starts(rows))
        sums = np.concatenate([known, np.add.reduceat(weights[ids], starts)])
        encoded = pa.array(sums).dictionary_encode()
        sets = encoded.indices.to_numpy()
        new = run_starts(np.maximum.accumulate(sets))[len(known) :]
        class_set[rows[starts]] = sets[len(known) :]
        known = encoded.dictionary.to_numpy()

        starts, ends = starts[new], appended(starts[1:], len(rows))[new]
        owner, at = expand(starts, ends)
        columns.append("set_classes", np.sort(owner << 32 | ids[at]) & 0xFFFFFFFF)
        columns.append("set_offsets", written + np.cumsum(ends - starts))
        written += len(at)
    return class_set


def _write_relations(
    facts: FactsByRow, heir: DiskColumn, columns: ColumnWriter, scratch: Path
) -> int:
    used: list[pa.Array] = []
    edges = SortedRuns(scratch / "relations", "ends", "name", "inverse")
    for rows, objects, labels in facts.read(FactKind.RELATION):
        targets = facts.rows(objects)
        titled = np.flatnonzero(targets >= 0)
        heads, tails = (heir[ends[titled]].astype(np.int64) for ends in (rows, targets))
        apart = heads != tails
        heads, tails, labels = heads[apart], tails[apart], labels.take(titled[apart])
        used = [pa.chunked_array([*used, _used(labels)]).unique()]
        keys = string_keys(labels.dictionary)[labels.indices.to_numpy()]
        for inverse, ends in enumerate([heads << 32 | tails, tails << 32 | heads]):
            edges.add(ends=ends, name=keys, inverse=np.full(len(keys), inverse, np.int8))
    relations = _Vocabulary(used)
    names = [prefix + name for name in relations.names.to_pylist() for prefix in ("", INVERSE)]
    columns.append_strings("relation_names", pa.array(names, pa.string()))

    degrees = DiskColumn.filled(scratch / "degrees.bin", facts.row_count, 0)
    for batch in edges.batches():
        ends = batch["ends"].to_numpy()
        starts = np.flatnonzero(run_starts(ends >> 32))
        degrees[ends[starts] >> 32] += np.diff(starts, append=len(ends))
        columns.append("relation_targets", ends & 0xFFFFFFFF)
        ids = 2 * relations.ids(batch["name"]) + batch["inverse"].to_numpy()
        columns.append("relation_ids", ids)
    columns.append("relation_offsets", [total := 0])
    for _, counts in degrees.parts():
        columns.append("relation_offsets", total + offsets_of(counts)[1:])
        total += int(counts.sum())
    return total // 2


def _write_aliases(
    facts: FactsByRow, heir: DiskColumn, columns: ColumnWriter, scratch: Path
) -> int:
    aliases = SortedRuns(scratch / "aliases", "row", "key")
    for rows, wikis, labels in facts.read(FactKind.ALIAS):
        texts = pc.utf8_trim_whitespace(labels.cast(pa.string()))
        sound = (pc.binary_length(texts).to_numpy() > 0) & (
            (wikis == 0) | (wikis == wiki_key(facts.wiki))
        )
        texts = texts.filter(sound)
        aliases.add(row=heir[rows[sound]], key=string_keys(texts), alias=texts)
    count = 0
    for batch in aliases.batches():
        columns.append("alias_rows", batch["row"].to_numpy())
        columns.append_strings("aliases", batch["alias"])
        count += len(batch)
    return count
