"""Markup that no step could read, and links that have lost their text."""

import re

from wikiner_build.base.records import Mark
from wikiner_build.wiki.wikitext.characters import ENTITY
from wikiner_build.wiki.wikitext.limits import MAX_LEFT_OVER, check_limit
from wikiner_build.wiki.wikitext.scan import LinesWith
from wikiner_build.wiki.wikitext.signs import LINK_OPEN

# Each pattern is searched for only if the text has the sign that it needs.
_LEFT_OVER = {
    sign: re.compile(pattern)
    for sign, pattern in {
        "[": r"\[(?:\[|https?:)",
        "]": r"\]\]",
        "{": r"\{\{",
        "}": r"\}\}",
        "|": r"\|",
        "<": r"<(?:/?[A-Za-z]|!-)",
        ">": r">(?<=[-/\"]>)",
        "=": r"=(?:=|\")",
        "&": ENTITY,
        "''": r"''",
    }.items()
}
_SUSPECT = LinesWith(_LEFT_OVER)
_STYLES = Mark.BOLD_OPEN + Mark.BOLD_CLOSE + Mark.ITALIC_OPEN + Mark.ITALIC_CLOSE
_EMPTY_LINK = re.compile(f"{Mark.LINK_OPEN}([ {_STYLES}{Mark.HOLE}]*+){Mark.LINK_CLOSE}".encode())


def flag_left_overs(text: bytes) -> bytes:
    """Puts a hole before any markup that is still there."""
    return _SUSPECT.changed(text, _flag)


def _flag(text: str) -> str:
    for sign, pattern in _LEFT_OVER.items():
        if sign in text:
            text, count = pattern.subn(_after_hole, text, MAX_LEFT_OVER + 1)
            check_limit(count, MAX_LEFT_OVER, "pieces of broken markup")
    return text


def _after_hole(markup: re.Match[str]) -> str:
    return Mark.HOLE + markup[0]


def drop_empty_links(text: bytes, targets: bytes) -> tuple[bytes, bytes]:
    pieces = _EMPTY_LINK.split(text)
    if len(pieces) == 1:
        return text, targets
    lines = targets.splitlines(keepends=True)
    kept: list[bytes] = []
    start = 0
    for piece in pieces[::2]:
        end = start + piece.count(LINK_OPEN)
        kept += lines[start:end]
        start = end + 1
    return b"".join(pieces), b"".join(kept)
