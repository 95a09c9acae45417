"""The layout in which WiNER and WiFiNE were released. A number N stands for a shard."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    appended,
    offsets_of,
    owners,
    run_starts,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.base.files import write_file
from wikiner_build.corpus.flat import Flat, codes_of, list_offsets, places_in
from wikiner_build.selection.lines import as_bytes, joined, joined_runs
from wikiner_build.selection.sentences import SelectedSentences

_CLASSES = ["PER", "LOC", "ORG", "MISC"]
_KINDS = ["name", "nominal", "pronoun"]
_INVENTORIES = ["figer", "gillick"]
_FOLDERS = ["Documents", "CoarseNE", "FineEntity"]
_COLUMNS = [f"mentions.{inventory}" for inventory in _INVENTORIES]


def write_winer(sentences: SelectedSentences, folder: Path) -> None:
    vocabularies = _vocabularies(sentences.map(_counts, _COLUMNS, progress="count"))
    for name, counts in vocabularies.items():
        lines = joined(counts["word"], " ", counts["count"], "\n")
        write_file(folder / f"{name}.vocab", as_bytes(lines))
    words = {name: _WordIds(counts["word"]) for name, counts in vocabularies.items()}
    for name in _FOLDERS:
        (folder / name).mkdir()
    shards = sentences.map(lambda rows: _files(Flat(rows), words), _COLUMNS, progress="write")
    for number, files in enumerate(shards):
        for name, content in zip(_FOLDERS, files, strict=True):
            write_file(folder / name / str(number), content)


def _listed(flat: Flat) -> Bools:
    """The tagged names, and the noun phrases and pronouns with a class."""
    refers = flat.has("kind", _KINDS[1:]) & flat.has("coarse", _CLASSES)
    return np.asarray(refers | to_numpy(flat.field("label").is_valid()))


def _counts(rows: pa.Table) -> dict[str, pa.Table]:
    flat = Flat(rows)
    strings = {name: flat.field(name).filter(_listed(flat)).flatten() for name in _INVENTORIES}
    strings["document"] = rows["tokens"].combine_chunks().flatten()
    tables = {}
    for name, words in strings.items():
        counts = np.bincount(codes_of(words), minlength=len(words.dictionary))
        tables[name] = pa.table({"word": words.dictionary, "count": counts}).filter(counts > 0)
    return tables


def _vocabularies(shards: Iterable[dict[str, pa.Table]]) -> dict[str, pa.Table]:
    """The commonest first. Counts are merged when they have doubled, to bound time and memory."""
    parts: dict[str, list[pa.Table]] = {}
    for shard in shards:
        for name, counts in shard.items():
            tables = parts.setdefault(name, [])
            tables.append(counts)
            if sum(map(len, tables)) > 2 * len(tables[0]):
                tables[:] = [_summed(tables)]
    order = [("count", "descending"), ("word", "ascending")]
    return {name: _summed(tables).sort_by(order) for name, tables in parts.items()}


def _summed(tables: list[pa.Table]) -> pa.Table:
    sums = (
        pa.concat_tables(tables).group_by("word", use_threads=False).aggregate([("count", "sum")])
    )
    return pa.table({"word": sums["word"], "count": sums["count_sum"]})


class _WordIds:
    """Looks words up by sorted keys, so that a shard's time does not grow with the vocabulary."""

    def __init__(self, vocabulary: pa.ChunkedArray) -> None:
        keys = string_keys(vocabulary)
        self._ids = np.argsort(keys)
        self._keys: Keys = keys[self._ids]

    def of(self, lists: pa.Array) -> pa.Array:
        """Each list of words as their ids, separated by spaces."""
        words = lists.flatten()
        ids = take_or(self._ids, first_rows(self._keys, string_keys(words.dictionary)), 0)
        texts = pa.array(ids).cast(pa.string()).take(words.indices)
        return joined_runs(list_offsets(lists), texts, " ")


def _files(flat: Flat, words: dict[str, _WordIds]) -> list[memoryview]:
    ids = to_numpy(flat.rows["article_id"])
    first_rows = appended(np.flatnonzero(run_starts(ids)), len(ids))
    headers = joined("ID ", pa.array(ids[first_rows[:-1]]), "\n")

    def file(lines: pa.Array, offsets: Ints) -> memoryview:
        return as_bytes(joined(headers, joined_runs(offsets, lines, "")))

    def mention_file(wanted: Bools, *cells: pa.Array) -> memoryview:
        sentence = pa.array(flat.sentence - first_rows[owners(first_rows)][flat.sentence])
        span = (sentence, flat.field("start"), flat.field("end"))
        lines = joined(*[part for cell in (*span, *cells) for part in ("\t", cell)][1:], "\n")
        return file(lines.filter(wanted), offsets_of(wanted)[flat.mention_offsets[first_rows]])

    tokens = words["document"].of(flat.rows["tokens"].combine_chunks())
    label, kind = places_in(flat.field("label"), _CLASSES), places_in(flat.field("kind"), _KINDS)
    types = [words[name].of(flat.field(name)) for name in _INVENTORIES]
    types = [pc.if_else(pc.equal(cell, ""), "-", cell) for cell in types]
    return [
        file(joined(tokens, "\n"), first_rows),
        mention_file(label >= 0, pa.array(label)),
        mention_file(_listed(flat), pa.array(kind), *types),
    ]
