"""Comments, extension tags such as <ref>, and HTML."""

import re

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Bytes, Ints
from wikiner_build.base.columnar.scanning import copy, find, rewriter
from wikiner_build.tables import Mappings
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, Skipped
from wikiner_build.wiki.wikitext.scan import (
    CLOSE_ANGLE,
    HYPHEN,
    LINE_FEED,
    OPEN_ANGLE,
    SLASH,
    all_but,
    byte_set,
    put,
    skip,
    word_at,
    word_table,
)
from wikiner_build.wiki.wikitext.signs import (
    BOX_BYTE,
    HOLE_BYTE,
    NOTHING,
    NOTHING_BYTE,
    TABLE_CLOSE,
    TABLE_OPEN,
)

_LITERAL, _TABLE, _COMMENT = 1, 2, 3
# What a tag is cut as: one of those, or the sign that it leaves.
_CUT_AS = {
    "literal": _LITERAL,
    "table": _TABLE,
    "box": BOX_BYTE,
    "hole": HOLE_BYTE,
    "silent": NOTHING_BYTE,
}
_REPLACED_BY = {"inline": NOTHING, "space": " ", "paragraph": "\n", "bold": "'''", "italic": "''"}
_TABLE_OPEN, _TABLE_CLOSE = TABLE_OPEN.encode(), TABLE_CLOSE.encode()

_WHITE = " \t\n\v\f"
_WHITE_SPACE, _AFTER_NAME, _BLANKS = byte_set(_WHITE), byte_set(_WHITE + "/>"), byte_set(" \t")
_ATTRIBUTES = all_but("<>")
_LITERALS = [b"&#%d;" % b if b in b"[]{}|'<>=*:_!\n" else bytes([b]) for b in range(256)]
_LITERAL_TEXT, _LITERAL_STARTS = b"".join(_LITERALS), np.cumsum([0, *map(len, _LITERALS)])


class Tags:
    def __init__(self, mappings: Mappings) -> None:
        rows = mappings.rows("wikitext/tags.tsv", ["tag", "kind"])
        kinds = {row["tag"].lower(): row.choice("kind", [*_CUT_AS, *_REPLACED_BY]) for row in rows}
        cut = {"!--": _COMMENT, "ref": NOTHING_BYTE}
        cut |= {name: _CUT_AS[kind] for name, kind in kinds.items() if kind in _CUT_AS}
        self._names = word_table({name: number for number, name in enumerate(cut, 1)})
        self._kinds = bytes([0, *cut.values()])
        self._styles = {
            name.encode(): _REPLACED_BY[kind].encode()
            for name, kind in kinds.items()
            if kind in _REPLACED_BY
        }
        names = b"|".join(map(re.escape, self._styles)) or b"(?!)"
        self._html = re.compile(rb"</?(%b)(?=[\s/>])[^<>]*+>" % names, re.IGNORECASE)

    def cut(self, text: bytes) -> bytes:
        """Takes out comments, and the tags whose content is not wikitext of the page's body."""
        return _cut(text, self._names, self._kinds, np.zeros(len(self._kinds), bool))

    def strip_html(self, text: bytes) -> bytes:
        """Takes out the tags that only style their content."""
        if b"<" not in text:
            return text
        pieces = self._html.split(text)
        pieces[1::2] = [self._styles[name.lower()] for name in pieces[1::2]]
        return b"".join(pieces)


@rewriter(max(map(len, _LITERALS)))
def _cut(text: bytes, out: Bytes, names: Ints, kinds: bytes, never_closed: Bools) -> int:
    size = done = count = 0
    at = find(text, OPEN_ANGLE, 0)
    while at < len(text):
        count += 1
        if count > MAX_MARKUP:
            raise Skipped("too many tags", True)
        closes = text[at + 1] == SLASH
        name, after = word_at(text, at + 1 + closes, names)
        kind, end = kinds[name], skip(text, after, _ATTRIBUTES) + 1
        is_tag = (
            name > 0
            and end <= len(text)
            and text[end - 1] == CLOSE_ANGLE
            and _AFTER_NAME[text[after]]
        )
        if kind == _COMMENT and not closes:
            size, done = copy(text, done, at, out, size), _comment_end(text, at)
        elif is_tag and kind == _TABLE:
            size, done = copy(text, done, at, out, size), end
            if text[end - 2] == SLASH:
                size = put(BOX_BYTE, out, size)
            else:
                sign = _TABLE_CLOSE if closes else _TABLE_OPEN
                size = copy(sign, 0, len(sign), out, size)
        elif is_tag and not closes:
            size = copy(text, done, at, out, size)
            content_end = done = end
            if text[end - 2] != SLASH:
                if not never_closed[name]:  # or else no later one of its name is closed
                    content_end, done = _closing_tag(text, end, name, names)
                never_closed[name] = done == end
                kind = HOLE_BYTE if done == end else kind
            if kind == _LITERAL:
                size = _put_literal(text, end, content_end, out, size)
            else:
                size = put(kind, out, size)
        at = find(text, OPEN_ANGLE, max(done, at + 1))
    return put(LINE_FEED, out, copy(text, done, len(text), out, size))


def _comment_end(text: bytes, start: int) -> int:
    """A comment that has a line to itself takes the line with it."""
    at = find(text, CLOSE_ANGLE, start + len("<!----"))
    while at < len(text):
        if text[at - 1] == HYPHEN and text[at - 2] == HYPHEN:
            after = skip(text, at + 1, _BLANKS)
            return after + 1 if text[start - 1] == text[after] == LINE_FEED else at + 1
        at = find(text, CLOSE_ANGLE, at + 1)
    return at


def _closing_tag(text: bytes, start: int, name: int, names: Ints) -> tuple[int, int]:
    """Its start and end; `start` for both if there is none."""
    at = find(text, OPEN_ANGLE, start)
    while at < len(text):
        if text[at + 1] == SLASH:
            found, after = word_at(text, at + 2, names)
            after = skip(text, after, _WHITE_SPACE)
            if found == name and after < len(text) and text[after] == CLOSE_ANGLE:
                return at, after + 1
        at = find(text, OPEN_ANGLE, at + 1)
    return start, start


def _put_literal(text: bytes, start: int, end: int, out: Bytes, size: int) -> int:
    """Markup is written as entities, which no step reads before the last ones."""
    size = put(NOTHING_BYTE, out, size)
    for at in range(start, end):
        size = copy(
            _LITERAL_TEXT, _LITERAL_STARTS[text[at]], _LITERAL_STARTS[text[at] + 1], out, size
        )
    return put(NOTHING_BYTE, out, size)
