"""Runs of apostrophes become bold and italic marks, by MediaWiki's rules."""

import re
from functools import lru_cache

from wikiner_build.base.records import Mark
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, check_limit

_RUN = re.compile("''('*+)")
_CLOSING = {Mark.BOLD_OPEN: Mark.BOLD_CLOSE, Mark.ITALIC_OPEN: Mark.ITALIC_CLOSE}
_STYLES = {0: Mark.ITALIC_OPEN, 1: Mark.BOLD_OPEN, 3: Mark.ITALIC_OPEN + Mark.BOLD_OPEN}
_LONGEST_CACHED = 40


def mark_emphasis(text: str) -> str:
    """Each line of the result is balanced."""
    lines = text.split("\n")
    runs = 0
    for index, line in enumerate(lines):
        if "'" in line and len(pieces := _RUN.split(line)) > 1:
            extras = tuple(pieces[1::2])
            runs += len(extras)
            if runs > MAX_MARKUP:
                check_limit(runs, MAX_MARKUP, "bold and italic marks")
            marks, ending, doubtful = (_cached if len(extras) < _LONGEST_CACHED else _marks)(extras)
            if doubtful and "'" in extras:
                marks, ending, _ = _marks(extras, _possessive(pieces))
            pieces[1::2] = marks
            lines[index] = "".join(pieces) + ending
    return "\n".join(lines)


def _possessive(pieces: list[str]) -> int:
    """Which run of three is an apostrophe and italics: best after a one-letter word, or a word."""

    def rank(index: int) -> int:
        before = pieces[2 * index]
        return 2 if before[-1:] == " " else 0 if before[-2:-1] == " " else 1

    return min((index for index, extra in enumerate(pieces[1::2]) if extra == "'"), key=rank)


def _marks(extras: tuple[str, ...], possessive: int = -1) -> tuple[list[str], str, bool]:
    """The marks for runs that have these apostrophes beyond two, and those that end the line.

    The flag says that both styles were left open, so that one run may be a possessive.
    """
    marks = []
    opened = ""
    for index, extra in enumerate(extras):
        size = 0 if index == possessive else 1 if len(extra) == 2 else min(len(extra), 3)
        styles = _STYLES[size]
        closed = "".join(_CLOSING[style] for style in opened[::-1] if style in styles)
        new = "".join(style for style in styles if style not in opened)
        opened = "".join(style for style in opened if style not in styles) + new
        marks.append(extra[size:] + closed + new)
    return marks, "".join(_CLOSING[style] for style in opened[::-1]), len(opened) == 2


_cached = lru_cache(1 << 12)(_marks)
