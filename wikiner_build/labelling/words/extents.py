"""Where a language's capitals and its names do not coincide."""

from typing import TYPE_CHECKING

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.labelling.words.lexicon import Is

if TYPE_CHECKING:
    from wikiner_build.labelling.words.tokens import ShardTokens

_MOST_ADJECTIVES = 2


def lowercase_words_of_names(tokens: "ShardTokens", name_like: Bools) -> Ints:
    """The lowercase words of "bataille de Valmy", "Empire romain" and "Чёрное море"."""

    def is_adjective(at: Ints) -> Bools:
        return tokens.goes_on(at, Is.MODIFIER) & tokens.has(at, Is.LOWERCASE, unless=Is.LINKER)

    heads = tokens.where(Is.NAME_HEAD)
    adjective = is_adjective(heads + 1) & tokens.lexicon.naming.adjectives_follow
    name = heads + 1 + adjective
    name += tokens.goes_on(name, Is.OF)
    article = tokens.goes_on(name, Is.ARTICLE) & tokens.has(name, Is.LOWERCASE)
    name += article & tokens.has(name - 1, Is.OF)
    # "Une église de Rome" is one of many.
    named = name_like[name] & ~tokens.has(name, Is.FIRST)
    named &= ~tokens.follows(heads, Is.DETERMINER) | tokens.has(heads - 1, Is.ARTICLE)
    found = [heads[named], heads[named & adjective] + 1]

    if tokens.lexicon.naming.adjectives_follow:
        at = tokens.where(Is.HEAD_NOUN)
        at = at[name_like[at]]
        for _ in range(_MOST_ADJECTIVES):
            at = at[is_adjective(at + 1)] + 1
            found.append(at)
    tails = tokens.where(Is.NAME_TAIL)
    for size in range(_MOST_ADJECTIVES + 1):
        first = tails - size - 1
        opens = tokens.follows(first + 1, Is.MODIFIER) & name_like[first]
        found += [tails[opens] - step for step in range(size + 1)]
        tails = tails[is_adjective(first)]
    return np.concatenate(found)


def common_nouns(tokens: "ShardTokens", name_like: Bools) -> Ints:
    """The tokens that have a capital only because nouns do."""
    at = tokens.where(Is.NOUN)
    # "Ada Koch" has a surname, and so has a later "Koch" with no determiner.
    in_name = name_like[at - 1] & ~tokens.has(at - 1, Is.NOUN) & ~tokens.has(at, Is.FIRST)
    uses = pair_keys(tokens.articles.article_at(at), tokens.words(at))
    repeated = contains(uses[in_name], uses) & ~tokens.follows(at, Is.DETERMINER)
    return at[~in_name & ~repeated]
