"""Whether a span that stands for something is a name of it."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

SUBSTANCES = ("/living_thing", "/chemistry", "/biology", "/disease", "/body_part")


def is_several_names(tokens: ShardTokens, coarse: Ints, start: Ints, end: Ints) -> Bools:
    """True of "Nashville, Tennessee" and of "Ada Lund, 2nd Baroness Lund"."""
    commas = tokens.count(Is.COMMA, start, end) - tokens.count(Is.NAME_SUFFIX, start, end)
    unknown = (coarse == Coarse.UNKNOWN) & ~tokens.is_set_off(start, end)
    joined = tokens.count(Is.LINKER | Is.AMPERSAND | Is.NUMBER, start, end) > 0
    unknown &= (tokens.count(Is.PEERAGE, start, end) > 0) | ~joined
    return np.asarray((commas > 0) & ((coarse == Coarse.LOC) | (coarse == Coarse.PER) | unknown))


def describes(tokens: ShardTokens, start: Ints, end: Ints) -> Bools:
    """Whether a span has lowercase words other than those that join the parts of a name."""
    return (
        tokens.count(Is.LOWERCASE, start, end, unless=Is.LINKER | Is.PARTICLE | Is.POSSESSIVE) > 0
    )


def is_common_noun(tokens: ShardTokens, index: Index, start: Ints, end: Ints, types: Ints) -> Bools:
    """Of spans that name a concept: "DNA" and "Acacia" are no names, but "Iron Age" is one."""
    plain = describes(tokens, start, end) | tokens.lexicon.naming.nouns_have_capitals
    plain |= tokens.has(start, Is.ACRONYM | Is.NUMBER)
    return plain | index.is_a(types, *SUBSTANCES, "/title")
