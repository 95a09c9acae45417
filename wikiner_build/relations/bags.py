"""The sentences of each pair of entities, with the relations that at least one should state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    find,
    offsets_of,
    run_starts,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.relations.folder import ENDS, RelationCorpus, read_groups
from wikiner_build.relations.instances import MOST_BETWEEN, Instances, Symbols, gaps
from wikiner_build.relations.names import NO_RELATION
from wikiner_build.relations.pairs import FIELDS, type_names, unordered_keys

MOST_SENTENCES = 16  # of one bag: those in which the mentions lie nearest
HALVES = 2
_PLACE = ("article_id", "section", "paragraph", "sentence")
_COLUMNS = (
    *("bag", "split", "relation", "tokens", "ner_tags", *_PLACE, *ENDS),
    *(f"{end}_{name}" for end in ENDS for name in FIELDS),
)


def half_of(heads: Keys, tails: Keys) -> Ints:
    """A model has two sets of weights. Each scores one half of the pairs, and has learnt from
    the negatives of the other half only, so it has never been told that a pair has no relation."""
    return (unordered_keys(heads, tails) % np.uint64(HALVES)).astype(np.int64)


@dataclass(frozen=True)
class Bags:
    """A bag is empty if its mentions always lie too far apart."""

    instances: Instances  # bag by bag
    offsets: Ints
    labels: Bools  # a row for each bag, a column for each relation of the model
    related: Bools  # also by a relation that the model does not learn
    half: Ints
    weights: Floats | None = None  # how many pairs each stands for, if negatives were sampled

    def __len__(self) -> int:
        return len(self.half)

    def teaches(self, half: int) -> Bools:
        """Which bags one set of weights learns from."""
        taught: Bools = (self.related | (self.half != half)) & (np.diff(self.offsets) > 0)
        return taught


def nearest(groups: Ints, gap: Ints, most: int) -> Ints:
    """The places of each group's smallest gaps, group by group."""
    near = np.flatnonzero(gap <= MOST_BETWEEN)
    order = near[np.lexsort((gap[near], groups[near]))]
    places = np.arange(len(order))
    return order[places - np.maximum.accumulate(places * run_starts(groups[order])) < most]


def bags_of(instances: Instances, bag: Ints, labels: Bools, related: Bools, half: Ints) -> Bags:
    """`bag` gives the number of each instance's bag."""
    kept = nearest(bag, gaps(instances.first, instances.second), MOST_SENTENCES)
    offsets = offsets_of(np.bincount(bag[kept], minlength=len(half)))
    return Bags(instances.take(kept), offsets, labels, related, half)


def read_bags(corpus: RelationCorpus, split: str, relations: Sequence[str], share: float) -> Bags:
    """A `share` of the bags of a split."""
    parts, bags, rows, rates = [], [], [], []
    coded = ["tokens.list.element"]
    for table in (group for file in corpus.files for group in read_groups(file, _COLUMNS, coded)):
        drawn = to_numpy(table["bag"]).view(np.uint64) / 2.0**64 <= share
        table = table.filter(drawn & to_numpy(pc.equal(table["split"], split)))
        rows.append(table.select(["bag", "relation", *ENDS]))
        rates.append(_rates(table, corpus.manifest["negative_rates"]))
        instances, kept = _instances(table)
        parts.append(instances)
        bags.append(to_numpy(table["bag"])[kept])
    table = pa.concat_tables(rows)
    keys = distinct(to_numpy(table["bag"]))
    bag = find(keys, to_numpy(table["bag"]))
    column = to_numpy(pc.index_in(table["relation"], pa.array(relations)).fill_null(-1))
    labels = np.zeros((len(keys), len(relations)), bool)
    labels[bag[column >= 0], column[column >= 0]] = True
    related, half = np.zeros(len(keys), bool), np.zeros(len(keys), np.int64)
    related[bag] = to_numpy(pc.not_equal(table["relation"], NO_RELATION))
    half[bag] = half_of(*(string_keys(table[end]) for end in ENDS))
    # A bag has one lot, so its chance to be drawn is the highest among the types of its mentions.
    chance = related.astype(float)
    np.maximum.at(chance, bag, np.concatenate(rates))
    read = bags_of(Instances.joined(parts), find(keys, np.concatenate(bags)), labels, related, half)
    return replace(read, weights=1 / chance)


def _rates(table: pa.Table, rates: Mapping[str, float]) -> Floats:
    """For each row, the share of the unrelated pairs of its types that became negatives."""
    heads, tails = (type_names(_fields(table, end)).cast(pa.string()) for end in ENDS)
    types = pc.binary_join_element_wise(heads, tails, " ").dictionary_encode()
    found = np.array([rates.get(name, 0) for name in types.dictionary.to_pylist()], float)
    return found.take(to_numpy(types.indices))


def _fields(table: pa.Table, end: str) -> dict[str, pa.Array]:
    return {name: table[f"{end}_{name}"].combine_chunks() for name in FIELDS}


def _instances(table: pa.Table) -> tuple[Instances, Ints]:
    """For each bag and sentence the nearest two mentions, and their rows."""
    place = np.zeros(len(table), np.uint64)
    for name in _PLACE:
        place = pair_keys(place, to_numpy(table[name]))
    firsts, sentence = grouped(place)
    symbols = Symbols(*(table[n].take(firsts).combine_chunks() for n in ("tokens", "ner_tags")))
    heads, tails = (symbols.locate(sentence, _fields(table, end)) for end in ENDS)
    kept = np.sort(nearest(pair_keys(place, to_numpy(table["bag"])), gaps(heads, tails), 1))
    return Instances.of(symbols.keys, heads.take(kept), tails.take(kept)), kept
