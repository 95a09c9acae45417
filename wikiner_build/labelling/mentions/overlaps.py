"""Chooses among matches that overlap."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.labelling.mentions.columns import Mentions


def without_overlaps(matches: Mentions, size: int) -> Mentions:
    """A match inside a longer one is refused. Then the earlier step wins, then the longer match."""
    start, end, source = matches.start.astype(np.int64), matches.end, matches.source
    length = np.minimum(end - start, 0xFFFF)
    rows = np.argsort(start << 24 | 0xFFFF - length << 8 | source, kind="stable")
    inside = np.zeros(len(rows), bool)
    inside[1:] = end.take(rows[1:]) <= np.maximum.accumulate(end.take(rows))[:-1]
    rows = rows.compress(~inside)
    order = np.lexsort(((0xFFFF - length.take(rows)).astype(np.uint16), source.take(rows)))
    kept = first_apart(start.take(rows.take(order)), end.take(rows.take(order)), size)
    return matches[rows.take(np.sort(order.compress(kept)))]


@compiled()
def first_apart(starts: Ints, ends: Ints, size: int) -> Bools:
    """Takes the spans in their order, and keeps each that overlaps none of those kept."""
    taken, kept = np.zeros(size, np.bool_), np.zeros(len(starts), np.bool_)
    for span in range(len(starts)):
        if not taken[starts[span] : ends[span]].any():
            taken[starts[span] : ends[span]], kept[span] = True, True
    return kept
