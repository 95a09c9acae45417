"""Finds the names that lie inside longer ones, among those that editors have linked."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, expand, matching, to_numpy
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, grouped
from wikiner_build.corpus.flat import Flat, as_lists, coded, places_in, read_rows
from wikiner_build.corpus.schema import CLASSES

_COLUMNS = ["tokens", *(f"mentions.{f}" for f in ("start", "end", "kind", "source", "coarse"))]
_INNER = ("PER", "ORG", "LOC")  # the title of a work is often a common phrase
_LEAST_LINKS = 2
_LEAST_SHARE = 2 / 3  # of a name's links must have one class
_LONGEST = 8  # tokens of an inner name
_AS_WORD = len(CLASSES)  # the column that counts a word's uses in lowercase

# Keys of wordings, and for each its links by class and its uses as a common word.
Uses = tuple[Keys, Ints]


def count_uses(file: Path, source: str) -> Uses:
    """The names of the `source` count as links."""
    flat = Flat(read_rows(file, _COLUMNS))
    coarse = places_in(flat.field("coarse"), CLASSES)
    links = flat.has("kind", ["name"]) & flat.has("source", [source]) & (coarse >= 0)
    lowercase = np.flatnonzero(matching(flat.vocabulary, r"^\p{Ll}"))
    word_uses = np.zeros((len(lowercase), _AS_WORD + 1), np.int32)
    word_uses[:, _AS_WORD] = np.bincount(flat.words, minlength=len(flat.vocabulary))[lowercase]
    link_uses = np.eye(_AS_WORD + 1, dtype=np.int32)[coarse[links]]
    return _summed(
        [
            (_wordings(flat).of(flat.start[links], flat.end[links]), link_uses),
            (string_keys(pc.utf8_title(flat.vocabulary.take(lowercase))), word_uses),
        ]
    )


class InnerNames:
    def __init__(self, shards: Iterable[Uses], classes: Iterable[str]) -> None:
        held: list[Uses] = []
        for shard in shards:
            held.append(shard)
            if sum(len(keys) for keys, _ in held) > 2 * len(held[0][0]):
                held = [_summed(held)]
        keys, uses = _summed(held)
        coarse, links = uses[:, :_AS_WORD].argmax(1), uses[:, :_AS_WORD].max(1)
        known = (links >= _LEAST_LINKS) & (links >= _LEAST_SHARE * uses.sum(1))
        known &= np.isin(coarse, [CLASSES.index(name) for name in classes if name in _INNER])
        self._keys, self._coarse = KeySet(keys[known]), coarse[known]

    def __call__(self, rows: pa.Table) -> pa.Table:
        """Adds `nested`: `start`, `end` and `label` of each, in tokens."""
        flat = Flat(rows)
        outer = np.flatnonzero(flat.has("label", ["ORG", "LOC", "MISC"]))
        owner, start = expand(flat.start[outer], flat.end[outer])
        outer = outer[owner]
        # After a capital, it is the rest of another name: "York" in "New York".
        capital = matching(flat.vocabulary, r"^\p{Lu}")[flat.words]
        free = (start == flat.start[outer]) | ~capital[start - 1]
        outer, start = outer[free], start[free]
        owner, end = expand(start + 1, np.minimum(flat.end[outer], start + _LONGEST) + 1)
        outer, start = outer[owner], start[owner]

        place = self._keys.find(_wordings(flat).of(start, end))
        hits = np.flatnonzero((place >= 0) & (end - start < (flat.end - flat.start)[outer]))
        is_person = self._coarse[place[hits]] == CLASSES.index("PER")
        hits = hits[~is_person | ((end - start)[hits] > 1)]  # one word may be anybody's name
        hits = hits[np.lexsort((-end[hits], start[hits]))]
        reached = np.maximum.accumulate(np.concatenate([[0], end[hits]]))[:-1]
        hits = hits[start[hits] >= reached]

        sentence = flat.sentence[outer[hits]]
        first = flat.offsets[sentence]
        fields = [start[hits] - first, end[hits] - first, coded(self._coarse[place[hits]], CLASSES)]
        names = pa.StructArray.from_arrays(fields, ["start", "end", "label"])
        offsets = np.searchsorted(sentence, np.arange(len(rows) + 1))
        return rows.append_column("nested", as_lists(offsets, names))


def _wordings(flat: Flat) -> JoinedKeys:
    lengths = to_numpy(pc.binary_length(flat.vocabulary))
    return JoinedKeys(string_keys(flat.vocabulary), lengths, flat.words)


def _summed(parts: list[Uses]) -> Uses:
    keys, uses = (np.concatenate(column) for column in zip(*parts, strict=True))
    firsts, group = grouped(keys)
    sums = [np.bincount(group, column, len(firsts)).astype(np.int32) for column in uses.T]
    return keys[firsts], np.stack(sums, 1)
