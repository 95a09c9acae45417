"""Writes one shard of the corpus."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wikiner_build.base.files import atomic
from wikiner_build.corpus.manifest import FORMAT_VERSION
from wikiner_build.corpus.schema import hugging_face_metadata


def write_shard(path: Path, columns: Mapping[str, pa.Array], provenance: Mapping[str, Any]) -> None:
    write_parquet(path, [pa.table(dict(columns))], {"format_version": FORMAT_VERSION, **provenance})


def write_parquet(path: Path, groups: Iterable[pa.Table], record: Mapping[str, Any]) -> None:
    """One row group or more. Strings may come dictionary-encoded; readers get plain strings."""
    table = next(groups := iter(groups))
    leaves = _leaves(table.schema)
    rising = [leaf for leaf in leaves if leaf.endswith(("char_start", "char_end"))]
    with (
        atomic(path) as temporary,
        pq.ParquetWriter(
            temporary,
            table.schema,
            compression="zstd",
            compression_level=1,
            use_dictionary=[leaf for leaf in leaves if leaf != "text" and leaf not in rising],
            column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
            dictionary_pagesize_limit=1 << 26,
            write_statistics=["article_id", "title"],
            write_batch_size=1 << 14,
            store_schema=False,
        ) as writer,
    ):
        for group in chain([table], groups):
            writer.write_table(group, row_group_size=max(len(group), 1))
        writer.add_key_value_metadata(
            {"wikiner_build": json.dumps(record), "huggingface": hugging_face_metadata()}
        )


def _leaves(fields: Any, prefix: str = "") -> list[str]:
    """Parquet's paths of the innermost columns."""
    leaves: list[str] = []
    for field in fields:
        path, kind = prefix + field.name, field.type
        if pa.types.is_list(kind):
            path, kind = f"{path}.list.element", kind.value_type
        leaves += _leaves(kind, f"{path}.") if pa.types.is_struct(kind) else [path]
    return leaves
