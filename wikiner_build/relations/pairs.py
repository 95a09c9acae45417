"""The pairs of mentions in the sentences of one shard."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Floats,
    Ints,
    expand,
    offsets_of,
    owners,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.corpus.reader import read_shard
from wikiner_build.corpus.splits import scrambled
from wikiner_build.relations.names import class_codes

FIELDS = ("start", "end", "kind", "coarse", "figer")  # what an example says of each mention
UNTYPED = "-"
_PREFIX = "mentions.list.element."
_CODED = (
    *(_PREFIX + name for name in ("entity", "kind", "coarse", "figer.list.element")),
    *("tokens.list.element", "title"),
)
_BLOCK = 1_000_000  # pairs at a time: a sentence with 200 names has 20,000

Fields = Mapping[str, pa.Array]


def type_names(mentions: Fields) -> pa.DictionaryArray:
    """One type for each mention: its last FIGER type, which is no parent, or else its class."""
    figer = mentions["figer"]
    offsets = to_numpy(figer.offsets)
    last = figer.values.take(pa.array(offsets[1:] - 1, mask=offsets[1:] == offsets[:-1]))
    names = pc.coalesce(last.cast(pa.string()), mentions["coarse"].cast(pa.string()), UNTYPED)
    return names.dictionary_encode()


def bag_keys(heads: Keys, tails: Keys) -> Keys:
    """From the keys of the titles."""
    return scrambled(pair_keys(scrambled(heads), tails))


def unordered_keys(heads: Keys, tails: Keys) -> Keys:
    return bag_keys(np.minimum(heads, tails), np.maximum(heads, tails))


class ShardPairs:
    """Mentions go by their number in the shard. `columns` are those of `sentences`."""

    def __init__(self, file: Path, columns: Sequence[str] = ()) -> None:
        table = read_shard(file, [*columns, *(_PREFIX + f for f in (*FIELDS, "entity"))], _CODED)
        lists = table["mentions"].combine_chunks()
        self.sentences = table.select(list(columns))
        self.fields = {name: lists.values.field(name) for name in FIELDS}
        self.classes = class_codes(self.fields["coarse"])
        self.sentence = owners(to_numpy(lists.offsets))
        self.entities = lists.values.field("entity")
        self.entity: Ints = to_numpy(self.entities.indices.fill_null(-1))
        self._title_keys = string_keys(self.entities.dictionary)
        types = type_names(self.fields)
        self._type, self._types = to_numpy(types.indices), types.dictionary.to_pylist()

    def blocks(self) -> Iterator[tuple[Ints, Ints]]:
        """The earlier and the later mention of each pair of different entities in a sentence."""
        titled = take_or(self._title_keys, self.entity, 0) != 0  # an empty title has the key 0
        linked = np.flatnonzero(titled)
        sentence = self.sentence[linked]
        starts, ends = np.arange(1, len(linked) + 1), np.searchsorted(sentence, sentence, "right")
        before = offsets_of(ends - starts)
        cuts = np.searchsorted(before, np.arange(0, max(before[-1], 1), _BLOCK))
        for start, end in pairwise([*cuts.tolist(), len(linked)]):
            first, second = expand(starts[start:end], ends[start:end])
            first, second = linked[start + first], linked[second]
            differ = np.flatnonzero(self.entity[first] != self.entity[second])
            yield first[differ], second[differ]

    def keys(self, mentions: Ints) -> Keys:
        """Of their entities' titles."""
        return self._title_keys[self.entity[mentions]]

    def count_types(self, heads: Ints, tails: Ints) -> dict[str, int]:
        """By the types of the pair, such as "/person/actor /location/city"."""
        counts = np.bincount(self._types_of(heads, tails))
        found = ((divmod(n, len(self._types)), counts[n]) for n in np.flatnonzero(counts).tolist())
        return {f"{self._types[a]} {self._types[b]}": int(count) for (a, b), count in found}

    def by_types(self, values: Mapping[str, float], heads: Ints, tails: Ints) -> Floats:
        """The value for the types of each pair, or 0."""
        table = [values.get(f"{a} {b}", 0) for a in self._types for b in self._types]
        found: Floats = np.array(table, float)[self._types_of(heads, tails)]
        return found

    def _types_of(self, heads: Ints, tails: Ints) -> Ints:
        both: Ints = self._type[heads] * len(self._types) + self._type[tails]
        return both


def both_ways(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    return np.concatenate([first, second]), np.concatenate([second, first])
