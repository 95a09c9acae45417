"""The structure of lines: lists, headings and the paragraphs between them."""

import re
from functools import lru_cache

from wikiner_build.base.columnar.arrays import Bytes
from wikiner_build.base.columnar.scanning import copy, find, rewriter
from wikiner_build.tables import Mappings
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, Skipped
from wikiner_build.wiki.wikitext.scan import (
    APOSTROPHE,
    EQUALS,
    LINE_FEED,
    SPACES,
    all_but,
    byte_set,
    put,
    skip,
)
from wikiner_build.wiki.wikitext.signs import (
    ASIDE,
    ASIDE_BYTE,
    BOX,
    BOX_BYTE,
    HEADING,
    NOTHING,
    NOTHING_BYTE,
)

_UNSEEN = byte_set(f"{BOX}{NOTHING} \t")
_STARTS_PROSE = all_but("\n*#:;|!= ")  # the signs of a list, table, heading or code
_HYPHENS = byte_set("-")
_RULE = len("----")
_INNER_BREAK = ord("\r")  # between the lines of one paragraph
_HEADING_LINE = f"{HEADING}\n".encode()
_MAX_CITATION = 200  # characters


class Blocks:
    def __init__(self, language: str, mappings: Mappings) -> None:
        headings = mappings.rows(f"languages/{language}/sections.tsv", ["heading"])
        self._skipped_sections = {
            row["heading"].casefold(): bool(row["may_be_prose"])
            and row.choice("may_be_prose", ["yes", "no"]) == "yes"
            for row in headings
        }
        hatnotes = mappings.rows(f"languages/{language}/hatnotes.tsv", ["start"])
        starts = "|".join(re.escape(row["start"]) for row in hatnotes) or "(?!)"
        # A first line that is a hatnote in italics, or a heading made with bold.
        self._not_prose = re.compile(
            rf"''\(?(?i:{starts})\b[^\r]*"
            rf"|'''(?:'')?[^'\r]*+'''(?:'')?[ :{NOTHING}]*+(?=\r[A-Z]|\Z)"
        )
        self._section = lru_cache(1 << 12)(self._read_heading)

    def keep_paragraphs(self, text: bytes) -> bytes:
        """One line for each paragraph, and the line HEADING for each heading."""
        pieces = _blocks(text).split(ASIDE)
        kept = [b"\n", pieces[0]]
        skipped_level, may_be_prose = 0, False
        for block, lines in zip(pieces[1::2], pieces[2::2], strict=True):
            if block[0] != EQUALS:
                note = self._not_prose.match(written := block.decode())
                lines = (written[note.end() :].encode() if note else block) + lines
            elif section := self._section(block):
                kept.append(_HEADING_LINE)
                if section[0] <= skipped_level or not skipped_level:
                    level, is_skipped, may_be_prose = section
                    skipped_level = level if is_skipped else 0
            if not skipped_level:
                kept.append(lines)
            elif may_be_prose:
                kept += [
                    line + b"\n" for line in lines.split(b"\n") if _is_no_citation(line.decode())
                ]
        return b"".join(kept).replace(b"\r", b" ")

    def _read_heading(self, line: bytes) -> tuple[int, bool, bool] | None:
        """Its level, whether its section is skipped, and whether that may hold prose even so."""
        if line.count(b"=") < 2:
            return None
        name = line.decode().strip(f"= \t':{NOTHING}{BOX}").casefold()
        level = len(line) - len(line.lstrip(b"="))
        return level, name in self._skipped_sections, self._skipped_sections.get(name, False)


def _is_no_citation(block: str) -> bool:
    lines = block.split("\r")
    return max(map(len, lines)) > _MAX_CITATION and "ISBN" not in block and "//" not in block


@rewriter(3)
def _blocks(text: bytes, out: Bytes) -> int:
    """A line for each heading and paragraph. Headings and what may be a hatnote are set aside."""
    size = count = 0
    start = 1
    while start < len(text):
        end = find(text, LINE_FEED, start)
        is_heading = text[start] == EQUALS
        if is_heading or _is_prose(text, start):
            count += 1
            if count > MAX_MARKUP:
                raise Skipped("too many paragraphs", True)
            aside = is_heading or text[start] == text[start + 1] == APOSTROPHE
            if aside:
                size = put(ASIDE_BYTE, out, size)
            size = copy(text, start, end, out, size)
            while not is_heading and end + 1 < len(text) and _goes_on(text, end + 1):
                start, end = end + 1, find(text, LINE_FEED, end + 1)
                size = copy(text, start, end, out, put(_INNER_BREAK, out, size))
            if aside:
                size = put(ASIDE_BYTE, out, size)
            size = put(LINE_FEED, out, size)
        start = end + 1
    return size


def _is_prose(text: bytes, line: int) -> bool:
    if text[line] == BOX_BYTE or text[line] == NOTHING_BYTE:
        line = skip(text, line, _UNSEEN)
    return bool(_STARTS_PROSE[text[line]]) and skip(text, line, _HYPHENS) - line < _RULE


def _goes_on(text: bytes, line: int) -> bool:
    return _is_prose(text, line) or text[skip(text, line, SPACES)] == NOTHING_BYTE
