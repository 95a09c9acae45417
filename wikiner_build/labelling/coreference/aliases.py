"""Noun phrases such as "the company" that stand for another entity, named shortly before."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, is_in, places_of, take_or
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.coreference.layout import ArticleLayout
from wikiner_build.labelling.coreference.lookup import last_alike, overlaps
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_CONFIDENCE = 0.85
_REACH = 40  # tokens from the name to the phrase
_CLASSES = (Coarse.ORG, Coarse.LOC, Coarse.MISC)


def noun_phrase_aliases(shard: OpenShard, mentions: Mentions) -> Mentions:
    """Only where one entity fits: no other of its subtype has been named in the paragraph."""
    tokens, index, layout = shard.tokens, shard.index, ArticleLayout(shard.tokens.articles)
    noun_types = index.noun_types(tokens.word_keys)
    is_noun = is_in(index.coarse(noun_types), _CLASSES)
    uses = places_of(is_noun, tokens.articles.words)
    head = uses[tokens.follows(uses, Is.ARTICLE)]
    head = head[_stands_alone(tokens, noun_types, head)]
    head = head[~overlaps(head - 1, head + 1, mentions.start, mentions.end)]
    noun_type = noun_types.take(tokens.words(head))

    named = mentions[mentions.kind <= MentionKind.NOMINAL]
    named = named[is_in(index.coarse(named.type), _CLASSES)]
    paragraph, subtype = layout.paragraph(named.start), index.subtype(named.type)
    group = pair_keys(subtype, paragraph)
    wanted = pair_keys(index.subtype(noun_type), layout.paragraph(head))
    row = last_alike(group, named.start, wanted, head)
    near = (row >= 0) & (head - take_or(named.start, row, 0) <= _REACH)
    head, noun_type, row = head[near], noun_type[near], row[near]
    # The paragraph's first mention of that subtype is as likely as the last, so both must agree.
    first = KeySet(group).first[row]
    before = last_alike(group, named.start, group[row], named.start[row])
    entity, rival = named.entity[row], named.entity[np.where(before < 0, row, before)]
    alone = (entity >= 0) & (named.entity[first] == entity) & (rival == entity)

    noun, start, end = tokens.lower_key(head), named.start[row], named.end[row]
    described = take_or(index.noun, entity, 0) == noun
    described |= (tokens.lower_key(end - 1) == noun) | (tokens.lower_key(start - 1) == noun)
    # Else the subtype must do, which it cannot for a noun of many senses, nor among all buildings.
    typical = (index.subtype(noun_type) >= len(Coarse)) & (index.types.strength[noun_type] > 1)
    typical &= ~index.is_a(noun_type, "/building")
    # In "IKEA opened a store. The store", the noun has brought its own referent.
    use = take_or(uses, np.searchsorted(uses, head) - 1, -1)
    introduced = (use > end) & (tokens.lower_key(use) == noun) & ~tokens.follows(use, Is.ARTICLE)
    has_capital = tokens.count(Is.CAPITAL, start, end) > 0
    is_name = (named.source[row] != MentionSource.SUBJECT) & has_capital
    keep = alone & is_name & (described | typical & ~introduced)
    head, row = head[keep], row[keep]
    return Mentions.at(
        head - 1,
        head + 1,
        MentionSource.NOUN_PHRASE,
        entity=named.entity[row],
        type=named.type[row],
        kind=MentionKind.NOMINAL,
        confidence=_CONFIDENCE,
    )


def _stands_alone(tokens: ShardTokens, noun_types: Ints, head: Ints) -> Bools:
    """Not so in "the film industry", "the city of Rome" and "the album Blue"."""
    after = head + 1
    closed = tokens.goes_on(after, Is.POSSESSIVE | Is.STOP)
    opens = tokens.has(head - 1, Is.FIRST) | tokens.has(head - 2, Is.COMMA | Is.YEAR)
    verb = tokens.has(after, Is.LOWERCASE, unless=Is.FIRST | Is.LINKER) & ~tokens.italic[after]
    return np.asarray(closed | opens & verb & (noun_types.take(tokens.words(after)) == 0))
