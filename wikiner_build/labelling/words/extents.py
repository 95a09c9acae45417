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


def small_words_of_names(text: "ShardTokens", name_like: Bools) -> Ints:
    """The small words of "bataille de Valmy", "Empire romain" and "Чёрное море"."""

    def is_adjective(at: Ints) -> Bools:
        return text.goes_on(at, Is.MODIFIER) & text.has(at, Is.LOWERCASE) & ~text.has(at, Is.LINKER)

    heads = text.where(Is.NAME_HEAD)
    adjective = is_adjective(heads + 1) & text.lexicon.naming.adjectives_follow
    name = heads + 1 + adjective
    name += text.goes_on(name, Is.OF)
    name += (
        text.goes_on(name, Is.ARTICLE) & text.has(name, Is.LOWERCASE) & text.has(name - 1, Is.OF)
    )
    # "Une église de Rome" is one of many.
    named = name_like[name] & ~text.has(name, Is.FIRST)
    named &= ~text.follows(heads, Is.DETERMINER) | text.has(heads - 1, Is.ARTICLE)
    found = [heads[named], heads[named & adjective] + 1]

    if text.lexicon.naming.adjectives_follow:
        at = text.where(Is.HEAD_NOUN)
        at = at[name_like[at]]
        for _ in range(_MOST_ADJECTIVES):
            at = at[is_adjective(at + 1)] + 1
            found.append(at)
    tails = text.where(Is.NAME_TAIL)
    for size in range(_MOST_ADJECTIVES + 1):
        first = tails - size - 1
        opens = text.follows(first + 1, Is.MODIFIER) & name_like[first]
        found += [tails[opens] - step for step in range(size + 1)]
        tails = tails[is_adjective(first)]
    return np.concatenate(found)


def common_nouns(text: "ShardTokens", name_like: Bools) -> Ints:
    """The tokens that have a capital only because nouns do."""
    at = text.where(Is.NOUN)
    # "Ada Koch" has a surname, and so has a later "Koch" with no determiner.
    in_name = name_like[at - 1] & ~text.has(at - 1, Is.NOUN) & ~text.has(at, Is.FIRST)
    uses = pair_keys(text.articles.article_at(at), text.words(at))
    repeated = contains(uses[in_name], uses) & ~text.follows(at, Is.DETERMINER)
    return at[~in_name & ~repeated]
