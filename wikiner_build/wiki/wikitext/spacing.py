"""The spaces and brackets around what has been taken out, and around marks."""

from functools import cache
from string import ascii_lowercase, ascii_uppercase

from wikiner_build.base.columnar.arrays import Bytes
from wikiner_build.base.columnar.scanning import copy, find, rewriter
from wikiner_build.base.records import Mark
from wikiner_build.wiki.wikitext.scan import (
    LINE_FEED,
    SPACE,
    byte_set,
    character_table,
    flags_at,
    put,
    skip,
)
from wikiner_build.wiki.wikitext.signs import HOLE_BYTE, NOTHING, NOTHING_BYTE

OPENS = Mark.LINK_OPEN + Mark.BOLD_OPEN + Mark.ITALIC_OPEN
CLOSES = Mark.LINK_CLOSE + Mark.BOLD_CLOSE + Mark.ITALIC_CLOSE  # each is one more than its opening
AFTER_NO_STOP = r"[\p{L}\p{N}_.]"  # a stop before one of these is part of a word

_OPENS, _CLOSES = byte_set(OPENS), byte_set(CLOSES)
_IN_GAP = byte_set(f" {OPENS}{CLOSES}{Mark.HOLE}")
_STOPS, _SEPARATORS = byte_set(",.;:!?)"), byte_set(" ,;")
_EMPTIED = byte_set(f" ,;{NOTHING}")
_NOTHINGS, _UNSEEN = byte_set(NOTHING), byte_set(f" {NOTHING}")
_LOWER, _PAUSES = byte_set(ascii_lowercase), byte_set(".,")
_STARTS_NAME = byte_set(ascii_uppercase + Mark.LINK_OPEN)
_OPEN_ROUND, _CLOSE_ROUND = b"()"


def close_gaps(text: bytes) -> bytes:
    """Takes out NOTHING, with the brackets and spaces that it leaves without purpose."""
    return _close_gaps(text, _word_parts())


def single_spaces(text: bytes) -> bytes:
    """Leaves no two spaces together, and none just inside a span."""
    return _single_spaces(text, _word_parts())


@cache
def _word_parts() -> Bytes:
    return character_table({1: AFTER_NO_STOP})


def _is_stop(text: bytes, at: int, word_parts: Bytes) -> bool:
    return bool(_STOPS[text[at]]) and not flags_at(text, at + 1, word_parts)


@rewriter()
def _close_gaps(text: bytes, out: Bytes, word_parts: Bytes) -> int:
    size = done = 0
    at = find(text, NOTHING_BYTE, 0)
    while at < len(text):
        before = at - 1
        while before > done and _SEPARATORS[text[before]]:
            before -= 1
        if text[before] == _OPEN_ROUND and before >= done:
            end = skip(text, at, _EMPTIED)
            emptied = text[end] == _CLOSE_ROUND
            size = copy(text, done, before if emptied else before + 1, out, size)
            done = skip(text, end + 1, _NOTHINGS) if emptied else end
        else:
            size, done = copy(text, done, at, out, size), skip(text, at, _NOTHINGS)
        if out[size - 1] == SPACE:
            done = skip(text, done, _UNSEEN)
            if _is_stop(text, done, word_parts):
                while out[size - 1] == SPACE:
                    size -= 1
        elif _STARTS_NAME[text[done]] and _ends_clause(out, size):
            size = put(SPACE, out, size)
        at = find(text, NOTHING_BYTE, done)
    return copy(text, done, len(text), out, size)


def _ends_clause(out: Bytes, size: int) -> bool:
    return bool(_PAUSES[out[size - 1]] and _LOWER[out[size - 2]] and _LOWER[out[size - 3]])


@rewriter()
def _single_spaces(text: bytes, out: Bytes, word_parts: Bytes) -> int:
    size = done = 0
    at = _next_gap(text, 0)
    while at < len(text):
        end = skip(text, at, _IN_GAP)
        first, second = text[at], text[at + 1]
        usual = (first == SPACE and _OPENS[second]) or (
            _CLOSES[first] and (second == SPACE or _OPENS[second])
        )
        if end - at > 2 or not usual:
            size = copy(text, done, at, out, size)
            size, done = _put_gap(text, at, end, _is_stop(text, end, word_parts), out, size), end
        at = _next_gap(text, end)
    return copy(text, done, len(text), out, size)


def _next_gap(text: bytes, start: int) -> int:
    """The next run of two or more spaces and marks."""
    for at in range(max(start, 0), len(text) - 1):
        if _IN_GAP[text[at]] & _IN_GAP[text[at + 1]]:
            return at
    return len(text)


def _put_gap(text: bytes, start: int, end: int, before_stop: bool, out: Bytes, size: int) -> int:
    """One space at most, with what closes before it and what opens after it."""
    opened = spaces = holes = 0
    hole_first = False
    for at in range(start, end):
        byte = text[at] + 0
        if byte == SPACE:
            spaces += 1
        elif byte == HOLE_BYTE:
            holes, hole_first = holes + 1, hole_first or not spaces
        elif _OPENS[byte]:
            opened |= 1 << byte
        elif opened & 1 << byte - 1:  # an empty span
            opened ^= 1 << byte - 1
        else:
            size = put(byte, out, size)
    at_edge = (
        text[start - 1] == LINE_FEED or text[start - 1] == _OPEN_ROUND or text[end] == LINE_FEED
    )
    if spaces and not at_edge and not (before_stop and (holes > 0 or _CLOSES[text[end - 1]])):
        if hole_first:  # it belongs to the sentence that it touches
            size, holes = put(HOLE_BYTE, out, size), holes - 1
        size = put(SPACE, out, size)
    if holes:
        size = put(HOLE_BYTE, out, size)
    for at in range(start, end):
        if _OPENS[text[at]] and opened & 1 << text[at]:
            size, opened = put(text[at], out, size), opened ^ 1 << text[at]
    return size
