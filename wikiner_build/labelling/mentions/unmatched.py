"""Gives spans to the capitalised words that no known name covers."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, expand, is_in, run_starts
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import (
    BACKED_BY_ARTICLE,
    MentionSource,
)
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.candidates import MAX_NAME_TOKENS, Candidates, Form
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.runs import (
    after_last_title,
    before_title,
    chunks,
    is_no_name,
)
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens


def split_runs(tokens: ShardTokens, index: Index, match: Matcher, taken: Bools) -> Mentions:
    """The runs outside `taken`, cut at titles and between two known names, and matched again."""

    def matched(start: Ints, end: Ints) -> Mentions:
        order = np.argsort(start, kind="stable")
        runs = Candidates.of(tokens, start[order], end[order], np.full(len(start), Form.RUN))
        return match(runs)[np.argsort(order)]

    start, end = chunks(tokens, -taken.astype(np.int8))
    after = after_last_title(tokens, start, end)
    titled = after > start
    persons = Mentions.at(after[titled], end[titled], MentionSource.UNEXPLAINED)
    end = np.where(titled, after, end)
    # "Ohio Governor" before a name is a place and a title.
    introduces = tokens.name_like[end] & ~tokens.has(end, Is.FIRST)
    end = np.where(introduces, before_title(tokens, start, end), end)
    cut = introduces[start < end]
    start, end = start[start < end], end[start < end]

    long = np.flatnonzero((end - start > 1) & (end - start <= MAX_NAME_TOKENS))
    run, at = expand(start[long] + 1, end[long])
    between_words = tokens.name_like[at] & tokens.name_like[at - 1]
    run, at = long[run[between_words]], at[between_words]
    halves = matched(
        np.concatenate([start[run], at, start[cut]]), np.concatenate([at, end[run], end[cut]])
    )
    left, right, whole = (
        halves[rows] for rows in np.split(np.arange(len(halves)), [len(at), 2 * len(at)])
    )
    known_whole = contains(whole.start[whole.source != MentionSource.UNEXPLAINED], start[run])
    splits = np.flatnonzero(_may_split(tokens, index, left, right) & ~known_whole)
    splits = splits[run_starts(run[splits])]
    left, right = left[splits], right[splits]
    rest = Mentions.at(start, end, MentionSource.UNEXPLAINED)
    for name, column in vars(rest).items():
        column[cut] = vars(whole)[name]
    unsplit = np.ones(len(start), bool)
    unsplit[run[splits]] = False
    return Mentions.merged([persons, rest[unsplit], left, right])


def _may_split(tokens: ShardTokens, index: Index, left: Mentions, right: Mentions) -> Bools:
    """Whether the halves of a run are two names, or a name and a title."""
    has, right_known = tokens.has, _is_known(tokens, index, right)
    left_known, adjective = _is_known(tokens, index, left), left.source == MentionSource.ADJECTIVE
    body = is_in(index.coarse(left.type), (Coarse.ORG, Coarse.LOC))
    person, long = index.coarse(right.type) == Coarse.PER, right.length > 1
    title, numeral = is_no_name(tokens, right.start, right.end), has(right.start, Is.NUMERAL)
    ordinary = Is.SOMETIMES_LOWERCASE | Is.HEAD_NOUN | Is.NO_NAME

    described = adjective & (title | right_known | (right.source == MentionSource.ADJECTIVE))
    described_stranger = adjective & long & ~tokens.any_in(ordinary, right.start, right.end)
    office = left_known | has(left.start, Is.ACRONYM) | ~has(right.start, Is.REGNAL | Is.PEERAGE)
    office &= body & title
    introduced_person = right_known & person & long & (body | has(left.end - 1, Is.COMMON))
    two_things = left_known & body & right_known & ~person
    after_no_name = has(left.start, Is.NO_NAME) & (left.length == 1) & right_known
    two_names = described_stranger | introduced_person | two_things | after_no_name
    return np.asarray((described | office) & ~numeral | two_names)


def _is_known(tokens: ShardTokens, index: Index, half: Mentions) -> Bools:
    typed = has_class(index.coarse(half.type)) & (half.source != MentionSource.ADJECTIVE)
    sure = is_in(half.source, BACKED_BY_ARTICLE) & ~tokens.has(half.start, Is.SOMETIMES_LOWERCASE)
    return np.asarray(typed & ((half.length > 1) | sure))
