"""Finds the best tags of many sentences at once, a position at a time."""

from collections.abc import Sequence

import numpy as np

from wikiner_build.base.columnar.arrays import Floats, Ints

_MOST_CELLS = 1 << 22  # of one step's table of sentences by tags by tags


def best_tags(scores: Floats, offsets: Ints, moves: Floats, tags: Sequence[str]) -> Ints:
    """Viterbi. `scores` has a row for each token, and `moves[a, b]` scores b after a.

    The result is valid IOB2.
    """
    inside = np.array([tag[0] == "I" for tag in tags])
    labels = np.array([tag[2:] for tag in tags])
    moves = np.where(inside & (labels[:, None] != labels), -np.inf, moves).astype(scores.dtype)
    opening = np.where(inside, -np.inf, 0).astype(scores.dtype)
    best, lengths = np.zeros(len(scores), np.int16), np.diff(offsets)
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    size = max(_MOST_CELLS // len(tags) ** 2, 1)
    totals = np.empty_like(scores)
    for first in range(0, len(order), size):
        starts, ends = offsets[order[first : first + size]], lengths[order[first : first + size]]
        alive = np.searchsorted(-ends, -np.arange(ends[0] + 1))  # sentences longer than that
        totals[starts] = scores[starts] + opening
        for step in range(1, ends[0]):
            at = starts[: alive[step]] + step
            before = np.ascontiguousarray(totals[at - 1].T)
            totals[at] = scores[at] + (before[:, None, :] + moves[:, :, None]).max(0).T
        for step in reversed(range(ends[0])):
            at, going_on = starts[: alive[step]] + step, alive[step + 1]
            options = totals[at]
            options[:going_on] += moves.T[best[at[:going_on] + 1]]
            best[at] = options.argmax(1)
    return best
