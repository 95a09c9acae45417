"""Runs of apostrophes become bold and italic marks, by MediaWiki's rules."""

from wikiner_build.base.columnar.arrays import Bytes
from wikiner_build.base.columnar.scanning import copy, find, rewriter
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, Skipped
from wikiner_build.wiki.wikitext.scan import (
    APOSTROPHE,
    LINE_FEED,
    SPACE,
    byte_set,
    find_pair,
    previous,
    put,
    skip,
)
from wikiner_build.wiki.wikitext.signs import BOLD_CLOSE, BOLD_OPEN, ITALIC_CLOSE, ITALIC_OPEN

_ITALIC, _BOLD, _BOTH = 1, 2, 3
_APOSTROPHES = byte_set("'")


@rewriter(2)
def mark_emphasis(text: bytes, out: Bytes) -> int:
    """Each line of the result is balanced."""
    size = done = runs = 0
    at = find_pair(text, APOSTROPHE, 0)
    while at < len(text):
        line_end = find(text, LINE_FEED, at)
        possessive = _possessive(text, at, line_end)
        opened = inner = 0
        while at < line_end:
            runs += 1
            if runs > MAX_MARKUP:
                raise Skipped("too many bold and italic marks", True)
            end = skip(text, at, _APOSTROPHES)
            styles = _ITALIC if at == possessive else _styles(end - at)
            width = 2 * (styles & _ITALIC) + 3 * (styles >> 1)  # any more are apostrophes
            size = _close(styles & opened, inner, out, copy(text, done, end - width, out, size))
            if styles & ~opened & _ITALIC:
                size, inner = put(ITALIC_OPEN, out, size), _ITALIC
            if styles & ~opened & _BOLD:
                size, inner = put(BOLD_OPEN, out, size), _BOLD
            opened, done, at = opened ^ styles, end, find_pair(text, APOSTROPHE, end)
        size, done = _close(opened, inner, out, copy(text, done, line_end, out, size)), line_end
    return copy(text, done, len(text), out, size)


def _styles(apostrophes: int) -> int:
    return _ITALIC if apostrophes == 2 else _BOLD if apostrophes < 5 else _BOTH


def _close(styles: int, inner: int, out: Bytes, size: int) -> int:
    if styles & inner:
        size = put(BOLD_CLOSE if inner == _BOLD else ITALIC_CLOSE, out, size)
    if styles & ~inner:
        size = put(ITALIC_CLOSE if inner == _BOLD else BOLD_CLOSE, out, size)
    return size


def _possessive(text: bytes, at: int, line_end: int) -> int:
    """If a line leaves both styles open, one run of three is an apostrophe and italics.

    It is the first after a one-letter word, or else after a word. Gives its place, or 0.
    """
    opened, best, best_rank = 0, 0, 3
    while at < line_end:
        end = skip(text, at, _APOSTROPHES)
        opened ^= _styles(end - at)
        if end - at == 3:
            last = previous(text, at)
            after_letter = text[last] != LINE_FEED and text[last - 1] == SPACE
            rank = 2 if text[last] == SPACE else 0 if after_letter else 1
            if rank < best_rank:
                best, best_rank = at, rank
        at = find_pair(text, APOSTROPHE, end)
    return best if opened == _BOTH else 0
