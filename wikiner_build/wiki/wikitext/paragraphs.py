"""The last step: which lines are paragraphs, and which of them a block has cut."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bytes, Ints
from wikiner_build.base.columnar.scanning import copy, find, room_for, scanner
from wikiner_build.base.records import Mark
from wikiner_build.wiki.wikitext.characters import LETTER
from wikiner_build.wiki.wikitext.scan import (
    LINE_FEED,
    SPACE,
    SPACES,
    STOP,
    byte_set,
    character_at,
    character_table,
    flags_at,
    previous,
    put,
    skip,
)
from wikiner_build.wiki.wikitext.signs import HEADING_BYTE, HOLE_BYTE, LINK_OPEN
from wikiner_build.wiki.wikitext.spacing import AFTER_NO_STOP, CLOSES, OPENS

_IS_LETTER, _IS_LOWER, _IS_UPPER, _IN_WORD, _ENDS, _AFTER_END = 1, 2, 4, 8, 16, 32
_CLOSERS = OPENS + CLOSES + "\"'”’»“)]」』） "
_BEFORE_WORD = byte_set(Mark.LINK_OPEN + Mark.ITALIC_OPEN)
_AFTER_WORD, _CONTINUING = byte_set(f" ,{CLOSES}"), byte_set(",;:)*")


class Paragraphs:
    def __init__(self, ends: frozenset[str]) -> None:
        """`ends` are the characters that may end a sentence."""
        self._kinds = character_table(
            {
                _IS_LETTER: LETTER,
                _IS_LOWER: r"[[\p{Lowercase}\p{No}]--[ა-ჿ]]",  # Georgian is all lowercase
                _IS_UPPER: r"[\p{Uppercase}\p{Lt}]",
                _IN_WORD: AFTER_NO_STOP,
            }
        )
        self._kinds[[ord(end) for end in {".", *ends} if len(end) == 1]] |= _ENDS
        self._kinds[list(map(ord, _CLOSERS))] |= _AFTER_END

    def finish(self, text: bytes) -> tuple[bytes, list[int]]:
        """The paragraphs and their sections. One that is cut in mid-sentence gets a hole."""
        out, sections = room_for(2 * len(text)), np.empty(len(text) // 2, np.int64)
        size, count = _finish(text, out, sections, self._kinds)
        return out[:size].tobytes(), sections[:count].tolist()


@scanner
def _finish(text: bytes, out: Bytes, sections: Ints, kinds: Bytes) -> tuple[int, int]:
    size = count = section = line_end = 0
    while line_end + 1 < len(text):
        start = skip(text, line_end + 1, SPACES)
        end = line_end = find(text, LINE_FEED, start)
        if text[start] == HEADING_BYTE:
            section += 1
        elif _has_words(text, start, end, kinds):
            while text[end - 1] == SPACE:
                end -= 1
            if _starts_mid_sentence(text, start, end, kinds):
                size = put(HOLE_BYTE, out, size)
            size = copy(text, start, end, out, size)
            if not _ends_sentence(text, end, kinds):
                size = put(HOLE_BYTE, out, size)
            size = put(LINE_FEED, out, size)
            sections[count] = section
            count += 1
    return size, count


def _has_words(text: bytes, at: int, end: int, kinds: Bytes) -> bool:
    while at < end:
        code, at = character_at(text, at)
        if code == LINK_OPEN or kinds[code] & _IS_LETTER:
            return True
    return False


def _ends_sentence(text: bytes, end: int, kinds: Bytes) -> bool:
    at = previous(text, end)
    while flags_at(text, at, kinds) & _AFTER_END:
        at = previous(text, at)
    return flags_at(text, at, kinds) & _ENDS > 0


def _starts_mid_sentence(text: bytes, start: int, end: int, kinds: Bytes) -> bool:
    at = skip(text, start, _BEFORE_WORD)
    if text[at] == STOP:
        return not flags_at(text, at + 1, kinds) & _IN_WORD
    if _CONTINUING[text[at]]:
        return True
    cases = 0
    code, after = character_at(text, at)
    while kinds[code] & _IS_LETTER:
        cases, at = cases | int(kinds[code]), after
        code, after = character_at(text, at)
    return cases & (_IS_LOWER | _IS_UPPER) == _IS_LOWER and at < end and bool(_AFTER_WORD[text[at]])
