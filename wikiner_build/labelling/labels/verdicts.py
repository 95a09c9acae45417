"""Whether every `O` of a sentence can be trusted, and if not, why."""

from enum import IntEnum

import numpy as np

from wikiner_build.base.columnar.arrays import Ints, count_codes, expand, is_in, matching
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.wiki.text.rules import CASELESS_LETTER
from wikiner_build.wiki.text.sentences import Flaw


class Doubt(IntEnum):
    """Of several reasons, the last is recorded."""

    NONE = 0
    DOUBTFUL_NAME = 1
    UNEXPLAINED_NAME = 2
    UNTYPED_LINK = 3
    CASELESS_SCRIPT = 4  # a word that has no capital to show it, and may or may not be a name
    UNFINISHED = 5
    LOST_TEXT = 6
    OTHER_SCRIPT = 7  # in a wiki without capitals: text that is yet to be translated
    ODD_CASE = 8  # in a user's document: a headline, or a strange word of one who uses no capitals


def sentence_doubts(shard: OpenShard, mentions: Mentions, least_confidence: float) -> Ints:
    tokens, index = shard.tokens, shard.index
    articles, coarse = tokens.articles, index.coarse(mentions.type)
    doubts = np.zeros(len(articles.sentence_flaw), np.int8)
    is_name, sentence = mentions.kind == MentionKind.NAME, articles.token_sentence[mentions.start]
    untyped = is_name & ~has_class(coarse)
    unsure = is_name & (mentions.confidence.round(2) < np.float32(least_confidence))
    doubts[sentence[unsure]] = Doubt.DOUBTFUL_NAME
    doubts[articles.token_sentence[_eponyms(tokens, mentions)]] = Doubt.DOUBTFUL_NAME
    doubts[sentence[untyped]] = Doubt.UNEXPLAINED_NAME
    doubts[sentence[untyped & (mentions.source == MentionSource.LINK)]] = Doubt.UNTYPED_LINK
    doubts[articles.token_sentence[tokens.where(Is.CASELESS)]] = Doubt.CASELESS_SCRIPT
    if shard.documents:  # there a missing full stop is no sign of missing text
        doubts[shard.documents.written.in_doubt] = Doubt.ODD_CASE
    else:
        doubts[articles.sentence_flaw == Flaw.UNFINISHED] = Doubt.UNFINISHED
    doubts[articles.sentence_flaw == Flaw.LOST_TEXT] = Doubt.LOST_TEXT
    if index.is_caseless:
        own, bounds = matching(articles.vocabulary, CASELESS_LETTER), articles.sentence_offsets
        doubts[count_codes(own, articles.words, bounds[:-1], bounds[1:]) == 0] = Doubt.OTHER_SCRIPT
    return doubts


def _eponyms(tokens: ShardTokens, mentions: Mentions) -> Ints:
    """Tokens such as the first of "Asperger syndrome": a name, perhaps, inside a common noun."""
    common = mentions[is_in(mentions.kind, (MentionKind.CONCEPT, MentionKind.NOMINAL))]
    _, at = expand(common.start, common.end)
    plain = (
        Is.COMMON
        | Is.ACRONYM
        | Is.PERSON_TITLE
        | Is.TITLE_PART
        | Is.NO_NAME
        | Is.TAXON
        | Is.HEAD_NOUN
    )
    return at[tokens.name_like[at] & ~tokens.has(at, plain) & ~tokens.italic[at]]
