"""Averaged passive-aggressive learning (PA-I; Crammer et al., 2006) of a chain's weights.

It takes the steps of CRFsuite's `pa`, which spends most of its time on looking features up by name.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wikiner_build.base.columnar.arrays import (
    Bools,
    Floats,
    Ints,
    appended,
    distinct,
    offsets_of,
    run_starts,
)
from wikiner_build.base.columnar.compiled import compiled

_LONGEST_STEP = 0.1


class Chains(NamedTuple):
    """Runs of tagged tokens."""

    features: Ints  # of all tokens, one after another
    feature_counts: Ints  # per token
    tags: Ints  # per token
    lengths: Ints  # per run

    def pairs(self, tag_count: int) -> Ints:
        """Each feature and tag that a token has together, as one number."""
        tags = np.repeat(self.tags, self.feature_counts)
        return distinct(self.features.astype(np.int64) * tag_count + tags)


class PassiveAggressive:
    """A feature has weights for the tags that it is seen with, and so has a tag for the next."""

    def __init__(self, parts: Sequence[Chains], tag_count: int) -> None:
        pairs = distinct(np.concatenate([part.pairs(tag_count) for part in parts]))
        self.features, self.tags = pairs // tag_count, (pairs % tag_count).astype(np.uint16)
        firsts = np.flatnonzero(run_starts(self.features))
        self._firsts = appended(firsts, len(pairs)).astype(np.uint32)  # faster as indices
        # Features are numbered anew, without gaps, so that the tables stay in the cache.
        places = np.zeros(self.features.max(initial=0) + 1, np.uint32)
        places[self.features[firsts]] = np.arange(len(firsts))
        features, counts, tags, lengths = map(np.concatenate, zip(*parts, strict=True))
        features = places[features]
        self._data = features, offsets_of(counts), tags, offsets_of(lengths)
        self.runs = len(lengths)
        follows = np.ones(len(tags), bool)
        follows[offsets_of(lengths)[:-1]] = False
        self._is_move = np.zeros((tag_count, tag_count), bool)
        self._is_move[tags[np.flatnonzero(follows) - 1], tags[follows]] = True
        # The moves come after the features. `_sums` has each change, times the step that made it.
        self._weights, self._sums = np.zeros((2, len(pairs) + tag_count**2))
        self._steps = 1

    def learn(self, order: Ints) -> float:
        """One step for each of these runs. Gives the sum of their losses."""
        layout = self._firsts, self.tags, self._is_move
        loss = _steps(order, *self._data, *layout, self._weights, self._sums, self._steps)
        self._steps += len(order)
        return loss

    def averaged(self) -> tuple[Floats, Floats]:
        """The weights of `features` with `tags`, and those of the moves."""
        mean = (self._weights - self._sums / self._steps).astype(np.float32)
        return mean[: len(self.tags)], mean[len(self.tags) :].reshape(self._is_move.shape)


@compiled("weights", "sums", checked=False)
def _steps(
    order: Ints,
    features: Ints,
    feature_offsets: Ints,
    tags: Ints,
    offsets: Ints,
    firsts: Ints,
    weight_tags: Ints,
    is_move: Bools,
    weights: Floats,
    sums: Floats,
    step: int,
) -> float:
    count, loss, first_move = len(is_move), 0.0, len(weight_tags)
    change = np.zeros(len(weights), np.int32)
    for number, run in enumerate(order):
        start, length = offsets[run], offsets[run + 1] - offsets[run]
        gold, bounds = tags[start : start + length], feature_offsets[start : start + length + 1]

        # Viterbi. Unlike `best_tags` it allows any move, since its errors are what teaches.
        totals, ways = np.zeros((length, count)), np.zeros((length, count), np.int64)
        for at in range(length):
            for tag in range(count if at else 0):
                best, way = -np.inf, 0
                for before in range(count):
                    total = totals[at - 1, before] + weights[first_move + before * count + tag]
                    if total > best:
                        best, way = total, before
                totals[at, tag], ways[at, tag] = best, way
            for place in range(bounds[at], bounds[at + 1]):
                for weight in range(firsts[features[place]], firsts[features[place] + 1]):
                    totals[at, weight_tags[weight]] += weights[weight]

        # The change is what the right path has, less what the one that was found has.
        found, errors = totals[-1].argmax(), 0
        changed: list[Any] = [first_move]
        for at in range(length - 1, -1, -1):
            right, before = np.int64(gold[at]), ways[at, found]
            for a, b, sign in ((np.int64(gold[at - 1]), right, 1), (before, found, -1)):
                if at and is_move[a, b]:
                    changed.append(first_move + a * count + b)
                    change[changed[-1]] += sign
            if found != right:
                errors += 1
                for feature in features[bounds[at] : bounds[at + 1]]:
                    for weight in range(firsts[feature], firsts[feature + 1]):
                        its_tag = np.int64(weight_tags[weight])
                        changed.append(np.int64(weight))
                        change[weight] += int(its_tag == right) - int(its_tag == found)
            found = before
        if not errors:
            continue

        cost, norm, amounts = np.sqrt(errors), 0, np.zeros(len(changed))
        for place, own in enumerate(changed):  # one that comes again has no change left
            amounts[place], change[own] = change[own], 0
            cost -= amounts[place] * weights[own]
            norm += amounts[place] ** 2
        size = min(_LONGEST_STEP, cost / norm) if norm else 0.0
        for place, own in enumerate(changed):
            weights[own] += size * amounts[place]
            sums[own] += size * amounts[place] * (step + number)
        loss += cost
    return loss
