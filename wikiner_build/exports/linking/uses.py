"""Counts what each name stands for in the train articles."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, appended, expand, offsets_of, to_numpy
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, mixed, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.corpus.flat import Flat, codes_of
from wikiner_build.exports.linking.entities import TEXT, Entities
from wikiner_build.selection.lines import joined, joined_runs
from wikiner_build.selection.sentences import SelectedSentences

# `entity` and `label` are places, or -1. `key` stands for them and the alias.
_USES = pa.schema(
    {"key": pa.uint64(), "alias": TEXT, "entity": pa.int32(), "label": pa.int32()}
    | {"links": pa.int32(), "mentions": pa.int32()}
)


def refers_by_name(flat: Flat) -> Bools:
    """Pronouns and noun phrases such as "the city" are no aliases, unless an editor linked them."""
    named = flat.has("kind", ["name", "concept"]) | flat.has("source", ["link"])
    return np.asarray(named & to_numpy(flat.field("entity").is_valid()))


def gaps_of(flat: Flat) -> Bools:
    """Which tokens have a space before them."""
    starts, ends = flat.characters
    return np.roll(appended(starts[1:] != ends[:-1], False), 1)


def run_keys(flat: Flat, spellings: pa.Array, gaps: Bools) -> JoinedKeys:
    """Gives a run of tokens the `spaced_keys` of its text, with `spellings` for the vocabulary."""
    lengths = to_numpy(pc.binary_length(spellings))
    return JoinedKeys(string_keys(spellings), lengths, flat.words, gaps)


def count_uses(sentences: SelectedSentences, entities: Entities) -> pa.Table:
    """A row for each alias, entity and label that occur together."""

    def count(rows: pa.Table) -> pa.Table:
        flat = Flat(rows)
        entity = np.where(refers_by_name(flat), entities.rows(flat.field("entity")), -1)
        label, gaps = codes_of(flat.field("label")), gaps_of(flat)
        classed = flat.has("kind", ["name"]) & to_numpy(flat.field("coarse").is_valid())
        used = np.flatnonzero(
            (entity >= 0) | (label >= 0) & flat.has("kind", ["concept"]) | classed
        )
        texts = run_keys(flat, flat.vocabulary, gaps).of(flat.start[used], flat.end[used])
        keys = pair_keys(label[used], mixed(pair_keys(entity[used], mixed(texts))))
        first, group = grouped(keys)
        one, linked = used[first], flat.has("source", ["link"])[used]
        aliases = _texts(flat, gaps, flat.start[one], flat.end[one])
        counts = np.bincount(group[linked], minlength=len(first)), np.bincount(group)
        return pa.table([keys[first], aliases, entity[one], label[one], *counts], schema=_USES)

    return _merged(
        sentences.map(count, ["text", "mentions.entity"], split="train", progress="names")
    )


def summed(rows: pa.Table, keys: Keys, counts: Sequence[str]) -> pa.Table:
    """The first row with each key, and the sums of the `counts` over all that have it."""
    first, group = grouped(keys)
    sums = rows.take(first)
    for name in counts:
        column = np.bincount(group, to_numpy(rows[name]), len(first)).astype(np.int32)
        sums = sums.set_column(sums.column_names.index(name), name, [column])
    return sums


def _merged(shards: Iterable[pa.Table]) -> pa.Table:
    """In memory that grows with the result, and not with the number of shards."""

    def merge(tables: list[pa.Table]) -> pa.Table:
        rows = pa.concat_tables(tables)
        return summed(rows, to_numpy(rows["key"]), ["links", "mentions"])

    held = [_USES.empty_table()]
    for shard in shards:
        held.append(shard)
        if sum(map(len, held)) > 2 * len(held[0]):
            held = [merge(held)]
    return merge(held).drop_columns("key")


def _texts(flat: Flat, gaps: Bools, starts: Ints, ends: Ints) -> pa.Array:
    owner, token = expand(starts, ends)
    spaces = pc.if_else(gaps[token] & (token > starts[owner]), " ", "")
    words = joined(spaces, flat.vocabulary.take(flat.words[token]))
    return joined_runs(offsets_of(ends - starts), words, "")
