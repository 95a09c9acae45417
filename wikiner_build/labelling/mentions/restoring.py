"""Finds the names that editors did not link, step by step."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools
from wikiner_build.corpus.mentions import MentionSource
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.candidates import Candidates
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.overlaps import without_overlaps
from wikiner_build.labelling.mentions.runs import is_no_name
from wikiner_build.labelling.mentions.unmatched import join_unknown, split_runs, widen_unknown
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens


def restore_names(
    text: ShardTokens,
    index: Index,
    match: Matcher,
    spans: Candidates,
    known: Mentions,
    is_date: Bools,
) -> Mentions:
    """`known` are the links and the subject's names. What nothing fits comes back untyped."""
    found = match(spans)
    found.source[spans.is_work & (found.source == MentionSource.UNEXPLAINED)] = MentionSource.WORK
    is_link = known.source == MentionSource.LINK
    linked = known[is_link].tokens(text.size)
    matches = without_overlaps(
        Mentions.merged([known[~is_link], found[found.source != MentionSource.UNEXPLAINED]]),
        text.size,
    )
    rest = split_runs(text, index, match, linked | matches.tokens(text.size))
    mentions = join_unknown(text, Mentions.merged([known[is_link], matches, rest]))
    unknown = np.flatnonzero(mentions.source == MentionSource.UNEXPLAINED)
    start, end = mentions.start[unknown], mentions.end[unknown]
    # "King said" may be about somebody called King.
    bare = (end - start == 1) & text.has(start, Is.SURNAME) & ~text.goes_on(end, Is.OF | Is.CAPITAL)
    determined = text.follows(start, Is.DETERMINER | Is.POSSESSIVE | Is.ORDINAL)
    bare &= ~text.name_like[start - 1] & (~determined | text.goes_on(end, Is.FAMILY))
    kept = np.ones(len(mentions), bool)
    kept[unknown[is_no_name(text, start, end) & ~bare]] = False
    mentions = mentions[kept]
    widen_unknown(text, mentions, linked | is_date | mentions.tokens(text.size))
    return mentions
