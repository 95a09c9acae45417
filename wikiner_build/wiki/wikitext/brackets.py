"""The compiled passes over double square brackets. `links.py` reads what they set aside."""

from wikiner_build.base.columnar.arrays import Bytes, Ints
from wikiner_build.base.columnar.scanning import copy, rewriter, scanner
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, Skipped
from wikiner_build.wiki.wikitext.scan import (
    BAR,
    CLOSE_SQUARE,
    COLON,
    LINE_FEED,
    OPEN_SQUARE,
    SPACES,
    all_but,
    byte_set,
    character_at,
    find_pair,
    flags_at,
    previous,
    put,
    skip,
    word_at,
)
from wikiner_build.wiki.wikitext.signs import ASIDE_BYTE, BOX_BYTE, LINK_CLOSE, LINK_OPEN, NOTHING

FILE, CATEGORY = 6, 14
TRAILS, IS_UNSPACED, JOINS = 1, 2, 4  # flags of characters

_NO_TITLE = "[]|{}<>" + "".join(map(chr, range(32))).replace(NOTHING, "")
_TITLE, _USUAL_TITLE = all_but(_NO_TITLE), all_but(f"{_NO_TITLE}:&%{NOTHING}")
_UNUSUAL_START = byte_set(' !"#')
_LONGEST_TITLE = 1_000  # bytes
_NO_BRACKET, _LABEL, _OTHER_TITLE = all_but("[]"), all_but("[]\n"), all_but("[]|\n")
_CODE = byte_set("abcdefghijklmnopqrstuvwxyz-")
_LONGEST_CODE = 12
_DEEPEST_CAPTION = 4


@rewriter(2)
def targets(text: bytes, out: Bytes, namespaces: Ints) -> int:
    """A line for each link but those to files. Unusual ones are set aside."""
    size = count = 0
    at = find_pair(text, OPEN_SQUARE, 0)
    while at < len(text):
        end, usual = _title(text, at + 2)
        count += end > at + 2
        if count > MAX_MARKUP:
            raise Skipped("too many links", True)
        if usual:
            size = put(LINE_FEED, out, copy(text, at + 2, end, out, size))
        elif end > at + 2 and _namespace(text, at + 2, namespaces) != FILE:
            size = put(ASIDE_BYTE, out, copy(text, at + 2, end, out, put(ASIDE_BYTE, out, size)))
        at = find_pair(text, OPEN_SQUARE, end - 1)
    return size


def _title(text: bytes, start: int) -> tuple[int, bool]:
    """Its end, which is `start` if there is none, and whether it names an article as it stands."""
    usual_end = skip(text, start, _USUAL_TITLE)
    end = skip(text, usual_end, _TITLE)
    if not 0 < end - start <= _LONGEST_TITLE or (text[end] != BAR and text[end] != CLOSE_SQUARE):
        return start, False
    return end, end == usual_end and not _UNUSUAL_START[text[start]]


def _namespace(text: bytes, start: int, namespaces: Ints) -> int:
    number, end = word_at(text, skip(text, start, SPACES), namespaces)
    return number if text[skip(text, end, SPACES)] == COLON else 0


def _closes(text: bytes, at: int) -> bool:
    return text[at] == CLOSE_SQUARE and text[at + 1] == CLOSE_SQUARE


@rewriter()
def without_boxes(text: bytes, out: Bytes, namespaces: Ints) -> int:
    size = done = 0
    at = find_pair(text, OPEN_SQUARE, 0)
    while at < len(text):
        end = 0
        if _namespace(text, at + 2, namespaces):
            end = _caption_end(text, at + 2)
        if not end and text[at - 1] == LINE_FEED:
            end = _language_line_end(text, at + 2)
        if end:
            size, done = put(BOX_BYTE, out, copy(text, done, at, out, size)), end
        at = find_pair(text, OPEN_SQUARE, max(end, at + 1))
    return copy(text, done, len(text), out, size)


def _caption_end(text: bytes, start: int) -> int:
    """After the closing brackets; 0 unless those between are balanced."""
    depth, at = 0, skip(text, start, _NO_BRACKET)
    while at < len(text) and depth <= _DEEPEST_CAPTION:
        depth += 1 if text[at] == OPEN_SQUARE else -1
        if depth < 0:
            return at + 2 if _closes(text, at) else 0
        at = skip(text, at + 1, _NO_BRACKET)
    return 0


def _language_line_end(text: bytes, start: int) -> int:
    colon = skip(text, start, _CODE)
    if not 2 <= colon - start <= _LONGEST_CODE or text[colon] != COLON:
        return 0
    end = skip(text, colon, _OTHER_TITLE)
    return end + 2 if _closes(text, end) and text[skip(text, end + 2, SPACES)] == LINE_FEED else 0


@scanner
def mark(text: bytes, out: Bytes, titles: Bytes, letters: Bytes) -> tuple[int, int]:
    """Writes the text with marked anchors, and a line for each target. Returns their sizes.

    An unusual link is set aside, as its inside and its trail. In `titles`, ASIDE keeps its place.
    """
    size = done = listed = 0
    at = find_pair(text, OPEN_SQUARE, 0)
    while at < len(text):
        bar, usual = _title(text, at + 2)
        end = _label_end(text, bar + 1) if text[bar] == BAR else bar
        if bar > at + 2 and _closes(text, end):
            size, done = copy(text, done, at, out, size), _trail_end(text, end, letters)
            if usual and end != bar + 1:
                listed = put(LINE_FEED, titles, copy(text, at + 2, bar, titles, listed))
                size = copy(
                    text, at + 2 if end == bar else bar + 1, end, out, put(LINK_OPEN, out, size)
                )
                size = put(LINK_CLOSE, out, copy(text, end + 2, done, out, size))
            else:
                listed = put(ASIDE_BYTE, titles, listed)
                size = put(
                    ASIDE_BYTE, out, copy(text, at + 2, done, out, put(ASIDE_BYTE, out, size))
                )
        at = find_pair(text, OPEN_SQUARE, max(done, at + 1))
    return copy(text, done, len(text), out, size), listed


def _label_end(text: bytes, start: int) -> int:
    """A label may hold single brackets, in pairs."""
    at = skip(text, start, _LABEL)
    while text[at] == OPEN_SQUARE:
        closing = skip(text, at + 1, _LABEL)
        if text[closing] != CLOSE_SQUARE:
            break
        at = skip(text, closing + 1, _LABEL)
    return at


def _trail_end(text: bytes, brackets: int, letters: Bytes) -> int:
    """The rest of the word joins the link, where spaces show how far that word goes."""
    end = brackets + 2
    if flags_at(text, previous(text, brackets), letters) & IS_UNSPACED:
        return end
    while True:
        code, after = character_at(text, end)
        if letters[code] & JOINS:
            code, after = character_at(text, after)
        if letters[code] & (TRAILS | IS_UNSPACED) != TRAILS:
            return end
        end = after
