"""Text with blanks, which is filled in anew for each copy at several hundred MB a second.

A blank is a letter of the Yi script, so that it is part of the word that it stands in.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

HEAPS_EXPONENT = 0.7
NAMESAKES = 4  # so many copies of a title with a qualifier share the name before it
OTHER_COPIES, SPELLINGS, PAGES_PER_STREAM = 14, 16, 100

# Which copy a name is of: the page's own; its own if that will be whole; then the other copies.
OWN, AHEAD, ELSEWHERE = range(3)
_ROUTES = ELSEWHERE + OTHER_COPIES
_SHARED, _SPELLING = _ROUTES, 2 * _ROUTES
_CAPITALS = _SPELLING + SPELLINGS  # added to any of the above
_ID = 2 * _CAPITALS
_ADVERB = _ID + PAGES_PER_STREAM
_FIRST = 0xA000
BLANK = re.compile(f"[{chr(_FIRST)}-{chr(_FIRST + _ADVERB)}]")
ADVERB = chr(_FIRST + _ADVERB)
_SYLLABLES = [consonant + vowel for consonant in "lrnmtdskbgvpfzh" for vowel in "aeiou"]


def name_blank(route, shared=False, capitals=False):
    return chr(_FIRST + route + shared * _SHARED + capitals * _CAPITALS)


def spelling_blank(number, capitals):
    return chr(_FIRST + _SPELLING + number % SPELLINGS + capitals * _CAPITALS)


def id_blank(page):
    return chr(_FIRST + _ID + page)


@cache
def syllables(number):
    more, last = divmod(number, len(_SYLLABLES))
    return (syllables(more) if more else "") + _SYLLABLES[last]


class Form(NamedTuple):
    """The XML of a stream, with `%s` for each blank."""

    xml: bytes
    blanks: np.ndarray

    @staticmethod
    def of(text):
        blanks = np.frombuffer("".join(BLANK.findall(text)).encode("utf-16-le"), "<u2") - _FIRST
        return Form(BLANK.sub("%s", text.replace("%", "%%")).encode(), blanks)

    def filled(self, stream, copy, whole_copies, adverbs, seed):
        random = np.random.default_rng([seed, stream])
        others = (whole_copies * random.random(OTHER_COPIES) ** 2).astype(int).tolist()
        copies = [copy, min(copy, whole_copies - 1), *others]
        # After k copies a rare word has had k ** HEAPS_EXPONENT spellings on average.
        level = (copy + 1) ** HEAPS_EXPONENT - 1
        spellings = [int(level + number / SPELLINGS) for number in range(SPELLINGS)]
        numbers = [*copies, *(number // NAMESAKES for number in copies), *spellings]
        infixes = [syllables(number).encode() for number in numbers]
        ids = (b"%d" % (stream * PAGES_PER_STREAM + n + 1) for n in range(PAGES_PER_STREAM))
        table = np.array([*infixes, *map(bytes.upper, infixes), *ids, *adverbs], object)
        blanks, is_adverb = self.blanks.astype(np.intp), self.blanks == _ADVERB
        blanks[is_adverb] += random.integers(len(adverbs), size=is_adverb.sum())
        return self.xml % tuple(table[blanks].tolist())
