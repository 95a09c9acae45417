"""Counts a shard. The counts of shards add up, and their size does not grow with the corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikiner_build.base.columnar.arrays import Bools, Ints, owners, run_starts
from wikiner_build.corpus.reader import MENTION_FIELD, read_shard

LENGTHS = (1, 11, 21, 31, 41, 61)  # where each band of sentence lengths starts
MOST_NAMES = 6  # sentences with more are counted with these

_CODED = ("kind", "source", "coarse", "pruned_by")
_FLAGS = [False, True]

Coded = tuple[Ints | Bools, Sequence[Any]]  # a column, as places in the list of its values


class MentionGroup(NamedTuple):
    kind: str
    source: str
    coarse: str | None
    pruned_by: str | None
    ambiguous: bool
    has_entity: bool
    has_labels: bool
    complete: bool


class SentenceGroup(NamedTuple):
    doubt: str | None
    length: int  # one of LENGTHS
    names: int


@dataclass
class Counts:
    articles: int = 0
    # By group, and by what is summed: "count", "tokens" and so on.
    mentions: Counter[tuple[MentionGroup, str]] = field(default_factory=Counter)
    sentences: Counter[tuple[SentenceGroup, str]] = field(default_factory=Counter)
    # By inventory, and then by label; or by kind, and whether several most specific labels remain.
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)
    labelled: Counter[tuple[str, str, bool]] = field(default_factory=Counter)
    forms: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Counts") -> None:
        self.articles += other.articles
        self.mentions.update(other.mentions)
        self.sentences.update(other.sentences)
        self.forms.update(other.forms)
        self.labels.update(other.labels)
        self.labelled.update(other.labelled)


def count_shard(file: Path, inventories: Sequence[str]) -> Counts:
    strings = [*_CODED, "entity", *(f"{name}.list.element" for name in inventories)]
    if "form" in pq.read_schema(file).field("mentions").type.value_type.names:  # not in 0.2.0
        strings.append("form")
    coded = ["doubt", *(MENTION_FIELD + name for name in strings)]
    others = [MENTION_FIELD + name for name in ("start", "end", "confidence", "ambiguous")]
    table = read_shard(file, ["article_id", "ner_tags", *coded, *others], coded)
    counts = Counts(articles=int(run_starts(_numbers(table["article_id"].combine_chunks())).sum()))
    for batch in table.to_batches():
        counts.add(_count_batch(batch, inventories))
    return counts


def _count_batch(rows: pa.RecordBatch, inventories: Sequence[str]) -> Counts:
    counts, mentions = Counts(), rows["mentions"].flatten()
    sentence = owners(_numbers(rows["mentions"].offsets))
    coded = {name: _coded(mentions.field(name)) for name in _CODED}
    kind, kinds = coded["kind"]
    if "form" in mentions.type.names:
        forms = _grouped([_coded(mentions.field("form"))], {})
        counts.forms.update({form: count for ((form,), _), count in forms.items() if form})

    has_labels = np.zeros(len(mentions), bool)
    for name in inventories:
        has_labels |= _count_labels(name, mentions.field(name), coded["kind"], counts)
    flags = (
        _flags(mentions.field("ambiguous")),
        _flags(mentions.field("entity").is_valid()),
        has_labels,
        _flags(rows["doubt"].is_null())[sentence],
    )
    sums = {
        "tokens": _numbers(mentions.field("end")) - _numbers(mentions.field("start")),
        "confidence": np.rint(100 * _numbers(mentions.field("confidence"))),  # in hundredths
    }
    columns = [*coded.values(), *((flag, _FLAGS) for flag in flags)]
    for (key, measure), total in _grouped(columns, sums).items():
        counts.mentions[MentionGroup(*key), measure] = total

    is_name = np.array([value == "name" for value in kinds])[kind]
    names = np.bincount(sentence[is_name], minlength=len(rows))
    tokens = np.diff(_numbers(rows["ner_tags"].offsets))
    columns = [
        _coded(rows["doubt"]),
        (np.searchsorted(LENGTHS, tokens, "right") - 1, LENGTHS),
        (np.minimum(names, MOST_NAMES), range(MOST_NAMES + 1)),
    ]
    for (key, measure), total in _grouped(columns, {"tokens": tokens, "names": names}).items():
        counts.sentences[SentenceGroup(*key), measure] = total
    return counts


def _count_labels(inventory: str, lists: pa.ListArray, kinds: Coded, counts: Counts) -> Bools:
    """Returns which mentions have a label."""
    label, paths = _coded(lists.flatten())
    for ((path,), _), count in _grouped([(label, paths)], {}).items():
        counts.labels[inventory, path] = count
    lengths = np.diff(offsets := _numbers(lists.offsets))
    labelled = np.flatnonzero(lengths)
    levels = np.array([path.count("/") if path else 0 for path in paths], np.int8)[label]
    # Parents are included, so a single path is as long as it is deep.
    several = lengths[labelled] > np.maximum.reduceat(levels, offsets[labelled] - offsets[0])
    columns: list[Coded] = [(kinds[0][labelled], kinds[1]), (several, _FLAGS)]
    for ((kind, has_several), _), count in _grouped(columns, {}).items():
        counts.labelled[inventory, kind, has_several] = count
    return np.asarray(lengths > 0)


def _grouped(columns: Sequence[Coded], sums: Mapping[str, Any]) -> dict[tuple[Any, str], int]:
    """For each combination of values that occurs, its "count" and each of the sums."""
    cell = np.zeros(len(columns[0][0]), np.int64)
    for codes, values in columns:
        cell *= len(values)
        cell += codes
    totals = {name: np.bincount(cell, weights) for name, weights in {"count": None, **sums}.items()}
    cells = np.flatnonzero(totals["count"])
    places = np.unravel_index(cells, [len(values) for _, values in columns])
    keys = [
        [values[at] for at in place.tolist()]
        for (_, values), place in zip(columns, places, strict=True)
    ]
    return {
        (key, name): int(value)
        for name, total in totals.items()
        for key, value in zip(zip(*keys, strict=True), total[cells].tolist(), strict=True)
    }


def _coded(strings: pa.DictionaryArray) -> Coded:
    values = [*strings.dictionary.to_pylist(), None]
    codes = _numbers(strings.indices)
    if strings.null_count:
        codes = np.where(_flags(strings.is_valid()), codes, len(values) - 1)
    return codes, values


def _flags(array: pa.BooleanArray) -> Bools:
    return np.asarray(_numbers(array.cast(pa.int8())).view(bool))


def _numbers(array: pa.Array) -> Any:
    """Without a copy, and without regard to nulls. `to_numpy` would import pandas, if it can."""
    bare = pa.Array.from_buffers(
        array.type, len(array), [None, array.buffers()[1]], 0, array.offset
    )
    return np.from_dlpack(bare)
