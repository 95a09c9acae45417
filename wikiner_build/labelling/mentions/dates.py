"""Dates, which are mentions but never names."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, run_bounds
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens


def date_tokens(text: ShardTokens) -> Bools:
    """True in "12 May 1901", "May 12, 1901", "Friday", "the [1990s]" and "44 BC"."""
    is_date = np.zeros(len(text.name_like), bool)

    def unnamed(facts: Is) -> Ints:
        at = text.where(facts)
        return at[~text.name_like[at]]

    months, eras, years = unnamed(Is.MONTH), unnamed(Is.ERA), text.where(Is.YEAR)
    day_after = months[text.goes_on(months + 1, Is.DAY)]
    with_comma = day_after[text.goes_on(day_after + 2, Is.COMMA) & text.has(day_after + 3, Is.YEAR)]
    number_before = eras[text.follows(eras, Is.NUMBER)]
    number_after = eras[text.goes_on(eras + 1, Is.NUMBER) & ~text.follows(eras, Is.NUMBER)]
    # "2000 men" is a count, but "in 2000 he" and "the 2000 season" have years.
    counted = text.goes_on(years + 1, Is.LOWERCASE) & ~text.has(years + 1, Is.LINKER)
    counted &= ~text.follows(years, Is.BEFORE_DATE | Is.DETERMINER | Is.MONTH | Is.POSSESSIVE)
    for at in (
        months,
        months[text.follows(months, Is.DAY)] - 1,
        day_after + 1,
        with_comma + 2,
        with_comma + 3,
        unnamed(Is.WEEKDAY),
        number_before,
        number_before - 1,
        number_after,
        number_after + 1,
        years[~counted],
    ):
        is_date[at] = True
    return is_date[: text.size]


def date_mentions(shard: OpenShard, known: Mentions) -> Mentions:
    text = shard.text
    at = np.flatnonzero(shard.is_date & ~known.tokens(text.size))
    starts, ends = run_bounds(at, (np.diff(at) == 1) & ~text.has(at[1:], Is.FIRST))
    starts += text.has(starts, Is.COMMA)  # where a link has taken the rest
    ends -= text.has(ends - 1, Is.COMMA)
    dates = Mentions.at(
        starts, ends, MentionSource.DATE, type=Coarse.DATE, kind=MentionKind.DATE, confidence=0.95
    )
    return dates[starts < ends]
