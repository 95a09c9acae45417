"""Runs of capitalised words: the places where a name may be."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, expand, run_bounds
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

Spans = tuple[Ints, Ints]
_MAX_TITLE_WORDS = 5


def chunks(text: ShardTokens, region: Ints) -> Spans:
    """The runs, with their hyphens and particles. None leaves its region; region -1 has none."""
    at = np.flatnonzero(text.name_like[: text.size] & (region >= 0))
    left, right = at[:-1], at[1:]
    gap, first, last = right - left - 1, left + 1, right - 1

    def is_glue(tokens: Ints) -> Bools:
        hyphen = text.attached(tokens, Is.HYPHEN) & ~text.has(tokens + 1, Is.SPACED)
        return hyphen | text.has(tokens, Is.PARTICLE)

    joined = gap == 0
    near = np.flatnonzero((gap > 0) & (gap <= 3))
    gap, first, last = gap[near], first[near], last[near]
    between = text.has(first + 1, Is.PARTICLE | Is.LINKER) | (gap < 3)
    glued = is_glue(first) & is_glue(last) & between
    of = text.has(first, Is.OF) & text.has(first, Is.PARTICLE)
    glued |= (gap == 2) & of & text.has(last, Is.ARTICLE)  # "Jean de la Croix"
    glued |= (gap == 1) & text.has(first, Is.OF) & text.has(first - 1, Is.NAME_HEAD)
    glued |= (gap == 1) & (text.has(first, Is.AMPERSAND) | text.attached(first, Is.EXCLAMATION))
    glued |= (gap == 1) & text.has(first, Is.COMMA) & text.has(last + 1, Is.NAME_SUFFIX)
    for glue in (first, (first + last) // 2, last):
        glued &= region[glue] == region[left[near]]
    joined[near] = glued
    # A nickname in quotes, between two names.
    opening = near[(gap == 1) & text.has(first, Is.QUOTE) & text.has(first, Is.SPACED)]
    quote = left[opening] + 3
    nickname = opening[text.attached(quote, Is.QUOTE) & text.name_like[quote + 1]]
    nickname = nickname[nickname + 1 < len(joined)]
    for mark in (1, 3):
        nickname = nickname[region[left[nickname] + mark] == region[left[nickname]]]
    joined[nickname] = joined[nickname + 1] = True

    sentence = text.articles.token_sentence
    joined &= (sentence[left] == sentence[right]) & (region[left] == region[right])
    return run_bounds(at, joined)


def after_title(text: ShardTokens, starts: Ints, ends: Ints) -> Ints:
    """Where each span goes on after a leading title such as "Prime Minister"; else its start."""
    after, scan = starts.copy(), starts.copy()
    rows = np.arange(len(starts))
    for _ in range(_MAX_TITLE_WORDS):
        at = scan[rows]
        hyphenated = text.has(at, Is.HYPHEN) & (at > starts[rows])
        rows = rows[
            (text.has(at, Is.PERSON_TITLE | Is.TITLE_PART) | hyphenated) & (at < ends[rows])
        ]
        scan[rows] += 1
        titled = rows[text.has(scan[rows] - 1, Is.PERSON_TITLE)]
        after[titled] = scan[titled]
    return after


def is_namesake(text: ShardTokens, coarse: Ints, starts: Ints, ends: Ints) -> Bools:
    """Whether a word is about people, though a thing has it in its name: "the Pope brothers"."""
    titled = text.has(starts, Is.PERSON_TITLE) & text.follows(starts, Is.DETERMINER)
    return np.asarray(
        (coarse != Coarse.PER) & (ends - starts == 1) & (titled | text.goes_on(ends, Is.FAMILY))
    )


def is_no_name(text: ShardTokens, starts: Ints, ends: Ints) -> Bools:
    """Spans that are only a title ("Vice President") or words such as "TV"."""
    harmless = Is.NO_NAME | Is.TAXON | Is.SAINT | Is.NAME_SUFFIX | Is.HYPHEN | Is.MONTH | Is.WEEKDAY
    others = ends - starts - text.count(harmless, starts, ends)
    others[text.has(starts, Is.GIVEN_NAME)] = 1
    return np.asarray((others == 0) | (after_title(text, starts, ends) == ends))


def after_last_title(text: ShardTokens, starts: Ints, ends: Ints) -> Ints:
    """Where the person starts in "Ohio Governor Ada Lund"; the span's start if there is none."""
    after = starts.copy()
    long = np.flatnonzero(ends - starts > 1)
    # "King Street" and "General Motors Company" end in an ordinary word.
    long = long[
        ~text.has(
            ends[long] - 1, Is.COMMON | Is.HEAD_NOUN | Is.PERSON_TITLE | Is.NO_NAME | Is.COMPANY
        )
        | text.has(starts[long], Is.HONORIFIC) & ~text.has(ends[long] - 1, Is.PERSON_TITLE)
    ]
    # So does "the Pope Brothers", which unlike "Pope Victor" has an article.
    long = long[
        ~(
            text.follows(starts[long], Is.DETERMINER)
            & text.has(ends[long] - 1, Is.SOMETIMES_LOWERCASE)
            & (ends - starts == 2)[long]
        )
    ]
    span, at = expand(starts[long], ends[long] - 1)
    titled = (
        text.has(at, Is.PERSON_TITLE) & text.name_like[at + 1] & ~text.has(at + 1, Is.NAME_SUFFIX)
    )
    np.maximum.at(after, long[span[titled]], at[titled] + 1)
    return after


def before_title(text: ShardTokens, starts: Ints, ends: Ints) -> Ints:
    """Where a closing title starts, as in "British Prime Minister"; else the span's end."""
    before = ends.copy()
    rows = np.flatnonzero(text.has(ends - 1, Is.PERSON_TITLE))
    for _ in range(_MAX_TITLE_WORDS):
        rows = rows[
            text.has(before[rows] - 1, Is.PERSON_TITLE | Is.TITLE_PART | Is.HYPHEN)
            & (before[rows] > starts[rows])
        ]
        before[rows] -= 1
    return before
