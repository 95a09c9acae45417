"""Cuts scripts without spaces into characters, or into syllables where the script marks them."""

from functools import cache

import numpy as np
import regex

from wikiner_build.base.columnar.arrays import Bools, Bytes
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.wiki.wikitext.characters import UNSPACED

_CUT_BEFORE, _CUT_AFTER, _ATTACHED, _ATTACHES = 1, 2, 4, 8
_ALONE = UNSPACED + r"|(?=\p{P})[\p{East_Asian_Width=F}\p{Thai}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_SYLLABLE_ENDS = "\N{TIBETAN MARK INTERSYLLABIC TSHEG}\N{TIBETAN MARK DELIMITER TSHEG BSTAR}"
_KINDS = {
    _CUT_BEFORE: rf"(?![{_SYLLABLE_ENDS}])(?:{_ALONE})",
    _CUT_AFTER: rf"{_ALONE}|\p{{Variation_Selector}}",
    _ATTACHED: r"[\p{M}\p{Cf}\p{Grapheme_Cluster_Break=SpacingMark}]",
    # Vowels that are written before their consonant, and signs that stack two consonants.
    _ATTACHES: r"[\p{Logical_Order_Exception}\p{Indic_Syllabic_Category=Invisible_Stacker}]",
}
_FIRST, _END = 0x800, 0x32400  # from the characters of three bytes to the last ideograph


def cut_characters(is_cut: Bools, text: Bytes) -> None:
    """Sets `is_cut` at the bytes of `text` where a token starts, unless a space precedes."""
    _cut(is_cut, text, _kinds())


@cache
def _kinds() -> Bytes:
    characters = "".join(map(chr, range(_FIRST, _END)))
    kinds = np.zeros(0x110000, np.uint8)
    for kind, pattern in _KINDS.items():
        for run in regex.finditer(f"(?:{pattern})+", characters):
            kinds[_FIRST + run.start() : _FIRST + run.end()] |= kind
    return kinds


@compiled("is_cut")
def _cut(is_cut: Bools, text: Bytes, kinds: Bytes) -> None:
    before = 0
    for at in range(1, len(text)):
        if text[at] & 0xC0 == 0x80:
            continue
        kind = 0
        if text[at] >= 0xE0:
            code = np.int64(text[at] & 0x0F)
            for later in range(at + 1, at + (4 if text[at] >= 0xF0 else 3)):
                code = code << 6 | text[later] & 0x3F
            kind = kinds[code]
        apart = kind & _CUT_BEFORE or before & _CUT_AFTER
        if apart and not (kind & _ATTACHED or before & _ATTACHES or text[at - 1] == 32):
            is_cut[at] = True
        before = kind | (before & _CUT_AFTER if kind & _ATTACHED else 0)
