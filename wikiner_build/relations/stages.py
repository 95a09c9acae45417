"""The stages of `relations build`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, offsets_of, to_numpy
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_sealed, write_sealed
from wikiner_build.base.manifests import shard_name
from wikiner_build.corpus.splits import SPLITS, scrambled, split_of
from wikiner_build.corpus.writer import write_parquet
from wikiner_build.kb.store import Store
from wikiner_build.relations import infoboxes
from wikiner_build.relations.facts import RelationFacts
from wikiner_build.relations.folder import ENDS, FORMAT_VERSION, PLACE, SCHEMA
from wikiner_build.relations.names import NO_RELATION, RelationNames
from wikiner_build.relations.pairs import ShardPairs, bag_keys, both_ways, unordered_keys
from wikiner_build.runner.stage import Build, Outcome, Stage, Task, add_counts
from wikiner_build.selection.lines import joined

_SENTENCE = ("text", "tokens", "ner_tags", *PLACE)
_GROUP_TOKENS = 3_000_000  # of a row group: a long list is repeated for each of its pairs


class _Directed(NamedTuple):
    head: Ints
    tail: Ints
    relation: Ints  # -1 for none


def _names(build: Build) -> RelationNames:
    return RelationNames(build.config.tables(), build.site.language)


@lru_cache(maxsize=1)
def _facts(build: Build) -> RelationFacts:
    if build.store:
        return RelationFacts.of_store(Store(build.store), _names(build))
    return infoboxes.read_facts(build.file("facts", 0, "arrow"), _names(build))


def _fields(build: Build, task: Task) -> Outcome:
    path, parsed = (
        build.file("fields", task.number, "arrow"),
        Path(build.options["parsed"][task.number]),
    )
    infoboxes.write_fields(path, parsed, _names(build), build.site.capitalises_titles)
    return Outcome([path])


def _join_fields(build: Build, task: Task) -> Outcome:
    path = build.file("facts", 0, "arrow")
    shards = [build.file("fields", shard, "arrow") for shard in range(build.shard_count)]
    if not infoboxes.join_fields(path, shards):
        cause = "no knowledge base is in use, and no infobox of the dump has a link"
        raise InputError("found no relations", cause, "name a knowledge base with --kb")
    return Outcome([path])


def _labelled(pairs: ShardPairs, facts: RelationFacts) -> Iterator[tuple[_Directed, _Directed]]:
    """Block by block: the facts, and in both orders the pairs that may become negatives."""
    rows = facts.rows(pairs.entities.dictionary)
    for first, second in pairs.blocks():
        ends = rows[pairs.entity[first]], rows[pairs.entity[second]]
        at, relation, forward = facts.between(*ends)
        unrelated = facts.covers(*ends)
        unrelated[at] = False
        a, b = first[at], second[at]
        suit = facts.suit(relation, forward, pairs.classes[a], pairs.classes[b])
        a, b, relation, forward = a[suit], b[suit], relation[suit], forward[suit]
        heads, tails = both_ways(first[unrelated], second[unrelated])
        yield (
            _Directed(np.where(forward, a, b), np.where(forward, b, a), relation),
            _Directed(heads, tails, np.full(len(heads), -1)),
        )


def _count_pairs(build: Build, task: Task) -> Outcome:
    pairs, path = ShardPairs(task.shard.path), build.file("pairs", task.number, "json")
    counts = add_counts(
        {"related": pairs.count_types(*related[:2]), "unrelated": pairs.count_types(*others[:2])}
        for related, others in _labelled(pairs, _facts(build))
    )
    write_sealed(path, counts)
    return Outcome([path])


def _rates(build: Build, task: Task) -> Outcome:
    """For each two types, the share of their unrelated pairs that become negatives."""
    files = (build.file("pairs", shard, "json") for shard in range(build.shard_count))
    counts, wanted = add_counts(map(read_sealed, files)), build.options["negatives"]
    if not counts["related"]:
        source = "the knowledge base" if build.store else "an infobox"
        cause = f"no sentence mentions two entities that {source} relates"
        fix = "name a knowledge base that has relations for these articles with --kb"
        raise InputError("found no examples of relations", cause, fix)
    rates = {
        types: float(f"{min(wanted * count / max(counts['unrelated'][types], 1), 1):.4g}")
        for types, count in sorted(counts["related"].items())
    }
    write_sealed(path := build.file("rates", 0, "json"), rates)
    return Outcome([path])


def read_rates(build: Build) -> dict[str, float]:
    return read_sealed(build.file("rates", 0, "json"))


def _examples(build: Build, task: Task) -> Outcome:
    pairs, facts = ShardPairs(task.shard.path, _SENTENCE), _facts(build)
    options, rates = build.options, read_rates(build)
    salt, split_salt = scrambled(2 * options["seed"] + np.arange(2))
    parts = []
    for related, others in _labelled(pairs, facts):
        # The lot is that of the two entities, so a bag is drawn in every shard or in none.
        lots = scrambled(bag_keys(pairs.keys(others.head), pairs.keys(others.tail)) ^ salt)
        drawn = np.flatnonzero(lots / 2.0**64 < pairs.by_types(rates, others.head, others.tail))
        parts += [related, _Directed(*(column[drawn] for column in others))]
    head, tail, relation = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((relation, tail, head))
    head, tail, relation = head[order], tail[order], relation[order]

    keys = pairs.keys(head), pairs.keys(tail)
    split = split_of(unordered_keys(*keys) ^ split_salt, options["dev"], options["test"])
    labels = {
        "relation": pa.array([NO_RELATION, *facts.names]).take(relation + 1),
        "bag": pa.array(bag_keys(*keys).view(np.int64)),
        "split": pa.array(SPLITS).take(split),
    }
    sentence, lengths = pairs.sentence[head], pc.list_value_length(pairs.sentences["tokens"])
    before = offsets_of(to_numpy(lengths)[sentence])[np.searchsorted(sentence, sentence)]
    cuts = np.flatnonzero(np.diff(before // _GROUP_TOKENS)) + 1  # never within a sentence
    groups = (
        _rows(pairs, head[rows], tail[rows], pa.table(labels)[rows], build.provenance["prefix"])
        for rows in starmap(slice, pairwise([0, *cuts.tolist(), len(head)]))
    )
    return write_examples(build, task, groups, pa.table(labels))


def write_examples(
    build: Build, task: Task, groups: Iterable[pa.Table], labels: pa.Table
) -> Outcome:
    """`labels` has the relation and the split of every row."""
    path = build.folder("examples") / shard_name(task.number)
    record = {"format_version": FORMAT_VERSION, "licence": build.provenance["licence"]}
    write_parquet(path, groups, record)
    return Outcome([path], {name: _tally(labels[name]) for name in ("relation", "split")})


def _rows(
    pairs: ShardPairs, heads: Ints, tails: Ints, labels: pa.Table, prefix: str | None
) -> pa.Table:
    sentences = pairs.sentences.take(pairs.sentence[heads])
    columns = {name: table[name] for table in (sentences, labels) for name in table.column_names}
    nowhere = pa.nulls(len(heads), pa.string())
    columns["url"] = joined(prefix, sentences["revision_id"]) if prefix else nowhere
    for end, mentions in zip(ENDS, (heads, tails), strict=True):
        columns[end] = pairs.entities.take(mentions).cast(pa.string())
        columns |= {f"{end}_{name}": field.take(mentions) for name, field in pairs.fields.items()}
    return pa.table({name: columns[name] for name in SCHEMA.names})


def _tally(strings: pa.ChunkedArray) -> Counter[str]:
    return Counter({row["values"]: row["counts"] for row in strings.value_counts().to_pylist()})


INFOBOX_STAGES = (
    Stage("fields", _fields, ["languages/{language}/relations/fields.tsv"]),
    Stage("facts", _join_fields, parts=1),
)
STAGES = (
    Stage("pairs", _count_pairs, ["relations/*"]),
    Stage("rates", _rates, parts=1),
    Stage("examples", _examples),
)
