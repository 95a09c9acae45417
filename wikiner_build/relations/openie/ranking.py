"""Merges the extractions of a fact, and ranks facts by their sentences. Both sorts are on disk."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikiner_build.base.columnar.arrays import appended, owners, run_starts, to_numpy
from wikiner_build.base.columnar.keys import pair_keys, string_keys
from wikiner_build.corpus.flat import as_lists
from wikiner_build.corpus.origin import revision_prefix
from wikiner_build.kb.runs import SortedRuns
from wikiner_build.selection.lines import joined

_BATCH_ROWS = 1 << 17
_COUNT_BITS = 24
_SOURCE = ["text", "title", "article_id", "revision_id", "url"]
# The columns of the output, by their names in the table of extractions.
_FACT = {
    "tuple": {
        **{"head": "head", "label": "relation", "tail": "tail", "phrase": "phrase"},
        **{name: name for name in ("head_type", "tail_type", "head_figer", "tail_figer")},
    },
    "is-a": {"head": "instance", "label": "class", "head_type": "type", "head_figer": "figer"},
}
_EVIDENCE = {
    "tuple": {name: name for name in ("head_text", "phrase", "tail_text", *_SOURCE)},
    "is-a": {"head_text": "instance_text", "phrase": "phrase", "rule": "pattern"}
    | {name: name for name in _SOURCE},
}


def write_ranked(
    extractions: Iterable[pa.Table],
    gives: str,
    path: Path,
    scratch: Path,
    *,
    min_pairs: int,
    site: str | None,
    record: str,
) -> int:
    """Gives the number of facts. There is at least one table of extractions, if an empty one."""
    by_label = SortedRuns(scratch / "labels", "key", "pair", "wording", batch_rows=_BATCH_ROWS)
    for table in extractions:
        pairs = pair_keys(string_keys(table["head"]), string_keys(table["tail"]))
        keys = {"key": string_keys(table["label"]), "pair": pairs}
        keys["wording"] = string_keys(table["text"])  # a copied sentence counts once
        columns = keys | {name: table[name] for name in table.column_names}
        by_label.add(**columns)
    schema = _merged(pa.table(columns)[:0], gives, min_pairs, site).schema

    by_rank = SortedRuns(scratch / "ranks", "rank", "serial", batch_rows=_BATCH_ROWS)
    count = 0
    for batch in by_label.batches():
        facts = _merged(pa.table(batch), gives, min_pairs, site)
        serial = np.arange(count, count := count + len(facts))
        # Equal counts are ordered too, so that a batch never has to hold all the single sentences.
        fewer = (1 << _COUNT_BITS) - np.minimum(to_numpy(facts["count"]), 1 << _COUNT_BITS)
        columns = {name: facts[name] for name in facts.column_names}
        by_rank.add(rank=fewer << 62 - _COUNT_BITS | serial, serial=serial, **columns)
    schema = schema.with_metadata({"wikiner_build": record})
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in by_rank.batches():
            writer.write_batch(batch.select(schema.names))
    return count


def _merged(rows: pa.Table, gives: str, min_pairs: int, site: str | None) -> pa.Table:
    """One row per fact. `rows` are sorted, and hold every extraction of their labels."""
    new_label = run_starts(to_numpy(rows["key"]))
    first = np.flatnonzero(new_label | run_starts(to_numpy(rows["pair"])))
    offsets, label = appended(first, len(rows)), np.cumsum(new_label)[first] - 1
    links = joined(revision_prefix(site or ""), rows["revision_id"])
    rows = rows.append_column("url", links if site else pa.nulls(len(rows), pa.string()))
    names = _EVIDENCE[gives]
    evidence = [rows[name].combine_chunks() for name in names]
    articles = pa.table({"fact": owners(offsets), "article": rows["article_id"]})
    articles = articles.group_by(["fact", "article"], use_threads=False).aggregate([])
    facts = pa.table(
        {new: rows[old].take(first) for old, new in _FACT[gives].items()}
        | {
            "count": np.diff(offsets),
            "articles": np.bincount(to_numpy(articles["fact"]), minlength=len(first)),
            "pairs": np.bincount(label)[label],
            "sentences": as_lists(offsets, pa.StructArray.from_arrays(evidence, [*names.values()])),
        }
    )
    return facts.filter(pc.greater_equal(facts["pairs"], min_pairs))
