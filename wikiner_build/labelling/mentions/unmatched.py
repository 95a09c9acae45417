"""Gives spans to the capitalised words that no known name covers."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, expand, is_in, run_starts
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import (
    BACKED_BY_ARTICLE,
    NAMED_IN_ARTICLE,
    MentionKind,
    MentionSource,
)
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.candidates import MAX_NAME_TOKENS, Candidates, Form
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.runs import (
    after_last_title,
    after_title,
    before_title,
    chunks,
    is_no_name,
)
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens


def split_runs(text: ShardTokens, index: Index, match: Matcher, taken: Bools) -> Mentions:
    """The runs outside `taken`, cut at titles and between two known names, and matched again."""

    def matched(start: Ints, end: Ints) -> Mentions:
        order = np.argsort(start, kind="stable")
        found = match(Candidates.of(text, start[order], end[order], np.full(len(start), Form.RUN)))
        return found[np.argsort(order)]

    start, end = chunks(text, -taken.astype(np.int8))
    after = after_last_title(text, start, end)
    titled = after > start
    persons = Mentions.at(after[titled], end[titled], MentionSource.UNEXPLAINED)
    end = np.where(titled, after, end)
    # "Ohio Governor" before a name is a place and a title.
    introduces = text.name_like[end] & ~text.has(end, Is.FIRST)
    end = np.where(introduces, before_title(text, start, end), end)
    cut = introduces[start < end]
    start, end = start[start < end], end[start < end]

    long = np.flatnonzero((end - start > 1) & (end - start <= MAX_NAME_TOKENS))
    run, at = expand(start[long] + 1, end[long])
    between_words = text.name_like[at] & text.name_like[at - 1]
    run, at = long[run[between_words]], at[between_words]
    halves = matched(
        np.concatenate([start[run], at, start[cut]]), np.concatenate([at, end[run], end[cut]])
    )
    left, right, whole = (
        halves[rows] for rows in np.split(np.arange(len(halves)), [len(at), 2 * len(at)])
    )
    splits = np.flatnonzero(
        _may_split(text, index, left, right)
        & ~np.isin(start[run], whole.start[whole.source != MentionSource.UNEXPLAINED])
    )
    splits = splits[run_starts(run[splits])]
    left, right = left[splits], right[splits]
    for half in (left, right):
        half.confidence *= 0.9
    rest = Mentions.at(start, end, MentionSource.UNEXPLAINED)
    for name, column in vars(rest).items():
        column[cut] = vars(whole)[name]
    unsplit = np.ones(len(start), bool)
    unsplit[run[splits]] = False
    return Mentions.merged([persons, rest[unsplit], left, right])


def _may_split(text: ShardTokens, index: Index, left: Mentions, right: Mentions) -> Bools:
    def known(half: Mentions) -> Bools:
        typed = has_class(index.coarse(half.type)) & (half.source != MentionSource.ADJECTIVE)
        sure = is_in(half.source, BACKED_BY_ARTICLE) & ~text.has(half.start, Is.SOMETIMES_LOWERCASE)
        return np.asarray(typed & ((half.end - half.start > 1) | sure))

    adjective = left.source == MentionSource.ADJECTIVE
    left_coarse, right_coarse = index.coarse(left.type), index.coarse(right.type)
    body = (left_coarse == Coarse.ORG) | (left_coarse == Coarse.LOC)
    title = is_no_name(text, right.start, right.end)
    person = known(right) & (right_coarse == Coarse.PER) & (right.end - right.start > 1)
    unknown_person = (right.end - right.start > 1) & (
        text.count(Is.SOMETIMES_LOWERCASE | Is.HEAD_NOUN | Is.NO_NAME, right.start, right.end) == 0
    )
    numeral = text.has(right.start, Is.NUMERAL)
    return np.asarray(
        adjective & (title | known(right) | (right.source == MentionSource.ADJECTIVE)) & ~numeral
        | body
        & title
        & ~numeral
        & (
            known(left)
            | text.has(left.start, Is.ACRONYM)
            | ~text.has(right.start, Is.REGNAL | Is.PEERAGE)
        )
        | adjective & unknown_person
        | person & (body | text.has(left.end - 1, Is.COMMON))
        | known(left) & known(right) & body & (right_coarse != Coarse.PER)
        | text.has(left.start, Is.NO_NAME) & (left.end - left.start == 1) & known(right)
    )


def join_unknown(text: ShardTokens, mentions: Mentions) -> Mentions:
    """Makes one unknown name of "Institute of Applied Arts", even if a part of it was matched."""
    for _ in range(3):
        left, right = mentions[np.arange(len(mentions) - 1)], mentions[np.arange(1, len(mentions))]
        gap, first, head = right.start - left.end, left.end, left.end - 1
        unknown = left.source == MentionSource.UNEXPLAINED
        noun = text.has(head, Is.SOMETIMES_LOWERCASE | Is.HEAD_NOUN) & ~text.has(
            head, Is.PERSON_TITLE
        )
        noun |= text.has(head, Is.PEERAGE)
        weak = unknown | ~is_in(left.source, BACKED_BY_ARTICLE) & text.has(
            head, Is.COMMON | Is.HEAD_NOUN
        ) & (left.source != MentionSource.ADJECTIVE)
        weak |= (
            (head == left.start)
            & text.has(head, Is.HEAD_NOUN)
            & (left.source != MentionSource.SUBJECT)
        )
        joins = (
            weak
            & noun
            & text.has(first, Is.OF)
            & ((gap == 1) | (gap == 2) & text.has(first + 1, Is.ARTICLE))
        )
        plain = (
            ~is_in(right.source, BACKED_BY_ARTICLE)
            & text.has(right.end - 1, Is.COMMON | Is.HEAD_NOUN)
            & ~text.has(right.end - 1, Is.PERSON_TITLE | Is.NO_NAME)
        )
        topics = (
            text.has(head, Is.COMMON)
            & text.has(right.start, Is.COMMON)
            & ~text.has(head, Is.PERSON_TITLE)
        )
        partial = (text.count(Is.OF, left.start, left.end) > 0) | (left.end - left.start == 1)
        joins |= unknown & plain & topics & partial & (gap == 1) & text.has(first, Is.CONJUNCTION)
        owner = text.has(left.start, Is.SOMETIMES_LOWERCASE | Is.SAINT) & (
            unknown | text.has(left.start, Is.SAINT)
        )
        joins |= owner & plain & (gap == 1) & text.has(first, Is.POSSESSIVE)
        sentence = text.articles.token_sentence
        joins &= (sentence[left.start] == sentence[right.start]) & (
            right.end - left.start <= MAX_NAME_TOKENS
        )
        joins &= _is_loose(left) & _is_loose(right)
        joins[1:] &= ~joins[:-1]
        rows = np.flatnonzero(joins)
        if not len(rows):
            break
        kept = np.ones(len(mentions), bool)
        kept[rows] = kept[rows + 1] = False
        mentions = Mentions.merged(
            [
                mentions[kept],
                Mentions.at(left.start[rows], right.end[rows], MentionSource.UNEXPLAINED),
            ]
        )
    return mentions


def _is_loose(mentions: Mentions) -> Bools:
    return np.asarray(
        (mentions.source != MentionSource.LINK)
        & (mentions.source != MentionSource.WORK)
        & (mentions.kind == MentionKind.NAME)
    )


def widen_unknown(text: ShardTokens, mentions: Mentions, taken: Bools) -> None:
    """Adds to unknown names an ordinary-looking first word, a number or a last syllable."""
    rows = np.flatnonzero(mentions.source == MentionSource.UNEXPLAINED)
    start, end = mentions.start[rows], mentions.end[rows]
    free = np.concatenate([~taken, np.zeros(2, bool)])
    noun = text.has(end - 1, Is.COMMON | Is.HEAD_NOUN) & ~text.has(end - 1, Is.PERSON_TITLE)
    opener = text.follows(start, Is.CAPITAL) & ~text.has(
        start - 1, Is.FUNCTION | Is.INFLECTED | Is.MONTH | Is.WEEKDAY | Is.NOUN
    )
    opener &= (noun | ~text.has(start - 1, Is.VERY_COMMON)) & ~text.name_like[start - 1]
    ordinal = text.follows(start, Is.ORDINAL) & noun
    mentions.start[rows] -= (opener | ordinal) & free[start - 1]
    free[mentions.start[rows]] = False
    number = text.goes_on(end, Is.NUMBER) & ~text.has(end, Is.YEAR | Is.ORDINAL) & free[end]
    number &= ~text.goes_on(end + 1, Is.LOWERCASE | Is.MONTH) | text.has(end + 1, Is.LINKER) | noun
    syllable = (
        text.attached(end, Is.HYPHEN)
        & text.attached(end + 1, Is.LOWERCASE)
        & free[end]
        & free[end + 1]
    )
    mentions.end[rows] += number + 2 * (syllable & ~text.has(end + 1, Is.FREQUENT))


def trim_titles(text: ShardTokens, index: Index, mentions: Mentions) -> None:
    """Leaves "Captain" out of the full names that have turned out to be people's."""
    rows = np.flatnonzero(
        (mentions.kind == MentionKind.NAME) & (index.coarse(mentions.type) == Coarse.PER)
    )
    start, end = mentions.start[rows], mentions.end[rows]
    after = after_title(text, start, end)
    titled = text.name_like[after] & (end - after > 1) & ~text.has(start, Is.PEERAGE)
    mentions.start[rows[titled]] = after[titled]


def doubt_lone_words(text: ShardTokens, index: Index, mentions: Mentions) -> None:
    """Where names are nouns with adjectives, either alone is seldom one: "l'École"."""
    if not text.lexicon.naming.head_first:
        return
    start = mentions.start
    noun = text.has(start, Is.HEAD_NOUN) & text.has(start, Is.COMMON) & ~text.italic[start]
    adjective = text.has(start, Is.MODIFIER) & (index.coarse(mentions.type) != Coarse.PER)
    adjective &= not text.lexicon.naming.adjectives_follow  # there it would be small
    lone = (mentions.end - start == 1) & (mentions.kind == MentionKind.NAME)
    mentions.confidence[lone & (noun | adjective) & ~text.has(start - 1, Is.QUOTE)] *= 0.7


def doubt_fragments(text: ShardTokens, mentions: Mentions) -> None:
    """Lowers the confidence of names that seem to be parts of one: "Duchy of [[Ferrara]]"."""
    names = np.flatnonzero(
        (mentions.kind == MentionKind.NAME) & (mentions.source != MentionSource.ADJECTIVE)
    )
    names = names[~text.is_adjective(mentions.start[names], mentions.end[names])]
    left, right = mentions[names[:-1]], mentions[names[1:]]
    gap, short_left, short_right = (
        right.start - left.end,
        left.end - left.start == 1,
        right.end - right.start == 1,
    )
    touching = (gap == 0) & ~text.has(right.start, Is.FIRST)
    headed = (
        short_left & text.has(left.start, Is.HEAD_NOUN | Is.PEERAGE) & text.has(left.end, Is.OF)
    )
    headed &= (gap == 1) | (gap == 2) & text.has(left.end + 1, Is.ARTICLE)
    loose = (left.source != MentionSource.LINK) & short_left | (
        right.source != MentionSource.LINK
    ) & (short_right | text.has(right.end - 1, Is.HEAD_NOUN))
    continued = text.has(left.end - 1, Is.HEAD_NOUN) & text.has(left.end, Is.OF) & (gap == 1)
    continued &= ~is_in(left.source, NAMED_IN_ARTICLE)
    factor = np.select([headed | touching & loose, continued, touching], [0.5, 0.75, 0.85], 1)
    mentions.confidence[names[:-1]] *= factor
    mentions.confidence[names[1:]] *= factor
