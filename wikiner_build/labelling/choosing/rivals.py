"""Other readings of the proposed names: several as one, one as two, or one with a word more."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, count_in, covered, expand
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.mentions.candidates import (
    MAX_NAME_TOKENS,
    Candidates,
    Form,
    chains,
    only_glue,
)
from wikiner_build.labelling.mentions.columns import Hint, Mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_KNOWN_REACH = 6  # tokens past a proposal
_Readings = list[tuple[Ints, Ints, Hint]]


def rivals_of(
    shard: OpenShard, match: Matcher, names: Mentions, doubted: Bools, others: Mentions
) -> Mentions:
    """Each overlaps a `doubted` name, and none of the `others`: dates and noun phrases."""
    tokens = shard.tokens
    closed = np.append(others.tokens(tokens.size), np.ones(2, bool))
    taken = closed | np.append(names.tokens(tokens.size), np.ones(2, bool))
    readings = _known(tokens, match, names, closed) if shard.documents else []
    readings += _joined(tokens, names, doubted, closed) + _cut(tokens, names[doubted])
    readings += _widened(tokens, names[doubted], taken)
    start, end = (np.concatenate([reading[side] for reading in readings]) for side in (0, 1))
    hints = np.repeat([hint for *_, hint in readings], [len(each[0]) for each in readings])
    rows = grouped(pair_keys(start, end.astype(np.uint64)))[0]
    rows = rows[(end - start)[rows] <= MAX_NAME_TOKENS]
    rows = rows[np.argsort(start[rows], kind="stable")]
    rivals = match(Candidates.of(tokens, start[rows], end[rows], np.full(len(rows), Form.RUN)))
    rivals.hints |= hints[rows].astype(np.int32)
    rivals.kind[:] = MentionKind.NAME

    # A rival names the entity that both its ends name, and stays a link if it holds one.
    first, last = names.within(rivals)
    same = (names.entity[first] == names.entity[last]) & (names.entity[first] >= 0)
    same &= ~rivals.has(Hint.WIDENED)
    for column in ("entity", "type", "source"):
        vars(rivals)[column][same] = vars(names)[column][first[same]]
    linked = count_in(names.source == MentionSource.LINK, first, last + 1) > 0
    rivals.source[linked] = MentionSource.LINK
    return rivals


def _known(tokens: ShardTokens, match: Matcher, names: Mentions, closed: Bools) -> _Readings:
    """What an editor's link would hold together: "Panic of 1837", "Booker T. & the M.G.'s"."""
    early = tokens.follows(names.start, Is.CAPITAL | Is.NUMBER)
    start = np.append(names.start, names.start[early] - 1)
    end = np.append(names.end, names.end[early] - 1)
    inside = covered(tokens.size + _KNOWN_REACH, names.start + 1, names.end)
    readings = []
    for _ in range(_KNOWN_REACH):
        goes_on = ~tokens.has(end, Is.FIRST | Is.OPEN | Is.CLOSE | Is.QUOTE)
        start, end = start[goes_on], end[goes_on] + 1
        whole = ~inside[end] & ~tokens.has(end - 1, Is.COMMA | Is.STOP | Is.COLON | Is.LINKER)
        rows = np.flatnonzero(whole)
        rows = rows[match.knows(tokens.keys(start[rows], end[rows]))]
        rows = rows[count_in(closed, start[rows], end[rows]) == 0]
        readings.append((start[rows], end[rows], Hint.KNOWN | Hint.WIDENED))
    return readings


def _joined(tokens: ShardTokens, names: Mentions, doubted: Bools, closed: Bools) -> _Readings:
    left, right = names.end[:-1], names.start[1:]
    unknown = names.source == MentionSource.UNEXPLAINED
    # Lists are too many to be worth a look.
    listed = tokens.any_in(Is.CONJUNCTION, left, right) & ~unknown[:-1] & ~unknown[1:]
    listed |= tokens.any_in(Is.COMMA, left, right)
    readings = []
    for first, last in chains(only_glue(tokens, left, right, closed) & ~listed):
        wanted = count_in(doubted, first, last + 1) > 0
        readings.append((names.start[first[wanted]], names.end[last[wanted]], Hint.JOINED))
    return readings


def _cut(tokens: ShardTokens, names: Mentions) -> _Readings:
    titled = tokens.has(names.start, Is.PERSON_TITLE)
    names = names[(names.length > 1) & (titled | (names.source == MentionSource.UNEXPLAINED))]
    name, at = expand(names.start, names.end)
    name, at = name[tokens.name_like[at]], at[tokens.name_like[at]]
    inner = np.flatnonzero(np.diff(name) == 0)
    name, before, after = name[inner], at[inner], at[inner + 1]
    return [(names.start[name], before + 1, Hint.HEAD), (after, names.end[name], Hint.TAIL)]


def _widened(tokens: ShardTokens, names: Mentions, taken: Bools) -> _Readings:
    start, end = names.start, names.end
    left = tokens.follows(start, Is.CAPITAL | Is.NUMBER) & ~tokens.has(start - 1, Is.FUNCTION)
    left &= ~taken[start - 1]
    right = tokens.goes_on(end, Is.NUMBER | Is.CAPITAL) & ~taken[end]
    return [
        (start[left] - 1, end[left], Hint.WIDENED),
        (start[right], end[right] + 1, Hint.WIDENED),
    ]
