"""HTML entities, and the characters that a reader sees as a space or not at all."""

import re
from functools import cache, lru_cache
from html import unescape
from html.entities import html5
from unicodedata import category

import regex

from wikiner_build.base.records import Mark
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, check_limit

ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
_ENTITY = re.compile(rf"&({ENTITY[1:]})")
_UNUSUAL = re.compile(
    r"[^\S \n]|[\x00\x13-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Joiners and variation selectors belong to the spelling of a word, and to nothing else.
_JOINERS = frozenset("\u034f\u200c\u200d" + "".join(map(chr, range(0xFE00, 0xFE10))))
_LOOSE_JOINERS = re.compile(rf"(?<![^\W\d_])[{''.join(sorted(_JOINERS))}]++")
_USUAL_BYTES = bytes([*range(1, 9), 10, *range(14, 19), *range(32, 127)])
UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Yi}\p{Line_Break=SA}]"
_END = 0x32400  # past the last ideograph


@cache
def character_class(pattern: str, first: int = 0) -> str:
    """Ranges for `re` of what a pattern with Unicode properties matches. `regex` is slower."""
    runs = regex.findall(f"(?:{pattern})+", "".join(map(chr, range(first, _END))))
    return "".join(f"{run[0]}-{run[-1]}" for run in runs)


@lru_cache(1 << 12)
def _decode(name: str) -> str:
    if name[0] != "#" and name not in html5:
        return f"&{name}"
    character = unescape(f"&{name}")
    if character.isspace():
        return " "
    # MediaWiki shows the entity itself when it stands for no valid character.
    return character if " " < character != "\ufffd" else f"&{name}"


def decode_entities(text: str) -> str:
    if "&" not in text:
        return text
    pieces = _ENTITY.split(text)
    check_limit(len(pieces) // 2, MAX_MARKUP, "entities")
    pieces[1::2] = map(_decode, pieces[1::2])
    return "".join(pieces)


def _if_in_word(joiners: re.Match[str]) -> str:
    """They stay after a vowel sign, and between a link and its ending."""
    before = joiners.string[joiners.start() - 1]
    after = joiners.string[joiners.end() : joiners.end() + 1]
    in_word = category(before)[0] == "M" or (before == Mark.LINK_CLOSE and after.isalpha())
    return joiners[0] if in_word else ""


def plain_spaces(text: str) -> str:
    """Makes every kind of space the ASCII one, and drops invisible characters."""
    # Deleting bytes is far quicker than searching the whole text for a class of characters.
    rest = text.encode(errors="surrogatepass").translate(None, _USUAL_BYTES)
    others = rest.decode(errors="surrogatepass")
    if not _JOINERS.isdisjoint(others):
        text = _LOOSE_JOINERS.sub(_if_in_word, text)
    found = set(_UNUSUAL.findall(others))
    if len(found) > 8:
        return text.translate({ord(c): " " if c.isspace() else "" for c in found})
    for character in found:
        text = text.replace(character, " " if character.isspace() else "")
    return text
