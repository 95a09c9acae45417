"""Whether a span that stands for something is a name of it."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

SUBSTANCES = ("/living_thing", "/chemistry", "/biology", "/disease", "/body_part", "/title")


def is_several_names(text: ShardTokens, coarse: Ints, start: Ints, end: Ints) -> Bools:
    """True of "Nashville, Tennessee" and of "Ada Lund, 2nd Baroness Lund"."""
    commas = text.count(Is.COMMA, start, end) - text.count(Is.NAME_SUFFIX, start, end)
    unknown = (coarse == Coarse.UNKNOWN) & ~text.is_set_off(start, end)
    joined = text.count(Is.LINKER | Is.AMPERSAND | Is.NUMBER, start, end) > 0
    unknown &= (text.count(Is.PEERAGE, start, end) > 0) | ~joined
    return np.asarray((commas > 0) & ((coarse == Coarse.LOC) | (coarse == Coarse.PER) | unknown))


def describes(text: ShardTokens, start: Ints, end: Ints) -> Bools:
    """Whether a span has small words other than those that join the parts of a name."""
    return text.count(Is.LOWERCASE, start, end, unless=Is.LINKER | Is.PARTICLE | Is.POSSESSIVE) > 0


def is_common_noun(text: ShardTokens, index: Index, start: Ints, end: Ints, types: Ints) -> Bools:
    """Of spans that name a concept: "DNA" and "Acacia" are no names, but "Iron Age" is one."""
    plain = describes(text, start, end) | text.lexicon.naming.nouns_have_capitals
    return np.asarray(
        plain | text.has(start, Is.ACRONYM | Is.NUMBER) | index.is_a(types, *SUBSTANCES)
    )
