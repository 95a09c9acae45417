"""Chooses among matches that overlap."""

import numpy as np

from wikiner_build.base.columnar.arrays import expand
from wikiner_build.labelling.mentions.columns import Mentions


def without_overlaps(matches: Mentions, size: int) -> Mentions:
    """A match inside a longer one is refused. Then the earlier step wins, then the longer match."""
    matches = matches[np.lexsort((matches.source, -matches.end, matches.start))]
    inside = np.zeros(len(matches), bool)
    inside[1:] = matches.end[1:] <= np.maximum.accumulate(matches.end)[:-1]
    matches = matches[~inside]
    rank = np.empty(len(matches), np.int32)
    rank[np.lexsort((matches.start - matches.end, matches.source))] = np.arange(len(matches))
    kept, waiting = np.zeros(len(matches), bool), np.arange(len(matches))
    while len(waiting):
        match, at = expand(matches.start[waiting], matches.end[waiting])
        best = np.full(size, len(matches), np.int32)
        np.minimum.at(best, at, rank[waiting][match])
        wins = np.bincount(match, best[at] != rank[waiting][match]) == 0
        kept[waiting[wins]] = True
        best[at[wins[match]]] = -1
        waiting = waiting[np.bincount(match, best[at] < 0) == 0]
    return matches[kept]
