"""Each alias with the entities that it may stand for, and how likely each is."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import matching, run_starts, to_numpy
from wikiner_build.base.columnar.keys import mixed, pair_keys, string_keys
from wikiner_build.base.titles import without_qualifier, without_region
from wikiner_build.exports.linking.entities import Entities, write_table
from wikiner_build.exports.linking.uses import summed

ALIASES = "aliases.parquet"
PART_ROWS = 200_000  # are turned into text at a time
_STEP = 2.0**-24  # multiples of it add up exactly, in spaCy's float32 too
_COUNTS = ["count", "links", "mentions"]
_SCHEMA = pa.schema(
    dict.fromkeys(("alias", "entity", "wikidata"), pa.string())
    | {"prior": pa.float64(), **dict.fromkeys(_COUNTS, pa.int64())}
)


def candidates_of(uses: pa.Table, entities: Entities) -> pa.Table:
    """By alias, the likeliest first. `group` counts the aliases, and `entity` is a row."""
    uses = uses.drop_columns("label").filter(pc.field("entity") >= 0)
    # Where nobody has linked anything, as in a user's documents, the mentions stand in for links.
    uses = uses.append_column(
        "count", uses["links" if pc.sum(uses["links"]).as_py() else "mentions"]
    )
    rows = pa.concat_tables([uses, *_titles(entities, uses.schema)])
    keys = pair_keys(to_numpy(rows["entity"]), mixed(string_keys(rows["alias"])))
    rows = summed(rows, keys, _COUNTS)
    rows = rows.drop_columns("count").append_column("count", pc.max_element_wise(rows["count"], 1))
    rows = rows.sort_by([("alias", "ascending"), *((name, "descending") for name in _COUNTS)])
    group, count = np.cumsum(run_starts(string_keys(rows["alias"]))) - 1, to_numpy(rows["count"])
    prior = np.floor(count / np.bincount(group, count)[group] / _STEP) * _STEP
    return rows.append_column("prior", [prior]).append_column("group", [group])


def _titles(entities: Entities, schema: pa.Schema) -> list[pa.Table]:
    """As uses that count once: each title, and its shorter forms."""
    short = without_qualifier(entities.titles)
    is_place = pc.equal(entities.coarse, "LOC").fill_null(False)
    forms = [entities.titles, short, pc.if_else(is_place, without_region(short), short)]
    tables = []
    for number, form in enumerate(forms):
        is_new = to_numpy(pc.not_equal(form, forms[number - 1])) if number else True
        rows = np.flatnonzero(matching(form, ".") & is_new)
        none = np.zeros(len(rows), np.int32)
        tables.append(pa.table([form.take(rows), rows, none, none, none + 1], schema=schema))
    return tables


def write_aliases(candidates: pa.Table, entities: Entities, folder: Path) -> None:
    parts = (
        [
            rows["alias"],
            entities.titles.take(rows["entity"]),
            entities.wikidata.take(rows["entity"]),
            *(rows[name] for name in ("prior", *_COUNTS)),
        ]
        for rows in candidates.to_batches(PART_ROWS)
    )
    write_table(folder / ALIASES, _SCHEMA, parts)
