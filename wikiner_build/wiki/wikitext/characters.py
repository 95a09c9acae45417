"""HTML entities, and the characters that a reader sees as a space or not at all."""

import re
from functools import cache, lru_cache
from html import unescape
from html.entities import html5

from wikiner_build.base.columnar.arrays import Bytes
from wikiner_build.base.columnar.scanning import copy, rewriter
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, check_limit
from wikiner_build.wiki.wikitext.scan import (
    SPACE,
    all_but,
    character_at,
    character_table,
    flags_at,
    previous,
    put,
    skip,
)
from wikiner_build.wiki.wikitext.signs import LINK_CLOSE

ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
_ENTITY = re.compile(rf"&({ENTITY[1:]})".encode())
LETTER = r"[\p{L}\p{Nl}\p{No}]"
UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Yi}\p{Line_Break=SA}]"

_IS_SPACE, _IS_INVISIBLE, _IS_JOINER, _IS_LETTER, _IS_COMBINING = 1, 2, 4, 8, 16
_PATTERNS = {
    _IS_SPACE: r"[\t\v-\r\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]",
    _IS_INVISIBLE: r"[\x00\x0f\x13-\x1b\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u2069\ufeff\ufffe\uffff]",
    _IS_JOINER: r"[\u034f\u200c\u200d\ufe00-\ufe0f]",  # variation selectors too
    _IS_LETTER: LETTER,
    _IS_COMBINING: r"\p{M}",
}
# No character of the first three kinds starts with one of these bytes.
_USUAL = all_but(
    bytes([0, 9, 11, 12, 13, 15, *range(19, 32), 127]) + b"\xc2\xcd\xd8\xe1\xe2\xe3\xef"
)


@lru_cache(1 << 12)
def _decode(written: bytes) -> bytes:
    name = written.decode()
    if name[0] != "#" and name not in html5:
        return b"&" + written
    character = unescape(f"&{name}")
    if character.isspace():
        return b" "
    # MediaWiki shows the entity itself when it stands for no valid character.
    return character.encode() if " " < character != "\ufffd" else b"&" + written


def without_entities(text: bytes) -> bytes:
    if b"&" not in text:
        return text
    pieces = _ENTITY.split(text)
    check_limit(len(pieces) // 2, MAX_MARKUP, "entities")
    pieces[1::2] = map(_decode, pieces[1::2])
    return b"".join(pieces)


def decode_entities(text: str) -> str:
    return without_entities(text.encode()).decode() if "&" in text else text


def with_plain_spaces(text: bytes) -> bytes:
    """Makes every kind of space the ASCII one, and drops invisible characters."""
    return _plain(text, _kinds())


@cache
def _kinds() -> Bytes:
    return character_table(_PATTERNS)


@rewriter()
def _plain(text: bytes, out: Bytes, kinds: Bytes) -> int:
    size = done = 0
    at = skip(text, 0, _USUAL)
    while at < len(text):
        code, end = character_at(text, at)
        kind = kinds[code]
        if kind & (_IS_SPACE | _IS_INVISIBLE) or (
            kind & _IS_JOINER and not _in_word(text, at, end, kinds)
        ):
            size, done = copy(text, done, at, out, size), end
            if kind & _IS_SPACE:
                size = put(SPACE, out, size)
        at = skip(text, end, _USUAL)
    return copy(text, done, len(text), out, size)


def _in_word(text: bytes, start: int, end: int, kinds: Bytes) -> bool:
    """A joiner stays after a letter or a vowel sign, and between a link and its ending."""
    if text[start - 1] == LINK_CLOSE:
        return flags_at(text, end, kinds) & _IS_LETTER > 0
    before = flags_at(text, previous(text, start), kinds)
    return before & (_IS_LETTER | _IS_COMBINING) > 0 and not before & _IS_JOINER
