"""spaCy's binary format: a folder per split, a file per shard, a Doc per paragraph.

A DocBin is compressed MessagePack that holds columns (spacy.io/api/docbin). It is written from
the shard's columns, since making a Doc for each paragraph takes several times as long.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from isal import isal_zlib
from msgspec import msgpack

from wikiner_build.base.columnar.arrays import (
    Ints,
    appended,
    distinct,
    expand,
    first_of_run,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.base.files import write_file
from wikiner_build.corpus.flat import Flat, codes_of
from wikiner_build.corpus.splits import SPLITS, by_split
from wikiner_build.selection.sentences import SelectedSentences

_MOST_SENTENCES = 10  # in a Doc; spaCy suggests this many
_ATTRIBUTES = ["ORTH", "ENT_IOB", "ENT_TYPE", "SENT_START", "ENT_KB_ID"]  # in DocBin's order
_WORD, _EDGE, _LABEL, _OPENS, _ENTITY = range(len(_ATTRIBUTES))
_MISSING, _INSIDE, _OUTSIDE, _BEGIN = range(4)  # spaCy's ENT_IOB


def write_docbins(sentences: SelectedSentences, folder: Path) -> None:
    def docbins(rows: pa.Table) -> dict[str, bytes]:
        return {name: _docbin(Flat(part)) for name, part in by_split(rows).items()}

    for split in SPLITS:
        (folder / split).mkdir()
    columns = ["paragraph", "text", "mentions.entity"]
    for number, files in enumerate(sentences.map(docbins, columns, progress="write")):
        for split, content in files.items():
            write_file(folder / split / f"part-{number:06}.spacy", content)


def _docbin(flat: Flat) -> bytes:
    from spacy.attrs import IDS

    values, strings = _token_values(flat)
    paragraph = pair_keys(to_numpy(flat.rows["article_id"]), to_numpy(flat.rows["paragraph"]))
    place = np.arange(len(paragraph)) - first_of_run(paragraph)
    bounds = appended(flat.offsets[:-1][place % _MOST_SENTENCES == 0], len(flat.words))
    starts, ends = flat.characters
    spaces = appended(starts[1:] != ends[:-1], False)
    spaces[bounds[1:] - 1] = False
    docs = len(bounds) - 1
    record = {
        "version": "0.1",
        "attrs": [int(IDS[name]) for name in _ATTRIBUTES],
        "tokens": values.data,
        "spaces": spaces.data,
        "lengths": np.diff(bounds).astype(np.int32).data,
        "strings": sorted(strings),
        "cats": [{}] * docs,
        "flags": [{"has_unknown_spaces": False}] * docs,
        "span_groups": [msgpack.encode([])] * docs,
    }
    return bytes(isal_zlib.compress(msgpack.encode(record), isal_zlib.ISAL_BEST_COMPRESSION))


def _token_values(flat: Flat) -> tuple[Keys, set[str]]:
    """A row of _ATTRIBUTES for each token, and the strings whose ids are in them."""
    from spacy.strings import get_string_id

    strings: set[str] = set()

    def ids(dictionary: pa.Array, codes: Ints) -> Keys:
        used, table = distinct(codes[codes >= 0]), np.zeros(len(dictionary) + 1, np.uint64)
        strings.update(texts := dictionary.take(used).to_pylist())
        table[used] = np.fromiter(map(get_string_id, texts), np.uint64)
        return table[codes]

    tagged = to_numpy(flat.field("label").is_valid())
    name, token = expand(flat.start[tagged], flat.end[tagged])
    values: Any = np.zeros((len(flat.words), len(_ATTRIBUTES)), np.uint64)
    values[:, _WORD] = ids(flat.vocabulary, flat.words)
    values[:, _EDGE] = _OUTSIDE
    values[token, _EDGE], values[flat.start[tagged], _EDGE] = _INSIDE, _BEGIN
    for column, field in ((_LABEL, flat.field("label")), (_ENTITY, flat.field("entity"))):
        values[token, column] = ids(field.dictionary, codes_of(field)[tagged])[name]
    if "doubtful" in flat.rows.column_names:
        for column in (_EDGE, _LABEL, _ENTITY):
            values[flat.per_token("doubtful"), column] = _MISSING
    values[:, _OPENS] = np.iinfo(np.uint64).max  # -1: no sentence starts here
    values[flat.offsets[:-1], _OPENS] = 1
    return values, strings
