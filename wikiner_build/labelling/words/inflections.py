"""The stem that all forms of a word share, by the rows of types/inflections.tsv."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import to_numpy
from wikiner_build.tables import Mappings, read_rows

TABLE = "types/inflections.tsv"
LEAST_STEM = 3  # letters
_PLACES = ["end", "start", "word", "anywhere"]


class Inflection(NamedTuple):
    written: str
    stem: str
    where: str


def load_inflections(language: str, mappings: Mappings) -> list[Inflection]:
    found = []
    for path in mappings.files(f"languages/{language}/{TABLE}"):
        for row in read_rows(path, ["written"]):
            if not row["written"]:
                raise row.error("its first cell is empty", "write the ending there")
            where = row.choice("where", ["", *_PLACES]) or "end"
            written = row["written"] if where in ("start", "word") else row["written"].lower()
            found.append(Inflection(written, row["stem"], where))
    return found


class Stemmer:
    def __init__(self, inflections: Iterable[Inflection]) -> None:
        """Of rows for the same letters in the same place, the last counts."""
        rows: dict[str, dict[str, str]] = {where: {} for where in _PLACES}
        for written, stem, where in inflections:
            rows[where][written] = stem
        self.respells = any(rows.values())
        self.endings = rows["end"]
        self._letters = {
            case(written): case(letters)
            for written, letters in rows["anywhere"].items()
            for case in (str.upper, str.lower)
        }
        self._ends, self._starts, self._words = (_Rewrites(rows[where]) for where in _PLACES[:3])

    def plain(self, texts: pa.Array) -> pa.Array:
        """With one spelling of each letter."""
        for written, letters in self._letters.items():
            texts = pc.replace_substring(texts, written, letters)
        return texts

    def stems(self, words: pa.Array) -> pa.Array:
        """Of plain words. A whole word's row counts first, then the longest ending and start."""
        stems = self._starts.at_edge(self._ends.at_edge(words, at_end=True), at_end=False)
        return pc.coalesce(self._words.of(words), stems) if self._words.sizes else stems


class _Rewrites:
    def __init__(self, rows: dict[str, str]) -> None:
        self._written = pa.array(list(rows), pa.string())
        self._stems = pa.array(list(rows.values()), pa.string())
        self.sizes = sorted({len(written) for written in rows})

    def of(self, strings: pa.Array) -> pa.Array:
        """Null where there is no row."""
        return self._stems.take(pc.index_in(strings, self._written))

    def at_edge(self, words: pa.Array, at_end: bool) -> pa.Array:
        stems, cut = words, pc.utf8_slice_codeunits
        for size in self.sizes:
            new = self.of(cut(words, -size) if at_end else cut(words, 0, size))
            found = to_numpy(pc.is_valid(new)).copy()
            old, new = words.filter(found), new.drop_null()
            parts = (cut(old, 0, -size), new) if at_end else (new, cut(old, size))
            stem = pc.binary_join_element_wise(*parts, "")
            found[found] = long = to_numpy(pc.utf8_length(stem)) >= LEAST_STEM
            stems = pc.replace_with_mask(stems, pa.array(found), stem.filter(long))
        return stems
