"""Restores concepts, such as genres and diseases, where no editor linked them."""

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    best_of,
    count_in,
    distinct,
    expand,
    offsets_of,
    owners,
    places_of,
    to_numpy,
)
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, contains, grouped
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.index.aliases import Aliases, Origin
from wikiner_build.labelling.index.link_graph import LinkGraph, OutLinks
from wikiner_build.labelling.index.terms import Terms, has_fine_type, term_spellings
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.overlaps import without_overlaps
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_LONGEST = 6  # tokens
_MOSTLY, _OFTEN = 0.7, 0.4  # of a term's links
# The rates of linking at which a word is its concept: in any article, in one on the topic, and
# there if it has a fine type.
_ANYWHERE, _ON_TOPIC, _ON_TOPIC_TYPED = 0.3, 0.12, 0.03
_LISTED = 3  # tokens from one item of a list to the next, as in "rock, and pop"
_PLAIN, _BY_CONTEXT = 0.9, 0.8  # confidences


class _Spelling:
    """The keys that `term_spellings` gives a shard's words and spans."""

    def __init__(self, tokens: ShardTokens) -> None:
        self._tokens, articles = tokens, tokens.articles
        words = term_spellings(articles.vocabulary, tokens.lexicon.naming)
        self.words, lengths = string_keys(words), to_numpy(pc.binary_length(words))
        self.spans = JoinedKeys(self.words, lengths, articles.words, articles.spaced).of

    def cues(self, start: Ints, end: Ints, entity: Ints) -> list[Keys]:
        """Each sense with the word before it, and with the word after it."""
        sense, word = pair_keys(entity, self.spans(start, end)), self._tokens.words
        return [
            pair_keys(pair_keys(sense, self.words[word(at)]), np.full(len(at), side))
            for side, at in enumerate((start - 1, end))
        ]


def term_usage(tokens: ShardTokens, known: Mentions) -> dict[str, Aliases]:
    """In how many articles each text is linked, and each word used, other than as a name."""
    articles, spelling = tokens.articles, _Spelling(tokens)
    links = known[(known.source == MentionSource.LINK) & (known.entity >= 0)]
    links = links[count_in(tokens.name_like, links.start, links.end) == 0]
    links = links[links.length <= _LONGEST]
    start, end, article = links.start, links.end, articles.article_at(links.start)

    def counted(keys: Keys, link: Ints, entity: Ints | None = None) -> Aliases:
        entity = np.zeros_like(link) if entity is None else entity
        once = grouped(pair_keys(article[link].astype(np.int64) << 32 | entity, keys))[0]
        return Aliases.of(keys[once], entity[once], Origin.ANCHOR)

    uses = _articles_using(
        articles.words, tokens.name_like, articles.token_offsets, len(spelling.words)
    )
    words = Aliases.of(spelling.words[uses > 0], np.zeros_like(uses[uses > 0]), Origin.ANCHOR)
    words.links = uses[uses > 0]
    link, cut = expand(start + 1, end)
    telling = _is_content_word(tokens, np.concatenate([start - 1, end]))
    cues, every = np.concatenate(spelling.cues(start, end, links.entity)), np.arange(len(links))
    return {
        "links": counted(spelling.spans(start, end), every, links.entity),
        "words": words,
        "prefixes": counted(spelling.spans(start[link], cut), link),
        "cues": counted(cues[telling], np.tile(every, 2)[telling]),
    }


def restore_concepts(
    shard: OpenShard, known: Mentions, out: OutLinks, terms: Terms, graph: LinkGraph
) -> Mentions:
    """The known mentions, and the concepts among the words that they leave."""
    tokens, index, articles = shard.tokens, shard.index, shard.tokens.articles
    spelling = _Spelling(tokens)
    start, end = _free(shard, known, *_longest_terms(tokens, spelling, terms))
    keys, article = spelling.spans(start, end), articles.article_at(start)

    # A term has one sense in an article: that of its link there, or of a page linked, or the usual.
    first, use = grouped(pair_keys(article, keys))
    term, row = terms.senses.find(keys[first])
    page, entity, share = article[first].take(term), terms.senses.entity[row], terms.share[row]
    links = known[(known.source == MentionSource.LINK) & (known.kind != MentionKind.NAME)]
    anchors = pair_keys(articles.article_at(links.start), spelling.spans(links.start, links.end))
    used, about = pair_keys(page, keys[first].take(term)), pair_keys(page, entity)
    source = np.full(len(row), MentionSource.TERM)
    targets = pair_keys(owners(offsets_of(out.degree)), out.target)
    source[contains(targets, about)] = MentionSource.OUT_LINK
    own = contains(pair_keys(links.entity, anchors), pair_keys(entity, used))
    source[own] = MentionSource.ANCHOR
    linked = (source != MentionSource.TERM) | (entity == shard.subjects.entity[page])
    usual = (terms.leads[row] > 0) & (share >= _OFTEN)
    fits = own | ~contains(anchors, used) & (linked | usual)
    best = best_of(term, (entity, -share, ~linked, ~own, ~fits))
    near = linked[best] | (graph.two_hop_paths(out, page[best], entity[best]) > 0)

    fits[best] &= near | (share[best] >= _MOSTLY)

    sense, near = best[use], near[use]
    found = Mentions.at(start, end, source[sense], entity=entity[sense], kind=MentionKind.CONCEPT)
    found.type = index.type[found.entity]
    typed, word = has_fine_type(index, found.type), found.length == 1
    rate = terms.rate[row[sense]] * np.where(word & ~(usual[sense] & typed), share[sense], 1)
    plain = rate >= np.where(near, np.where(typed, _ON_TOPIC_TYPED, _ON_TOPIC), _ANYWHERE)
    origin = terms.senses.origin[row[sense]]
    plain = (plain | linked[sense] & typed & (origin == Origin.TITLE)) & fits[sense]
    # "The country" is no genre, unless a cue follows, as in "the country singer".
    bare = np.flatnonzero(word & (origin == Origin.ANCHOR) & ~typed & (rate < _ANYWHERE))
    bare = bare[tokens.follows(start[bare], Is.ARTICLE | Is.DETERMINER | Is.POSSESSIVE)]
    plain[bare] = False
    if index.is_caseless:  # a run of tokens may be part of a longer word, or of a name
        plain &= linked[sense]
    unsure = np.flatnonzero(fits[sense] & near & ~plain & (not index.is_caseless))
    cues = spelling.cues(start[unsure], end[unsure], found.entity[unsure])
    backed = np.any([first_rows(terms.cues, cue) >= 0 for cue in cues], axis=0)
    others = Mentions.merged([links[links.kind == MentionKind.CONCEPT], found[plain]])
    backed |= _is_listed(shard, found[unsure], others)
    found.confidence[plain], found.confidence[unsure[backed]] = _PLAIN, _BY_CONTEXT
    return Mentions.merged([known, found[found.confidence > 0]])


def _longest_terms(tokens: ShardTokens, spelling: _Spelling, terms: Terms) -> tuple[Ints, Ints]:
    """Also those inside mentions, so that "pop" is not found in "Latin pop"."""
    words = tokens.articles.words
    found = [places_of(first_rows(terms.senses.key, spelling.words) >= 0, words)]
    opens = first_rows(terms.prefixes, spelling.words) >= 0
    start = places_of(opens & ~contains(tokens.lexicon.function_keys, tokens.lower_keys), words)
    for length in range(2, _LONGEST + 1):
        start = start[~tokens.has(start + length - 1, Is.FIRST | Is.COMMA | Is.STOP)]
        keys = distinct(uses := spelling.spans(start, start + length))
        phrase = KeySet(keys).find(uses)  # in order, they are found faster in large tables
        whole = start[(first_rows(terms.senses.key, keys) >= 0).take(phrase)]
        found.append(whole[_is_content_word(tokens, whole + length - 1)])
        start = start[(first_rows(terms.prefixes, keys) >= 0).take(phrase)]
    start = np.concatenate(found)
    end = start + np.repeat(np.arange(_LONGEST) + 1, [len(some) for some in found])
    longest = without_overlaps(Mentions.at(start, end, MentionSource.TERM), tokens.size)
    return longest.start, longest.end


def _free(shard: OpenShard, known: Mentions, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The spans that nothing else claims, and that do not look like a name or a part of one."""
    tokens, articles = shard.tokens, shard.tokens.articles
    taken = known.tokens(len(tokens.italic)) | tokens.name_like | tokens.italic
    taken[expand(articles.link_start, articles.link_end)[1]] = True
    free = count_in(taken, start, end) == 0
    start, end = start[free], end[free]
    free = articles.sentence_kept[articles.token_sentence[start]]
    free &= ~tokens.has(start, Is.PUNCTUATION | Is.NUMBER)
    free &= ~tokens.has(start - 1, Is.HYPHEN, Is.SPACED) & ~tokens.attached(end, Is.HYPHEN)
    if not tokens.lexicon.naming.nouns_have_capitals:
        free &= ~tokens.any_in(Is.CAPITAL, start, end, Is.FIRST)
    return start[free], end[free]


def _is_listed(shard: OpenShard, unsure: Mentions, others: Mentions) -> Bools:
    """Whether a concept of the same type stands before or after each, as in "jazz and country"."""
    tokens, listed = shard.tokens, np.zeros(len(unsure), bool)
    if not len(others):
        return listed
    after = np.searchsorted(others.start, unsure.start)
    for other in (others[np.maximum(after - 1, 0)], others[np.minimum(after, len(others) - 1)]):
        start, end = np.minimum(unsure.end, other.end), np.maximum(unsure.start, other.start)
        rows = np.flatnonzero((end > start) & (end - start < _LISTED) & (unsure.type == other.type))
        joints = tokens.count(Is.COMMA | Is.CONJUNCTION, start[rows], end[rows])
        listed[rows[joints == (end - start)[rows]]] = True
    return listed


def _is_content_word(tokens: ShardTokens, at: Ints) -> Bools:
    function = contains(tokens.lexicon.function_keys, tokens.lower_key(at))
    return ~function & ~tokens.has(at, Is.PUNCTUATION | Is.NUMBER)


@compiled()
def _articles_using(words: Ints, skipped: Bools, offsets: Ints, size: int) -> Ints:
    last, counts = np.full(size, -1, np.int32), np.zeros(size, np.int32)
    for article in range(len(offsets) - 1):
        for at in range(offsets[article], offsets[article + 1]):
            if not skipped[at]:
                counts[words[at]] += last[words[at]] != article
                last[words[at]] = article
    return counts
