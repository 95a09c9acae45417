"""The characters that end a sentence, in all scripts."""

from functools import cache

import regex

_LAST = 0x1FFFF  # the later planes hold no punctuation
# Unicode leaves out Tibetan's shad, and counts the comma of Burmese.
_SHADS, _COMMA = (
    "\N{TIBETAN MARK SHAD}\N{TIBETAN MARK NYIS SHAD}",
    "\N{MYANMAR SIGN LITTLE SECTION}",
)


@cache
def sentence_marks() -> frozenset[str]:
    characters = "".join(map(chr, range(_LAST)))
    return frozenset([*regex.findall(r"\p{Sentence_Terminal}", characters), *_SHADS]) - {_COMMA}
