"""What the compiled passes read UTF-8 with.

Their text begins and ends with a line feed, so a pass may look beside any other byte.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

import numpy as np
import regex

from wikiner_build.base.columnar.arrays import Bools, Bytes, Ints
from wikiner_build.base.columnar.scanning import copy, find, rewriter
from wikiner_build.wiki.wikitext.signs import ASIDE, ASIDE_BYTE

LINE_FEED, SPACE, APOSTROPHE, BAR, COLON, EQUALS, HYPHEN, SLASH, STOP = b"\n '|:=-/."
OPEN_SQUARE, CLOSE_SQUARE, OPEN_CURLY, CLOSE_CURLY, OPEN_ANGLE, CLOSE_ANGLE = b"[]{}<>"

_VALUE = 256  # the column of a word table that says which word ends in a state
_ALSO_WRITTEN = {" ": "_", "σ": "ς", "i": "İı"}
_LAST_IDEOGRAPH = 0x323FF


def byte_set(members: str | bytes, *, negated: bool = False) -> Bools:
    table = np.full(256, negated)
    table[list(members.encode() if isinstance(members, str) else members)] = not negated
    table.flags.writeable = False
    return table


def all_but(members: str | bytes) -> Bools:
    return byte_set(members, negated=True)


SPACES = byte_set(" ")


def skip(text: bytes, start: int, members: Bools) -> int:
    """Where the run of these bytes ends."""
    for at in range(max(start, 0), len(text)):
        if not members[text[at]]:
            return at
    return len(text)


def put(byte: int, out: Bytes, size: int) -> int:
    out[size] = byte
    return size + 1


def find_pair(text: bytes, byte: int, start: int) -> int:
    """Where the byte is next written twice, or the length of the text."""
    at = find(text, byte, start)
    while at + 1 < len(text):
        if text[at + 1] == byte:
            return at
        at = find(text, byte, at + 2)
    return len(text)


def word_table(words: Mapping[str, int]) -> Ints:
    """A trie for `word_at`, which takes no heed of case. No word's value is 0."""
    rows = [[0] * (_VALUE + 1)]

    def step(state: int, byte: int, known: int = 0) -> int:
        if not (rows[state][byte] or known):
            known = len(rows)
            rows.append([0] * (_VALUE + 1))
        rows[state][byte] = rows[state][byte] or known
        return rows[state][byte]

    for word, value in words.items():
        state = 0
        for letter in word:
            following = 0
            for form in (letter, letter.upper(), *_ALSO_WRITTEN.get(letter, "")):
                *leading, last = (form if len(form) == 1 else letter).encode()
                inner = state
                for byte in leading:
                    inner = step(inner, byte)
                following = step(inner, last, following)
            state = following
        rows[state][_VALUE] = value
    return np.array(rows, np.int32)


def word_at(text: bytes, start: int, words: Ints) -> tuple[int, int]:
    """The value and the end of the longest word that starts here; 0 and `start` if none does."""
    state, value, end = 0, 0, start
    for at in range(start, len(text)):
        state = int(words[state, text[at]])
        if not state:
            break
        if words[state, _VALUE]:
            value, end = int(words[state, _VALUE]), at + 1
    return value, end


def character_table(patterns: Mapping[int, str]) -> Bytes:
    """For each code point, the sum of the flags whose `regex` pattern matches it."""
    table = np.zeros(0x110000, np.uint8)
    for flag, pattern in patterns.items():
        for start, end in _ranges(pattern):
            table[start:end] |= flag
    return table


@cache
def _ranges(pattern: str) -> list[tuple[int, int]]:
    every = (
        np.arange(_LAST_IDEOGRAPH + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    )
    return [run.span() for run in regex.finditer(f"{pattern}+", every, regex.V1)]


def character_at(text: bytes, at: int) -> tuple[int, int]:
    """The code point that starts here, and where it ends."""
    code, end = text[at] + 0, at + 1
    if code >= 0xC0:
        code &= 0x1F if code < 0xE0 else 0x0F if code < 0xF0 else 0x07
        while text[end] & 0xC0 == 0x80:
            code, end = code << 6 | text[end] & 0x3F, end + 1
    return code, end


def flags_at(text: bytes, at: int, table: Bytes) -> int:
    return int(table[character_at(text, at)[0]])


def previous(text: bytes, at: int) -> int:
    """Where the character before this place starts."""
    at -= 1
    while text[at] & 0xC0 == 0x80:
        at -= 1
    return at


class LinesWith:
    """The lines that have one of some words. Python reads rare markup from those alone."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = word_table(dict.fromkeys(words, 1))
        self._others = all_but(bytes(np.flatnonzero(self._words[0]).tolist()))

    def changed(self, text: bytes, change: Callable[[str], str]) -> bytes:
        """`change` gets them all at once, and must keep their line feeds."""
        marked = _set_lines_aside(text, self._words, self._others)
        if not marked:
            return text
        pieces = marked.split(ASIDE)
        pieces[1::2] = change(b"\n".join(pieces[1::2]).decode()).encode().split(b"\n")
        return b"".join(pieces)


@rewriter(2)
def _set_lines_aside(text: bytes, out: Bytes, words: Ints, others: Bools) -> int:
    """Writes nothing if no line has a word."""
    size = done = 0
    at = skip(text, 0, others)
    while at < len(text):
        if word_at(text, at, words)[0]:
            start, at = at, find(text, LINE_FEED, at)
            while text[start - 1] != LINE_FEED:
                start -= 1
            size = put(ASIDE_BYTE, out, copy(text, done, start, out, size))
            size = put(ASIDE_BYTE, out, copy(text, start, at, out, size))
            done = at
        at = skip(text, at + 1, others)
    return copy(text, done, len(text), out, size) if size else 0
