"""The two tables beside a corpus: its entities, and the types that they may have."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikiner_build.base.columnar.arrays import Ints, offsets_of
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import atomic
from wikiner_build.corpus.reader import Corpus

FORMAT_VERSION = 1
ENTITIES, TYPES = "entities.parquet", "types.parquet"
_GROUP_ROWS = 10_000  # few, so that the rows for one document are quick to read
_GROUPS_AT_ONCE = 20
_RECORD = b"wikiner_build"
_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())

TYPE_SCHEMA = pa.schema({"type": _TEXT, "parents": _TEXTS, "coarse": _TEXT, "implies": _TEXTS})


def entity_schema(inventories: Sequence[str]) -> pa.Schema:
    """`docs/reference/corpus.md` explains the columns."""
    return pa.schema(
        {"title": _TEXT, "wikidata": _TEXT, "article_id": pa.int64(), "description": _TEXT}
        | {"coarse": _TEXT, **dict.fromkeys(inventories, _TEXTS), "known_for": _TEXTS}
        | {"classes": _TEXTS, "nouns": _TEXTS, "infobox": _TEXT, "categories": _TEXTS}
        | {"terms": _TEXTS, "mentions": pa.int64(), "links": pa.int64()}
    )


def write_side_table(path: Path, schema: pa.Schema, parts: Iterable[pa.Table], corpus: str) -> None:
    """`corpus` is the fingerprint of the corpus that it belongs to."""
    record = json.dumps({"format_version": FORMAT_VERSION, "corpus": corpus})
    schema = schema.with_metadata({_RECORD: record})
    options = {"compression": "zstd", "compression_level": 1, "write_page_checksum": True}
    with atomic(path) as temporary, pq.ParquetWriter(temporary, schema, **options) as writer:
        for part in parts:
            writer.write_table(part.select(schema.names).cast(schema), _GROUP_ROWS)


def read_rows(path: Path, rows: Ints, columns: Sequence[str]) -> pa.Table:
    """`rows` are sorted. Only the groups that hold them are read."""
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        sizes = [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)]
        firsts = offsets_of(np.array(sizes, np.int64))
        parts = [
            file.read_row_group(group, list(columns)).take(own - firsts[group])
            for group, own in enumerate(np.split(rows, np.searchsorted(rows, firsts[1:-1])))
            if len(own)
        ]
        return pa.concat_tables([file.schema_arrow.empty_table().select(columns), *parts])


def record_of(path: Path) -> dict[str, Any]:
    """Empty if the file is missing, damaged or not ours."""
    try:
        return dict(json.loads((pq.read_metadata(path).metadata or {})[_RECORD]))
    except (OSError, KeyError, ValueError):
        return {}


def read_side_table(
    corpus: Corpus, name: str, columns: Sequence[str], coded: Sequence[str] = ()
) -> Iterable[pa.Table]:
    """In parts. The strings of the `coded` columns stay dictionary-encoded."""
    path = corpus.folder.parent / name
    problem, record = f"cannot read {path}", record_of(path)
    fix = "run the command that built the corpus again, with this release, or copy that file too"
    if record.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(problem, "a later release wrote it", "upgrade wikiner-build")
    if record.get("corpus") != corpus.manifest["fingerprint"]:
        missing = "it is missing, as beside a corpus of release 0.2.0"
        raise InputError(
            problem, "it is of another build, or damaged" if path.exists() else missing, fix
        )
    leaves = [
        leaf.path for leaf in pq.read_metadata(path).schema if leaf.path.split(".")[0] in coded
    ]
    try:
        with pq.ParquetFile(path, read_dictionary=leaves, page_checksum_verification=True) as file:
            for first in range(0, count := file.num_row_groups, _GROUPS_AT_ONCE):
                groups = range(first, min(first + _GROUPS_AT_ONCE, count))
                yield file.read_row_groups(groups, list(columns)).combine_chunks()
    except (pa.ArrowInvalid, OSError) as error:
        raise InputError(problem, f"it is damaged: {error}", f"delete it, and {fix}") from None
