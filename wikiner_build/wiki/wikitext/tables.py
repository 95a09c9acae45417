"""Tables, which give no prose."""

import re

import numpy as np

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.scanning import find, scanner
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, MAX_NESTING, check_limit
from wikiner_build.wiki.wikitext.scan import (
    BAR,
    CLOSE_ANGLE,
    CLOSE_CURLY,
    LINE_FEED,
    OPEN_ANGLE,
    OPEN_CURLY,
    SPACES,
    all_but,
    byte_set,
    skip,
)
from wikiner_build.wiki.wikitext.signs import BOX, NOTHING

_INDENT, _IN_TAG = byte_set(f" \t:{NOTHING}{BOX}"), all_but("<>\n")
_AFTER_ROWS = re.compile(rb"\n(?==|\n[^\n|! ])")


def cut_tables(text: bytes) -> bytes:
    """One that is never closed ends where its rows do."""
    edges = np.empty((len(text) // 3, 2), np.int64)
    count = _find_edges(text, edges)
    if not count or b"{|" not in text:
        return text
    check_limit(count // 2, MAX_MARKUP, "tables")
    starts, ends = edges[:count].T.tolist()
    kept = [text[: starts[0]]]
    unclosed: list[int] = []
    for end, following in zip(ends, [*starts[1:], len(text)], strict=True):
        if text[end - 1] == BAR:
            unclosed.append(len(kept))
            check_limit(len(unclosed), MAX_NESTING, "levels of nested tables")
        elif unclosed:
            del kept[unclosed.pop() :]
        kept.append(text[end:following])
    for index in unclosed:
        after = _AFTER_ROWS.search(kept[index])
        kept[index] = kept[index][after.start() :] if after else b""
    return b"\n\n".join([b"", *kept, b""])


@scanner
def _find_edges(text: bytes, edges: Ints) -> int:
    """Where each line that opens or closes a table starts, and where its sign ends."""
    count = line = 0
    while line + 1 < len(text):
        at = skip(text, line + 1, _INDENT)
        if text[at] == OPEN_ANGLE:
            end = skip(text, at + 1, _IN_TAG)
            at = skip(text, end + 1, SPACES) if text[end] == CLOSE_ANGLE else at
        opens = text[at] == OPEN_CURLY and text[at + 1] == BAR
        if opens or (text[at] == BAR and text[at + 1] == CLOSE_CURLY):
            edges[count, 0], edges[count, 1] = line, at + 2
            count += 1
        line = find(text, LINE_FEED, at)
    return count
