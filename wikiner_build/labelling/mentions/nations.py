"""Adjectives of nation: the country behind one, and the anchors that may be one."""

from dataclasses import replace

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, take_or
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.anchors import Anchors
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_NOUN_REACH = 4  # tokens: "an English hard rock band"
_SAME_LETTERS = 2  # "Deens" for Denemarken


def nations_of(tokens: ShardTokens, index: Index, starts: Ints, ends: Ints) -> Ints:
    """The entity of each adjective that says where something is from, and otherwise -1.

    "An English painter" is of England, but "spoke English" and "English grammar" are not.
    """
    describes, in_phrase = np.zeros(len(ends), bool), np.ones(len(ends), bool)
    for at in ends + np.arange(_NOUN_REACH)[:, None]:
        in_phrase &= tokens.has(at, Is.LOWERCASE | Is.CAPITAL | Is.HYPHEN, Is.FIRST | Is.LINKER)
        noun = index.noun_types(tokens.lower_key(at))
        describes |= in_phrase & has_class(index.coarse(noun)) & ~index.is_a(noun, "/language")
    place = KeySet(tokens.lexicon.adjective_keys).find(tokens.keys(starts, ends))
    nations = index.lookup(tokens.lexicon.adjective_entities)[0]
    return take_or(nations, np.where(describes, place, -1), -1)


def may_be_adjective(piped: Anchors) -> Bools:
    """True of "[[Nederland]]se dichter", where no table says whether "-se" is a case ending."""
    tokens, last = piped.tokens, piped.end - 1
    if tokens.lexicon.lists_all_adjectives:
        return np.zeros(len(last), bool)
    derived = (piped.coarse == Coarse.LOC) & piped.starts_like(piped.titles, _SAME_LETTERS)
    derived &= ~replace(piped, start=last).shares_a_word() & ~tokens.has(last, Is.ACRONYM)
    return np.asarray(derived & tokens.goes_on(piped.end, Is.LOWERCASE))
