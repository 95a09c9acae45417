"""The tables beside the corpus: its entities, and their types."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import matching, take_or
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keytables import first_rows, key_order
from wikiner_build.base.files import read_columns, write_columns
from wikiner_build.builder.stages.index import open_index
from wikiner_build.builder.stages.parse import read_article_pages
from wikiner_build.builder.stages.survey import read_page_facts
from wikiner_build.corpus.entities import (
    ENTITIES,
    TYPE_SCHEMA,
    TYPES,
    entity_schema,
    read_rows,
    write_side_table,
)
from wikiner_build.kb.catalogue import known_classes
from wikiner_build.kb.rules import read_rules
from wikiner_build.labelling.labels.entities import EntityRows, EntityUses, type_rows
from wikiner_build.labelling.types import Nouns
from wikiner_build.runner.stage import Build, Outcome, Stage, Task

_BATCH_ROWS = 200_000
_ROWS = "rows.arrow"  # of the entity table, by the keys of their titles
_OF_PAGE = ["description", "nouns", "infobox", "categories", "terms"]


def _uses(build: Build, shard: int) -> EntityUses:
    labelling = build.folders[-2][0]
    return EntityUses(**read_columns(build.file(labelling, shard, "uses")))


def _entities(build: Build, task: Task) -> Outcome:
    index, shards = open_index(build), range(build.shard_count)
    rows = EntityRows(index, (_uses(build, shard) for shard in shards))

    def of_pages(shard: int) -> pa.Table:
        leads, facts = _uses(build, shard).lead, read_page_facts(build, shard)
        kept = matching(leads, ".")
        entities = index.lookup(string_keys(facts["title"].filter(kept)))[0]
        pages = read_article_pages(build, shard).filter(kept)
        return rows.of_pages(entities, pages, facts["nouns"].filter(kept), leads.filter(kept))

    def groups() -> Iterator[pa.Table]:
        waiting: list[pa.Table] = []
        for shard in shards:
            waiting.append(of_pages(shard))
            if sum(map(len, waiting)) >= _BATCH_ROWS or shard == shards[-1]:
                yield pa.concat_tables(waiting)
                waiting = []
        yield from rows.of_others(_BATCH_ROWS)

    keys = []

    def noted(table: pa.Table) -> pa.Table:
        keys.append(string_keys(table["title"]))
        return table

    files = _write_tables(build, rows, map(noted, groups()))
    order = key_order(every := np.concatenate(keys))
    write_columns(build.folder("entities") / _ROWS, {"key": every[order], "row": order})
    return Outcome([*files, build.folder("entities") / _ROWS])


def _of_documents(build: Build, task: Task) -> Outcome:
    """What the entities' pages say of them comes from the table of the build that labels."""
    rows = EntityRows(open_index(build), (_uses(build, n) for n in range(build.shard_count)))
    folder = build.folder("pages")
    known = read_columns(folder / _ROWS)

    def with_pages(table: pa.Table) -> pa.Table:
        row = take_or(known["row"], first_rows(known["key"], string_keys(table["title"])), -1)
        order = np.argsort(row)
        new, old = (table.take(part) for part in np.split(order, [int(np.sum(row < 0))]))
        pages = read_rows(folder / ENTITIES, row[order[len(new) :]], _OF_PAGE)
        old = pa.table({n: (pages if n in _OF_PAGE else old)[n] for n in old.column_names})
        return pa.concat_tables([old, new], promote_options="permissive")

    return Outcome(_write_tables(build, rows, map(with_pages, rows.of_others(_BATCH_ROWS))))


def _write_tables(build: Build, rows: EntityRows, parts: Iterable[pa.Table]) -> list[Path]:
    index, mappings = open_index(build), build.config.tables()
    files = [build.folder("entities") / name for name in (ENTITIES, TYPES)]
    write_side_table(files[0], entity_schema(index.inventories.names), parts, build.fingerprint)
    rules, used = read_rules(mappings, index.inventories), np.flatnonzero(rows.used_classes)
    nouns = Nouns(build.site.language, mappings, index.inventories)
    types = type_rows(index, known_classes(rules, index.titles.store, used), nouns)
    write_side_table(files[1], TYPE_SCHEMA, [types], build.fingerprint)
    return files


STAGE = Stage("entities", _entities, parts=1)
OF_DOCUMENTS = Stage("entities", _of_documents, parts=1)
