"""Draws a stratified sample from a corpus, one shard at a time.

Each mention has a lot, a hash of the seed and its place, and each stratum gives its lowest lots.
So a rebuilt corpus gives mostly the same sample again, and most verdicts carry over.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wikiner_build.audit.items import (
    AppliedSet,
    Design,
    Item,
    Mention,
    Sample,
    SentenceItem,
    choices_of,
)
from wikiner_build.base.columnar.arrays import (
    Ints,
    appended,
    expand,
    offsets_of,
    owners,
    run_starts,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, mixed
from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.base.files import fingerprint
from wikiner_build.corpus.characters import with_spans
from wikiner_build.corpus.flat import Flat, read_rows
from wikiner_build.corpus.reader import MENTION_FIELD, Corpus, read_shard
from wikiner_build.inspection.relabelling import PLACE, relabel
from wikiner_build.labelsets.labeller import Labeller

RARE = "rare"  # the pool of strata that would get fewer than _FEWEST mentions
MOST_ITEMS = 100_000
_FEWEST = 2
_FLATTENING = 0.75  # below 1, small strata get more than their share, and so a figure of their own
_THREADS = 4  # each holds a shard in memory

_STRATUM = ("source", "kind", "coarse")
_STRATUM_FIELDS = [MENTION_FIELD + name for name in _STRATUM]
_SENTENCES = -1  # the stratum of whole sentences
DRAW = np.dtype([("stratum", "i4"), ("lot", "u8"), ("shard", "i4"), ("row", "i4"), ("nth", "i4")])
Draws = NDArray[Any]
Result = TypeVar("Result")


def draw_sample(corpus: Corpus, design: Design, labeller: Labeller | None = None) -> Sample:
    """With a labeller, it draws the mentions that have a label, and each label is a stratum."""
    corpus.check(corpus.files)
    _check(corpus, design)
    counts = list(_each_shard(corpus, lambda _, file: _count(file, labeller)))
    sizes, label_set = sum((own for own, _ in counts), Counter[str]()), None
    if labeller:
        if not sizes:
            cause, fix = f"the set {labeller.name!r} tags no mention", "see `wikiner-build labels`"
            raise InputError(f"nothing to sample in {corpus.folder}", cause, fix)
        digest = fingerprint(labeller.labels, [checksum for _, checksum in counts])
        label_set = AppliedSet(labeller.name, tuple(labeller.labels), digest)
    pool_of, strata, quotas = allocate(sizes, design.mentions)
    names = list(strata)
    numbers = {name: names.index(pool) for name, pool in pool_of.items()}
    limits = np.array([*quotas.values(), design.sentences])
    seed = seed_of(design)

    drawn = np.zeros(0, DRAW)
    for draws in _each_shard(
        corpus, lambda n, file: _draw(n, file, numbers, limits, seed, labeller)
    ):
        drawn = lowest(np.concatenate([drawn, draws]), limits)
    if not len(drawn):
        fix = "build from a dump that has articles"
        raise InputError(f"nothing to sample in {corpus.folder}", "it has no sentence", fix)

    def fetch(shard: int, file: Path) -> list[tuple[int, Item]]:
        return _fetch(file, drawn[drawn["shard"] == shard], names, design.inventory, labeller)

    found = [pair for pairs in _each_shard(corpus, fetch) for pair in pairs]
    items = [item for _, item in sorted(found, key=lambda pair: pair[0])]
    return Sample(
        build=corpus.manifest["fingerprint"],
        design=design,
        strata=strata,
        label_set=label_set,
        mentions=[item for item in items if isinstance(item, Mention)],
        sentences=[item for item in items if isinstance(item, SentenceItem)],
    )


def allocate(
    sizes: Mapping[str, int], total: int
) -> tuple[dict[str, str], dict[str, int], dict[str, int]]:
    """The pool of each stratum, the size of each pool, and how many mentions each pool gives."""
    scale = total / (sum(size**_FLATTENING for size in sizes.values()) or 1)
    pool_of = {n: n if size**_FLATTENING * scale >= _FEWEST else RARE for n, size in sizes.items()}
    pools = Counter[str]()
    for name in sorted(sizes):
        pools[pool_of[name]] += sizes[name]
    size = np.array(list(pools.values()), np.int64)
    quota = np.ones(len(size), np.int64)
    for _ in range(min(total, int(size.sum())) - len(size)):  # Sainte-Laguë's method
        quota[np.argmax(size**_FLATTENING / (quota + 0.5) * (quota < size))] += 1
    return pool_of, dict(pools), dict(zip(pools, quota.tolist(), strict=True))


def _check(corpus: Corpus, design: Design) -> None:
    if not (1 <= design.mentions <= MOST_ITEMS and 0 <= design.sentences <= MOST_ITEMS):
        raise InputError(
            f"cannot sample {design.mentions} mentions and {design.sentences} sentences",
            f"a sample has 1 to {MOST_ITEMS:,} mentions, and up to as many sentences",
            "1,000 mentions give precision to about 2 points",
        )
    if corpus.files and design.inventory not in (known := corpus.inventories()):
        problem = f"cannot judge the types {design.inventory!r}"
        cause = "the corpus has no inventory of that name"
        raise InputError(problem, cause, suggestion(design.inventory, known))


def _each_shard(corpus: Corpus, work: Callable[[int, Path], Result]) -> Iterator[Result]:
    # Threads suffice: Arrow and NumPy do the work, and processes take longer to start than it does.
    with ThreadPoolExecutor(min(_THREADS, pa.cpu_count())) as threads:
        yield from threads.map(work, range(len(corpus.files)), corpus.files)


def _read(file: Path, columns: Sequence[str], coded: Sequence[str]) -> pa.Table:
    return read_shard(file, [*columns, *coded], coded).combine_chunks()


def _strata(mentions: pa.StructArray) -> tuple[Ints, dict[int, tuple[str, int]]]:
    """A code for each mention; and the name and size of each code that claims something."""
    codes, values = np.zeros(len(mentions), np.int32), []
    for name in _STRATUM:
        column = mentions.field(name)
        values.append([*column.dictionary.to_pylist(), None])
        codes = codes * len(values[-1]) + to_numpy(column.indices.fill_null(len(values[-1]) - 1))
    counts, found = np.bincount(codes), {}
    for code in np.flatnonzero(counts).tolist():
        at = np.unravel_index(code, [len(options) for options in values])
        source, kind, coarse = (options[n] for options, n in zip(values, at, strict=True))
        if coarse or kind != "name":
            found[code] = f"{source} {kind} {coarse or '-'}", int(counts[code])
    return codes, found


def _label_strata(file: Path, labeller: Labeller) -> tuple[Ints, dict[int, tuple[str, int]]]:
    """As `_strata`. The code 0 is for mentions without a label."""
    label = labeller(Flat(read_rows(file, labeller.columns))).label
    codes = np.maximum(label + 1, 0)
    counts = np.bincount(codes).tolist()
    return codes, {n: (labeller.labels[n - 1], size) for n, size in enumerate(counts) if n and size}


def _count(file: Path, labeller: Labeller | None) -> tuple[Counter[str], int]:
    """The size of each stratum, and a checksum of which mention is in which."""
    table = _read(file, [], _STRATUM_FIELDS)
    if not len(table):
        return Counter(), 0
    mentions = table["mentions"].chunk(0).values
    codes, found = _label_strata(file, labeller) if labeller else _strata(mentions)
    return Counter(dict(found.values())), crc32(codes.tobytes())


def seed_of(design: Design) -> np.uint64:
    return np.uint64(int(fingerprint(design.seed), 16))


def lots_of(table: pa.Table, columns: Sequence[str], seeds: Keys | np.uint64) -> Keys:
    """A hash of each row's seed and its numbers in the columns."""
    lots = np.full(len(table), seeds)
    for name in columns:
        lots = mixed(lots + to_numpy(table[name]).astype(np.uint64))
    return lots


def _draw(
    shard: int,
    file: Path,
    numbers: Mapping[str, int],
    limits: Ints,
    seed: np.uint64,
    labeller: Labeller | None,
) -> Draws:
    table = _read(file, [*PLACE, f"{MENTION_FIELD}start"], _STRATUM_FIELDS)
    if not len(table):
        return np.zeros(0, DRAW)
    lots = lots_of(table, PLACE, seed)
    lists = table["mentions"].chunk(0)
    offsets = to_numpy(lists.offsets)
    rows = owners(offsets)
    codes, found = _label_strata(file, labeller) if labeller else _strata(lists.values)
    number_of = np.full(codes.max(initial=0) + 1, -1, np.int32)
    number_of[list(found)] = [numbers[name] for name, _ in found.values()]
    claims = np.flatnonzero(number_of[codes] >= 0)
    rows, starts = rows[claims], to_numpy(lists.values.field("start"))[claims]

    draws = np.zeros(len(claims) + len(table), DRAW)
    draws["shard"] = shard
    mentions, sentences = draws[: len(claims)], draws[len(claims) :]
    mentions["stratum"], sentences["stratum"] = number_of[codes[claims]], _SENTENCES
    mentions["lot"], sentences["lot"] = mixed(lots[rows] + starts.astype(np.uint64)), lots
    mentions["row"], sentences["row"] = rows, np.arange(len(table))
    mentions["nth"] = claims - offsets[rows]
    return lowest(draws, limits)


def lowest(draws: Draws, limits: Ints) -> Draws:
    """The lowest lots of each stratum, up to its limit."""
    order = np.argsort(draws["lot"])
    order = order[np.argsort(draws["stratum"].astype(np.int16)[order], kind="stable")]
    strata = draws["stratum"][order]
    firsts = np.flatnonzero(run_starts(strata))
    ends = np.minimum(firsts + limits[strata[firsts]], appended(firsts[1:], len(order)))
    return draws[order[expand(firsts, ends)[1]]]


def _fetch(
    file: Path, draws: Draws, strata: list[str], inventory: str, labeller: Labeller | None
) -> list[tuple[int, Item]]:
    """The items that were drawn from one shard, each with a number to shuffle them by."""
    if not len(draws):
        return []
    fields = [MENTION_FIELD + name for name in ("entity", f"{inventory}.list.element")]
    columns = [*PLACE, "text", "complete", "doubt", f"{MENTION_FIELD}start", f"{MENTION_FIELD}end"]
    table = _read(file, columns, ["title", "tokens.list.element", *_STRATUM_FIELDS, *fields])
    opens = np.logical_or.reduce([run_starts(to_numpy(table[name])) for name in PLACE[:3]])
    paragraph, bounds = offsets_of(opens)[1:] - 1, appended(np.flatnonzero(opens), len(table))
    items: list[tuple[int, Item]] = []
    rows, turns = with_spans(table.take(draws["row"]).to_pylist()), mixed(~draws["lot"]).tolist()
    if labeller:
        relabel(rows, labeller, [file])
    choices = choices_of(labeller.labels if labeller else ())
    for (stratum, _, _, at, nth), row, turn in zip(draws.tolist(), rows, turns, strict=True):
        first, end = bounds[paragraph[at] : paragraph[at] + 2]
        before = " ".join(table["text"][first:at].to_pylist())
        after = " ".join(table["text"][at + 1 : end].to_pylist())
        more = {"before": before, "after": after, "choices": choices}
        if stratum == _SENTENCES:
            items.append((turn, SentenceItem.of(row, **more)))
        else:
            more["stratum"] = strata[stratum]
            items.append((turn, Mention.of(row, row["mentions"][nth], inventory, **more)))
    return items
