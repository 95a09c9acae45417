"""Where spelling cannot show a name, lets links, titles and an estimate stand in for capitals."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints, count_in, covered, expand, is_in
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.anchors import Anchors
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.overlaps import without_overlaps
from wikiner_build.labelling.mentions.senses import senses_of
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.name_odds import judged_characters, words_of_titles
from wikiner_build.labelling.words.tokens import ShardTokens

# Log-odds. A word between the first two leaves its sentence incomplete.
_LIKELY, _UNLIKELY, _RULED_OUT = 0.5, -1.0, -3.0
_UNLIKELY_FIRST = -1.5
_IN_RUN, _SHORT_RUN, _RUN_WEIGHT = -0.2, 3.0, 3.0
_LINK_ODDS = 1.0
_ORDINARY = Is.COMMON | Is.SOMETIMES_LOWERCASE
_LONGEST_WORDS, _LONGEST_CHARACTERS = 4, 12


def settle_capitals(tokens: ShardTokens, index: Index, subject_types: Ints) -> None:
    if index.is_caseless:
        by_characters = tokens.lexicon.name_odds.reads_windows
        at = judged_characters(tokens.articles) if by_characters else tokens.where(Is.CASELESS)
        possible = np.zeros(tokens.size, bool)
        possible[at] = _estimate(tokens, at) > _RULED_OUT
        named, common = _known_by_type(tokens, index, subject_types, possible)
        _write_as(tokens, at[named[at]], at[common[at] & ~named[at]])
    elif tokens.lexicon.is_self_taught and tokens.lexicon.name_odds:
        _lower_first_words(tokens, index)


def _lower_first_words(tokens: ShardTokens, index: Index) -> None:
    """A word that only ever starts a sentence goes by its letters, unless its article marks it."""
    articles, at = tokens.articles, tokens.where(Is.FIRST)
    at = at[tokens.name_like[at] & ~tokens.has(at, Is.ACRONYM | Is.INITIAL)]
    at = at[index.casing.lacks(tokens.lower_key(at))]
    spans = (articles.link_start, articles.link_end), (articles.bold_start, articles.bold_end)
    marked = np.concatenate([expand(*some)[1] for some in spans])
    at = at[~contains(_uses(tokens, marked), _uses(tokens, at))]
    odds = tokens.lexicon.name_odds.of_words(articles.vocabulary.take(tokens.words(at)))
    tokens.rewrite(at[odds < _UNLIKELY_FIRST], _ORDINARY)
    tokens.rewrite(at[odds < _RULED_OUT], Is.VERY_COMMON)
    tokens.name_like[at[odds < _UNLIKELY_FIRST]] = False


def _uses(tokens: ShardTokens, at: Ints) -> Keys:
    return pair_keys(tokens.articles.article_at(at), tokens.words(at))


def _estimate(tokens: ShardTokens, at: Ints) -> Floats:
    articles, name_odds = tokens.articles, tokens.lexicon.name_odds
    odds = name_odds.of_tokens(articles, at)
    link = np.full(tokens.size, -1)
    owner, linked = expand(articles.link_start, articles.link_end)
    link[linked] = owner
    if name_odds.reads_windows:
        odds = _by_runs(at, odds, link[at])
    if name_odds:
        odds += _LINK_ODDS * (link[at] >= 0)
    odds[tokens.has(at, Is.NUMBER | Is.MONTH | Is.WEEKDAY | Is.ERA)] = _RULED_OUT
    tokens.rewrite(at, Is.CASELESS, Is.LOWERCASE)  # Unicode has Georgian as lowercase
    _write_as(tokens, at[odds > _LIKELY], at[odds < _UNLIKELY])
    return odds


def _by_runs(at: Ints, odds: Floats, link: Ints) -> Floats:
    """Characters are judged together: those of a link, and those of a run with fair odds."""
    inside = (odds > _IN_RUN) | (link >= 0)
    joined = (np.diff(at) == 1) & (np.diff(link) == 0) & inside[1:] & inside[:-1]
    run = np.cumsum(np.append(False, ~joined))[: len(at)]
    size = np.bincount(run).take(run)
    mean = np.bincount(run, odds).take(run) / size - _SHORT_RUN / size**2
    return np.where(inside, _RUN_WEIGHT * (mean - _LIKELY), np.minimum(odds, 2 * _UNLIKELY))


def _write_as(tokens: ShardTokens, named: Ints, common: Ints) -> None:
    """Only the tokens that are left `CASELESS` are in doubt."""
    tokens.rewrite(named, Is.CAPITAL, Is.CASELESS | Is.LOWERCASE | Is.FUNCTION | _ORDINARY)
    tokens.rewrite(common, Is.LOWERCASE | _ORDINARY, Is.CASELESS | Is.CAPITAL)
    tokens.name_like[named], tokens.name_like[common] = True, False


def _known_by_type(
    tokens: ShardTokens, index: Index, subject_types: Ints, possible: Bools
) -> tuple[Bools, Bools]:
    """The tokens that stand for a named thing, and those that stand for a concept or a date."""
    articles, size = tokens.articles, tokens.size
    links = Anchors.of(tokens, index, *index.lookup(string_keys(articles.targets)))
    linked, is_name = covered(size, links.start, links.end), has_class(links.coarse)
    whole = is_name & (links.is_exact | index.is_name_of(links.keys, links.entity))
    named = covered(size, links.start[whole], links.end[whole])
    link, at = words_of_titles(articles)
    # "The river" is no name, though the title has that word.
    shortened = np.isin(link, link[~tokens.has(at, Is.LOWERCASE)])
    shortened &= (not tokens.lexicon.name_odds.reads_windows) | (
        (links.end - links.start)[link] > 1
    )
    named[at[is_name[link] & shortened]] = True
    start, end = articles.lead_bold
    is_name = has_class(index.coarse(subject_types[articles.article_at(start)]))
    named |= covered(size, start[is_name], end[is_name]) & ~linked

    found, local = _titles_in_text(tokens, index, possible, named, linked)
    coarse, plain = index.coarse(found.type), tokens.count(Is.LOWERCASE, found.start, found.end)
    likely = (2 * plain < found.length) | local & (found.length > 1)
    if not tokens.lexicon.name_odds.reads_windows:  # a whole word seldom matches by chance
        likely |= (plain < found.length) | (coarse != Coarse.MISC) & possible[found.start]
    named |= found[has_class(coarse) & likely].tokens(size)
    common = np.zeros(size, bool)
    for spans in (links[is_in(links.coarse, NO_ENTITY)], found[is_in(coarse, NO_ENTITY)]):
        common |= _without_names(tokens, spans.start, spans.end)
    return named, common


def _without_names(tokens: ShardTokens, start: Ints, end: Ints) -> Bools:
    """The tokens of common nouns, but for a name inside a longer one: "history of Chad"."""
    span, at = expand(start, end)
    partly = tokens.any_in(Is.LOWERCASE, start, end) & (not tokens.lexicon.name_odds.reads_windows)
    common = np.zeros(tokens.size, bool)
    common[at[~(partly[span] & tokens.has(at, Is.CAPITAL))]] = True
    return common


def _titles_in_text(
    tokens: ShardTokens, index: Index, possible: Bools, named: Bools, linked: Bools
) -> tuple[Mentions, Bools]:
    """The longest unlinked spans that are titles, and whether the article shows each as a name."""
    at, is_local = np.flatnonzero(~linked), np.zeros(tokens.size, bool)
    is_local[at] = contains(_uses(tokens, np.flatnonzero(named)), _uses(tokens, at))
    at = at[is_local[at] | possible[at]]
    by_characters = tokens.lexicon.name_odds.reads_windows
    parts = []
    for length in range(1, 1 + (_LONGEST_CHARACTERS if by_characters else _LONGEST_WORDS)):
        parts.append((at, at + length))
        last = at + length
        at = at[~tokens.has(last, Is.FIRST | Is.COMMA | Is.STOP) & ~linked.take(last, mode="clip")]
        at = at[at + length < tokens.size]
    start, end = (np.concatenate(side) for side in zip(*parts, strict=True))
    whole = ~_cuts_a_name(tokens, start) & ~_cuts_a_name(tokens, end)
    whole &= (end - start > 1) | (not by_characters)
    start, end = start[whole], end[whole]
    senses = senses_of(tokens.keys(start, end), index.title_names, index.redirect)
    senses = senses[senses.dominant]
    found = Mentions.at(start[senses.span], end[senses.span], 0, type=index.type[senses.entity])
    found = without_overlaps(found, tokens.size)
    return found, count_in(is_local, found.start, found.end) == found.length


def _cuts_a_name(tokens: ShardTokens, at: Ints) -> Bools:
    return tokens.has(at - 1, Is.CAPITAL) & tokens.goes_on(at, Is.CAPITAL)
