"""Ranks the patterns that join the seed pairs. The gaps of each shard wait on disk."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Floats, Ints, distinct, to_numpy
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.base.columnar.keysets import KeySet, grouped
from wikiner_build.base.files import read_table
from wikiner_build.relations.openie.gaps import sides, title_keys
from wikiner_build.relations.openie.knowledge import Knowledge
from wikiner_build.relations.openie.rivals import seed_weights
from wikiner_build.relations.openie.seeds import Seeds
from wikiner_build.relations.openie.vocabulary import content_words, families, nouns_in
from wikiner_build.relations.openie.words import FunctionWords

_MOST_CANDIDATES = 2_000
_UNSEEN_MISSES = 2  # so that two pairs of two do not pass for certainty
_LEAST_PRECISION = 0.7  # five seeds among five pairs reach it; below it, a pattern is weak
_CLEAR_MAJORITY = 50  # pairs; in a small corpus all may be seeds


def oriented(files: list[Path]) -> Iterator[tuple[int, bool, pa.Table]]:
    """Each shard's gaps twice, with keys for the `pattern` and the `pair` as read either way."""
    for shard, file in enumerate(files):
        gaps = read_table(file)
        ends = [title_keys(gaps[side]) for side in sides(False)]
        for backward in (False, True):
            pair = pair_keys(*(ends[::-1] if backward else ends))
            keyed = gaps.append_column("pattern", pa.array(pattern_keys(gaps, backward)))
            yield shard, backward, keyed.append_column("pair", pa.array(pair))


def pattern_keys(gaps: pa.Table, backward: bool) -> Keys:
    """The lowest bit is the direction."""
    return np.asarray(to_numpy(gaps["key"]) << np.uint64(1) | np.uint64(backward))


def seed_pairs(files: list[Path], seeds: Seeds) -> KeySet:
    found = [to_numpy(gaps["pair"])[seeds.hold(gaps, back)] for _, back, gaps in oriented(files)]
    pairs = KeySet(distinct(np.concatenate(found)))
    if not len(pairs.keys):
        raise seeds.none_found()
    return pairs


def facts_of(files: list[Path], knowledge: Knowledge | None) -> pa.Table:
    """The `pair` and `label` of each fact whose two entities stand side by side somewhere."""
    parts = [pa.table({"pair": np.zeros(0, np.uint64), "label": np.zeros(0, np.int64)})]
    if knowledge:
        for _, backward, gaps in oriented(files):
            place, label = knowledge.between(gaps, backward)
            parts.append(pa.table({"pair": gaps["pair"].take(place), "label": label}))
    return _once_per_pair(pa.concat_tables(parts), "label")


def rank_patterns(
    files: list[Path], seeds: Seeds, pairs: KeySet, facts: pa.Table, words: FunctionWords
) -> pa.Table:
    """The patterns that join the seed `pairs`, best first.

    The columns are `pattern`, `wording`, `support` (seed pairs), `joined` (testable pairs),
    `precision`, `weak`, `score`, and `family` (the best row that differs in one noun at most).
    """
    found = _candidates(files, seeds, pairs)
    patterns, own_words = KeySet(to_numpy(found["pattern"])), content_words(found["wording"], words)
    stems = KeySet(distinct(to_numpy(own_words["stem"])))
    by_pattern, by_word, nouns, testable = [], [], set(), []
    for _, backward, gaps in oriented(files):
        if not backward:
            nouns.update(nouns_in(gaps["wording"], words))
        tested = seeds.testable(gaps, backward) | pairs.has(to_numpy(gaps["pair"]))
        gaps = gaps.select(["pattern", "pair", "wording", "listed", "is_fit"])
        gaps = gaps.append_column("tested", pa.array(tested)).filter(~to_numpy(gaps["listed"]))
        by_pattern.append(gaps.drop("wording").filter(patterns.has(to_numpy(gaps["pattern"]))))
        gaps = gaps.filter(gaps["tested"])
        testable.append(distinct(to_numpy(gaps["pair"])))
        used = content_words(gaps["wording"], words)
        used = used.filter(stems.has(to_numpy(used["stem"])))
        by_word.append(pa.table({"stem": used["stem"], "pair": gaps["pair"].take(used["row"])}))

    rows = pa.concat_tables(by_pattern).sort_by([("is_fit", "descending")])
    rows = _once_per_pair(rows, "pattern")
    number = patterns.find(to_numpy(rows["pattern"]))
    credit = pairs.has(to_numpy(rows["pair"])) & to_numpy(rows["is_fit"])
    weights = 1.0 if seeds.label is None else seed_weights(rows, facts, seeds.label)
    earned = np.bincount(number, credit * weights, len(found))
    joined = np.bincount(number[to_numpy(rows["tested"])], minlength=len(found))

    rows = _once_per_pair(pa.concat_tables(by_word), "stem")
    number, size = stems.find(to_numpy(rows["stem"])), len(stems.keys)
    seeded = np.bincount(number, pairs.has(to_numpy(rows["pair"])), size)
    typical = _rlogf(seeded, np.bincount(number, minlength=size))
    best_word = np.zeros(len(found))
    np.maximum.at(
        best_word, to_numpy(own_words["row"]), typical[stems.find(to_numpy(own_words["stem"]))]
    )

    precision = earned / (joined + _UNSEEN_MISSES)
    score = _rlogf(earned, joined) * np.sqrt(best_word)
    # Two countries in a sentence mostly have diplomatic relations, whatever it says of them.
    is_seed = pairs.has(distinct(np.concatenate(testable)))
    is_usual = seeds.symmetric and is_seed.sum() > (~is_seed).sum() + _CLEAR_MAJORITY
    weak = (precision < _LEAST_PRECISION) | is_usual
    figures = {"joined": joined, "precision": precision, "weak": weak, "score": score}
    ranked = pa.table({name: found[name] for name in found.column_names} | figures)
    ranked = ranked.take(np.argsort(-score, kind="stable"))
    # "X's wife Y" and "Y's wife X" are one pattern, in its better direction.
    ranked = ranked.take(grouped(to_numpy(ranked["pattern"]) >> np.uint64(1))[0])
    backward = (to_numpy(ranked["pattern"]) % 2 == 1).tolist()
    family = families(zip(ranked["wording"].to_pylist(), backward, strict=True), nouns, words)
    return ranked.append_column("family", pa.array(family, pa.int64()))


def _candidates(files: list[Path], seeds: Seeds, pairs: KeySet) -> pa.Table:
    """Each `pattern`, its commonest `wording` and its `support`."""
    own, parts = KeySet(seeds.own_keys), []
    for _, backward, gaps in oriented(files):
        # A list counts once, by its first name: one sentence would else be a pattern's support.
        gaps = gaps.filter(pairs.has(to_numpy(gaps["pair"])) & ~to_numpy(gaps["listed"]))
        wanted = to_numpy(gaps["is_fit"]) & (backward | ~own.has(to_numpy(gaps["key"])))
        parts.append(gaps.select(["pattern", "pair", "wording"]).filter(wanted))
    rows = pa.concat_tables(parts)
    found = rows.group_by(["pattern", "wording"]).aggregate([([], "count_all")])
    found = found.sort_by([("count_all", "descending"), ("wording", "ascending")])
    found = found.take(grouped(to_numpy(found["pattern"]))[0]).select(["pattern", "wording"])
    once = to_numpy(_once_per_pair(rows, "pattern")["pattern"])
    support = np.bincount(KeySet(to_numpy(found["pattern"])).find(once), minlength=len(found))
    found = found.append_column("support", pa.array(support))
    found = found.sort_by([("support", "descending"), ("pattern", "ascending")])
    repeated = found.filter(pc.field("support") > 1)  # one seed is mostly chance
    return (repeated if len(repeated) else found)[:_MOST_CANDIDATES]


def _once_per_pair(rows: pa.Table, column: str) -> pa.Table:
    keys = pair_keys(to_numpy(rows[column]).astype(np.uint64), to_numpy(rows["pair"]))
    return rows.take(grouped(keys)[0])


def _rlogf(seeds: Floats | Ints, joined: Ints) -> Floats:
    """Riloff's score: the share of seeds among the pairs, times the log of their number."""
    return np.asarray(seeds / (joined + _UNSEEN_MISSES) * np.log1p(seeds))
