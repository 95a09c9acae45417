"""The folder that spaCy's `InMemoryLookupKB.to_disk` writes (spacy/kb/kb_in_memory.pyx).

It is written from columns: filling such a KB takes a Python call and a second copy for every name.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints, appended, run_starts, to_numpy
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.files import open_to_write
from wikiner_build.exports.json_text import as_json
from wikiner_build.exports.linking.aliases import PART_ROWS
from wikiner_build.selection.lines import as_bytes, joined

KB = "kb"
_VECTOR_LENGTH = 1  # of zeros: vectors belong to the user's own pipeline
_ENTITY = np.dtype([("id", "<u8"), ("frequency", "<f4"), ("vector", "<i4")])
_ALIAS = np.dtype([("id", "<u8"), ("candidates", "<i8")])
_CANDIDATE = np.dtype([("entity", "<i8"), ("prior", "<f4")])  # entities count from 1


def write_kb(candidates: pa.Table, titles: pa.Array, frequencies: Ints, folder: Path) -> None:
    from spacy.strings import get_string_id

    (folder / KB).mkdir()
    first = np.flatnonzero(run_starts(to_numpy(candidates["group"])))
    bounds = appended(first, len(candidates))
    with (
        open_to_write(folder / KB / "contents") as contents,
        open_to_write(folder / KB / "strings.json") as strings,
    ):

        def ids(texts: pa.Array) -> Keys:
            return np.fromiter(map(get_string_id, texts.to_pylist()), np.uint64, len(texts))

        contents.write(np.array([len(titles), _VECTOR_LENGTH], "<i8").data)
        contents.write(np.zeros(len(titles) * _VECTOR_LENGTH, "<f4").data)
        for at in range(0, len(titles), PART_ROWS):
            part = titles[at : at + PART_ROWS]
            rows = np.arange(at, at + len(part))
            contents.write(np.rec.fromarrays([ids(part), frequencies[rows], rows], _ENTITY).data)

        contents.write(np.array([len(first)], "<i8").data)
        strings.write(b'[""')  # every title is an alias, so these are all the strings
        for at in range(0, len(first), PART_ROWS):
            starts = bounds[at : at + PART_ROWS + 1] - bounds[at]
            part = candidates.slice(bounds[at], starts[-1])
            aliases = part["alias"].take(starts[:-1]).cast(pa.string()).combine_chunks()
            strings.write(as_bytes(joined(",\n", as_json(aliases))))
            heads = np.rec.fromarrays([ids(aliases), np.diff(starts)], _ALIAS)
            fields = [to_numpy(part["entity"]) + 1, to_numpy(part["prior"])]
            words = np.rec.fromarrays(fields, _CANDIDATE).view("<u4")
            # Each alias stands before its candidates.
            places = np.repeat(starts[:-1] * (_CANDIDATE.itemsize // 4), _ALIAS.itemsize // 4)
            contents.write(np.insert(words, places, heads.view("<u4")).data)
        strings.write(b"]\n")
