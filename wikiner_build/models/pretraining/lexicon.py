"""Lists the corpus's names with their types and frequencies."""

from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikiner_build.base.columnar.arrays import Ints, count_in, covered, expand, offsets_of, to_numpy
from wikiner_build.base.columnar.keys import name_keys, pair_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import naming, open_to_write
from wikiner_build.corpus.flat import as_lists
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.models.features.folder import GAZETTEER
from wikiner_build.models.features.softlexicon import (
    LONGEST_NAME,
    NAMES,
    OTHER_USES,
    LexiconMatcher,
)
from wikiner_build.models.pretraining.options import LexiconOptions
from wikiner_build.models.pretraining.source import Job, Learnt, Tally, TrustedNames
from wikiner_build.models.training.data import Block

_COUNTED = 3  # times as many rows as are kept


def learn_lexicon(job: Job, options: LexiconOptions) -> Learnt:
    tally = Tally(["name", "tokens", "coarse", "label"], _COUNTED * max(options.names, 100_000))
    for rows in job.selected.map(_mentions, ["text"], progress="names"):
        tally.add(rows)
    if not len(mentions := tally.total()):
        cause = f"every name has more than {LONGEST_NAME} tokens"
        raise InputError("cannot list the names", cause, "build from more articles")
    names = _by_name(mentions, job.selected.labels)[: options.names]
    for column, uses in zip(OTHER_USES, _other_uses(job, names), strict=True):
        names = names.append_column(column, [uses])
    with naming(job.files / NAMES):
        pq.write_table(names, job.files / NAMES, compression="zstd")
    reliable = names.filter(pc.greater(names["count"], names["other_uses"]))
    _write_gazetteer(job.files / GAZETTEER, reliable)
    return Learnt(options.model_dump(), {"names": len(names), "gazetteer names": len(reliable)})


def _mentions(rows: pa.Table) -> pa.Table:
    """One row for each distinct name and label of a shard."""
    shard = TrustedNames(rows)
    flat, short = shard.flat, np.flatnonzero(shard.end - shard.start <= LONGEST_NAME)
    start, end = shard.start[short], shard.end[short]
    words = flat.vocabulary.take(flat.words[expand(start, end)[1]])
    tokens = pc.binary_join(as_lists(offsets_of(end - start), words), " ")
    labels = shard.label[short] * len(CLASSES) + shard.coarse[short]
    first, number = grouped(pair_keys(labels, name_keys(tokens)))
    texts = rows["text"].take(flat.sentence[shard.trusted][short[first]]).to_pylist()
    lefts, rights = flat.characters[0][start[first]], flat.characters[1][end[first] - 1]
    bounds = zip(texts, lefts.tolist(), rights.tolist(), strict=True)
    return pa.table(
        {
            "name": pa.array([text[left:right] for text, left, right in bounds], pa.string()),
            "tokens": tokens.take(first),
            "coarse": shard.coarse[short[first]].astype(np.int8),
            "label": shard.label[short[first]].astype(np.int16),
            "count": np.bincount(number, minlength=len(first)),
        }
    )


def _by_name(mentions: pa.Table, labels: list[str]) -> pa.Table:
    """The most frequent first, each with its usual class and the usual type within that class."""
    first, number = grouped(name_keys(mentions["name"]))
    coarse, counts = to_numpy(mentions["coarse"]), np.zeros((len(first), len(CLASSES)), np.int64)
    np.add.at(counts, (number, coarse), to_numpy(mentions["count"]))
    fitting = np.flatnonzero(coarse == counts.argmax(1)[number])
    usual = mentions.take(fitting[np.unique(number[fitting], return_index=True)[1]])
    types = pa.array([None if label in CLASSES else label for label in labels], pa.string())
    columns = {
        "name": usual["name"],
        "tokens": usual["tokens"],
        "class": pa.array(CLASSES).take(usual["coarse"]),
        "figer": types.take(usual["label"]),
        "count": counts.sum(1),
        **dict(zip(CLASSES, counts.T, strict=True)),
    }
    return pa.table(columns).take(np.argsort(-counts.sum(1), kind="stable"))


def _other_uses(job: Job, names: pa.Table) -> list[Ints]:
    """How often each name's words occur where none of them can be part of a name."""
    matchers = [
        LexiconMatcher(names["tokens"].combine_chunks(), case) for case in OTHER_USES.values()
    ]

    def find(rows: pa.Table) -> list[Ints]:
        shard = TrustedNames(rows)
        flat, found = shard.flat, list[Ints]()
        named = covered(len(flat.words), shard.start, shard.end) | shard.doubtful
        text = Block(flat.vocabulary, flat.words, flat.offsets, named.view(np.int8), named)
        for matcher in matchers:
            starts, ends, name = matcher.find(text)
            found.append(np.bincount(name[count_in(named, starts, ends) == 0], None, len(names)))
        return found

    uses = np.zeros((len(matchers), len(names)), np.int64)
    for counts in job.selected.map(find, progress="uses"):
        uses += counts
    return [row[matcher.first] for row, matcher in zip(uses, matchers, strict=True)]


def _write_gazetteer(path: Path, names: pa.Table) -> None:
    """Phrase patterns, which spaCy's entity ruler cuts into tokens itself."""
    with open_to_write(path) as file:
        for batch in names.select(["class", "name", "figer"]).to_batches(100_000):
            patterns = [
                {"label": label, "pattern": name} | ({"id": figer} if figer else {})
                for label, name, figer in zip(*batch.to_pydict().values(), strict=True)
            ]
            file.write(msgspec.json.Encoder().encode_lines(patterns))
