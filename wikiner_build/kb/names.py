"""The names that titles go by."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, matching, run_starts, to_numpy
from wikiner_build.base.columnar.keys import name_keys
from wikiner_build.base.titles import without_qualifier, without_region
from wikiner_build.kb.disk import DiskColumn
from wikiner_build.kb.runs import SortedRuns
from wikiner_build.kb.store import ColumnWriter, NameOrigin, map_strings


def same_name(titles: pa.Array, others: pa.Array) -> Bools:
    """Whether titles differ only in qualifier, region, case, accents and punctuation."""

    def letters(titles: pa.Array) -> pa.Array:
        decomposed = pc.utf8_normalize(without_region(without_qualifier(titles)), "NFKD")
        return pc.utf8_lower(pc.replace_substring_regex(decomposed, r"[^\pL\pN]+", ""))

    return to_numpy(pc.equal(letters(titles), letters(others)))


def write_name_index(redirect: DiskColumn, columns: ColumnWriter, scratch: Path) -> None:
    """Indexes the titles and aliases that have been written."""
    index = SortedRuns(scratch / "names", "key", "row", "origin")

    def add(names: pa.Array, ends: Ints, origins: Ints) -> None:
        index.add(key=name_keys(names), row=ends, origin=origins.astype(np.int8))

    for rows, ends in redirect.parts():
        titles = map_strings(columns.folder, "titles").slice(int(rows[0]), len(rows))
        moved = ends != rows
        add(titles, ends, np.where(moved, NameOrigin.REDIRECT, NameOrigin.TITLE))
        origins = np.where(moved, NameOrigin.REDIRECT, NameOrigin.SHORT_TITLE)
        qualified = to_numpy(pc.ends_with(titles, ")"))
        add(without_qualifier(titles.filter(qualified)), ends[qualified], origins[qualified])
        placed = matching(titles, ", ")
        bare = without_region(without_qualifier(titles.filter(placed)))
        add(bare, ends[placed], origins[placed])

    for positions, rows in DiskColumn(columns.folder / "alias_rows.bin").parts():
        aliases = map_strings(columns.folder, "aliases").slice(int(positions[0]), len(rows))
        add(aliases, redirect[rows], np.full(len(rows), NameOrigin.ALIAS))

    for batch in index.batches():
        keys, rows, origins = (column.to_numpy() for column in batch.columns)
        best = run_starts(keys) | run_starts(rows)
        columns.append("name_keys", keys[best])
        columns.append("name_rows", rows[best])
        columns.append("name_origins", origins[best])
