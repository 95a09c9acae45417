"""Ranks the patterns that join the seed pairs. The gaps of each shard wait on disk."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.arrays import Floats, distinct, to_numpy
from wikiner_build.files import read_table
from wikiner_build.keys import Keys, pair_keys
from wikiner_build.keysets import KeySet, grouped
from wikiner_build.relations.openie.gaps import title_keys
from wikiner_build.relations.openie.seeds import Seeds

_MOST_CANDIDATES = 2_000
_UNSEEN_MISSES = 2  # so that two pairs of two do not pass for certainty
_LOG_SHIFT = 0.2  # so that patterns with a single seed can be ordered too


def oriented(files: list[Path]) -> Iterator[tuple[int, bool, pa.Table]]:
    """Each shard's gaps twice, with keys for the `pattern` and the `pair` as read either way."""
    for shard, file in enumerate(files):
        gaps = read_table(file)
        ends = [title_keys(gaps[side]) for side in ("left", "right")]
        for backward in (False, True):
            pair = pair_keys(*(ends[::-1] if backward else ends))
            keys = {"pattern": pattern_keys(gaps, backward), "pair": pair}
            yield (
                shard,
                backward,
                pa.table(dict(zip(gaps.column_names, gaps.columns, strict=True)) | keys),
            )


def pattern_keys(gaps: pa.Table, backward: bool) -> Keys:
    """The lowest bit is the direction."""
    return np.asarray(to_numpy(gaps["key"]) << np.uint64(1) | np.uint64(backward))


def rank_patterns(files: list[Path], seeds: Seeds) -> tuple[KeySet, pa.Table]:
    """The seed pairs, and the patterns, best first.

    Their columns are `pattern`, `support` (seed pairs), `joined` (testable pairs) and `score`.
    """
    found = [to_numpy(gaps["pair"])[seeds.hold(gaps, back)] for _, back, gaps in oriented(files)]
    pairs = KeySet(distinct(np.concatenate(found)))
    if not len(pairs.keys):
        raise seeds.none_found()

    # A list counts once, by its first name: one sentence would else be a pattern's whole support.
    own, parts = KeySet(seeds.own_keys), []
    for _, backward, gaps in oriented(files):
        wanted = (
            pairs.has(to_numpy(gaps["pair"])) & to_numpy(gaps["is_fit"]) & ~to_numpy(gaps["listed"])
        )
        wanted &= backward | ~own.has(to_numpy(gaps["key"]))
        parts.append(gaps.select(["pattern", "pair"]).filter(wanted))
    support = _pairs_by_pattern(parts, "support")
    support = support.sort_by([("support", "descending"), ("pattern", "ascending")])
    repeated = support.filter(pc.field("support") > 1)  # one seed is mostly chance
    support = (repeated if len(repeated) else support)[:_MOST_CANDIDATES]

    candidates, parts = KeySet(to_numpy(support["pattern"])), []
    for _, backward, gaps in oriented(files):
        gaps = gaps.filter(candidates.has(to_numpy(gaps["pattern"])) & ~to_numpy(gaps["listed"]))
        counted = seeds.testable(gaps, backward) | pairs.has(to_numpy(gaps["pair"]))
        parts.append(gaps.select(["pattern", "pair"]).filter(counted))
    joined = _pairs_by_pattern(parts, "joined")
    joined = joined["joined"].take(pc.index_in(support["pattern"], joined["pattern"]))
    score = _score(to_numpy(support["support"]).astype(float), to_numpy(joined).astype(float))
    ranked = support.append_column("joined", joined).append_column("score", pa.array(score))
    ranked = ranked.take(np.argsort(-score, kind="stable"))
    # "X's wife Y" and "Y's wife X" are one pattern, in its better direction.
    return pairs, ranked.take(grouped(to_numpy(ranked["pattern"]) >> np.uint64(1))[0])


def _pairs_by_pattern(parts: list[pa.Table], name: str) -> pa.Table:
    rows = pa.concat_tables(parts)
    pattern = to_numpy(rows["pattern"])
    pattern = pattern[grouped(pair_keys(pattern, to_numpy(rows["pair"])))[0]]
    first, number = grouped(pattern)
    return pa.table({"pattern": pattern[first], name: np.bincount(number, minlength=len(first))})


def _score(support: Floats, joined: Floats) -> Floats:
    """Riloff's RlogF: the share of seeds among a pattern's pairs, times the log of their number."""
    return np.asarray(support / (joined + _UNSEEN_MISSES) * np.log(support + _LOG_SHIFT))
