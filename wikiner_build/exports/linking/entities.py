"""The entities that a linker chooses from. Other tables know them by their rows."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikiner_build.base.columnar.arrays import Ints, take_or, to_numpy
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.files import open_to_write
from wikiner_build.corpus.entities import ENTITIES as ENTITIES
from wikiner_build.corpus.entities import entity_schema, read_side_table
from wikiner_build.corpus.flat import codes_of
from wikiner_build.corpus.origin import site_of
from wikiner_build.corpus.reader import Corpus
from wikiner_build.selection.lines import joined

TEXT = pa.large_string()  # the names of a whole wiki may take more than 2 GB


class Entities:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        names = pa.schema(dict.fromkeys(("title", "wikidata", "coarse"), TEXT))
        parts = (rows.cast(names) for rows in read_side_table(corpus, ENTITIES, names.names))
        table = pa.concat_tables([names.empty_table(), *parts])
        self.titles, self.wikidata, self.coarse = (c.combine_chunks() for c in table.columns)
        self._keys = KeySet(string_keys(self.titles))

    def rows(self, titles: pa.DictionaryArray) -> Ints:
        """-1 for null."""
        return take_or(self._keys.find(string_keys(titles.dictionary)), codes_of(titles), -1)

    def frequencies(self, uses: pa.Table) -> tuple[Ints, Ints]:
        """The links to each entity, and all its mentions."""
        entity, size = to_numpy(uses["entity"]) + 1, len(self.titles) + 1
        links, mentions = (
            np.bincount(entity, to_numpy(uses[name]), size)[1:].astype(np.int64)
            for name in ("links", "mentions")
        )
        return links, mentions

    def write(self, links: Ints, mentions: Ints, folder: Path) -> None:
        """The build's own frequencies would tell what dev and test hold."""
        inventories, site = self._corpus.inventories(), site_of(self._corpus.manifest)
        copied = ["title", "wikidata", "article_id", "description", "coarse", *inventories]
        fields = [entity_schema(inventories).field(name) for name in (*copied, "classes")]
        added = {"links": pa.int64(), "mentions": pa.int64(), "url": pa.string()}

        def parts() -> Iterable[list[object]]:
            done = 0
            for rows in read_side_table(self._corpus, ENTITIES, [field.name for field in fields]):
                here, done = slice(done, done + len(rows)), done + len(rows)
                urls = joined(f"{site}/?curid=", rows["article_id"]) if site else [None] * len(rows)
                yield [*rows.columns, links[here], mentions[here], urls]

        write_table(folder / ENTITIES, pa.schema([*fields, *added.items()]), parts())


def write_table(path: Path, schema: pa.Schema, parts: Iterable[list[object]]) -> None:
    with open_to_write(path) as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for columns in parts:
            writer.write_table(pa.table(columns, schema=schema))
