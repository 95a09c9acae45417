"""What a classifier sees of two mentions in a sentence. It never sees a name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    among,
    offsets_of,
    owners,
    run_starts,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.corpus.schema import NER_TAGS
from wikiner_build.relations.pairs import UNTYPED, Fields, type_names

MOST_BETWEEN = 25  # symbols; mentions that lie further apart are not classified
CLASS, TYPE, FORM = range(3)
_EDGE = np.uint64(1)


class Located(NamedTuple):
    """Mentions among the symbols of their sentences."""

    start: Ints
    end: Ints
    low: Ints  # the edge before the sentence
    high: Ints  # and the one after it
    traits: Ints  # keys: a row of CLASS, TYPE and FORM for each

    def take(self, places: Ints) -> "Located":
        return Located(*(column[places] for column in self))


class Symbols:
    """Sentences as keys of lowercase words. A name is one symbol, its class; a digit is 0."""

    def __init__(self, tokens: pa.ListArray, ner_tags: pa.ListArray) -> None:
        words, tags = tokens.flatten().dictionary_encode(), to_numpy(ner_tags.flatten())
        plain = pc.replace_substring_regex(pc.utf8_lower(words.dictionary), r"\d", "0")
        self._words = string_keys(plain)[to_numpy(words.indices)]
        self._offsets = offsets_of(to_numpy(tokens.value_lengths()))
        kept = (tags == 0) | (tags % 2 == 1)
        before, edges = offsets_of(kept), np.arange(len(self._offsets))
        self._edges = before[self._offsets] + edges
        self._place = before[1:] + owners(self._offsets)
        self.keys = np.full(before[-1] + len(edges), _EDGE)
        named = string_keys(list(NER_TAGS))[tags]
        self.keys[self._place[kept]] = np.where(tags > 0, named, self._words)[kept]

    def locate(self, sentence: Ints, mentions: Fields) -> Located:
        first, end = (self._offsets[sentence] + to_numpy(mentions[at]) for at in ("start", "end"))
        kinds, types = mentions["kind"].cast(pa.string()), type_names(mentions)
        classes = pc.coalesce(mentions["coarse"].cast(pa.string()), UNTYPED)
        # "He", "his" and "the band" stand in different places of a sentence.
        form = np.where(among(kinds, ("pronoun", "nominal")), self._words[end - 1], _keys(kinds))
        traits = np.stack([_keys(classes), _keys(types), form], 1)
        edges = self._edges[sentence], self._edges[sentence + 1]
        return Located(self._place[first], self._place[end - 1] + 1, *edges, traits)


def _keys(strings: pa.Array) -> Keys:
    coded = strings.dictionary_encode()
    keys: Keys = string_keys(coded.dictionary)[to_numpy(coded.indices)]
    return keys


def gaps(heads: Located, tails: Located) -> Ints:
    between: Ints = np.maximum(tails.start - heads.end, heads.start - tails.end)
    return between


@dataclass(frozen=True)
class Instances:
    symbols: Keys
    first: Located
    second: Located
    head_first: Bools

    @staticmethod
    def of(symbols: Keys, heads: Located, tails: Located) -> "Instances":
        head_first = heads.start <= tails.start
        both = Located(*map(np.concatenate, zip(heads, tails, strict=True)))
        first = np.arange(len(head_first)) + len(head_first) * ~head_first
        second = np.arange(len(head_first)) + len(head_first) * head_first
        earlier, later = both.take(first), both.take(second)
        earlier = earlier._replace(end=np.minimum(earlier.end, later.start))  # if they overlap
        return Instances(symbols, earlier, later, head_first)

    @staticmethod
    def joined(parts: Sequence["Instances"]) -> "Instances":
        shifts = offsets_of(np.array([len(part.symbols) for part in parts]))

        def join(sides: list[Located]) -> Located:
            moved = (
                (*(column + shift for column in side[:-1]), side.traits)
                for side, shift in zip(sides, shifts, strict=False)
            )
            return Located(*map(np.concatenate, zip(*moved, strict=True)))

        return Instances(
            np.concatenate([part.symbols for part in parts]),
            join([part.first for part in parts]),
            join([part.second for part in parts]),
            np.concatenate([part.head_first for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.head_first)

    def take(self, places: Ints) -> "Instances":
        sides = self.first.take(places), self.second.take(places)
        return Instances(self.symbols, *sides, self.head_first[places])

    def at(self, positions: Ints) -> Keys:
        """One symbol of each instance; an edge where the position is outside its sentence."""
        return self.symbols[np.clip(positions, self.first.low, self.first.high)]

    def without_types(self, which: Bools) -> "Instances":
        """With the class in the place of the fine type, as in text that has no fine types."""

        def plain(side: Located) -> Located:
            traits = side.traits.copy()
            traits[which, TYPE] = traits[which, CLASS]
            return side._replace(traits=traits)

        return replace(self, first=plain(self.first), second=plain(self.second))


def in_blocks(numbers: Ints, size: int) -> Iterator[Ints]:
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


def commonest_keys(keys: Keys, most: int, least_count: int = 1) -> Keys:
    """Sorts `keys` in place, since they may be a large part of the memory."""
    keys.sort()
    firsts = np.flatnonzero(run_starts(keys))
    counts = np.diff(firsts, append=len(keys))
    order = np.argsort(-counts, kind="stable")[:most]
    return keys[firsts[order[counts[order] >= least_count]]]
