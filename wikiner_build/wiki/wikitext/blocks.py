"""The structure of lines: tables, lists, headings and the paragraphs between them."""

import re

from wikiner_build.tables import Mappings
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, MAX_NESTING, check_limit
from wikiner_build.wiki.wikitext.signs import BOX, HEADING, NOTHING

_TABLE_EDGE = re.compile(rf"\n[ \t:{NOTHING}{BOX}]*+(?:<[^<>\n]*+> *+)?(\{{\||\|\}})")
_AFTER_ROWS = re.compile(r"\n(?==|\n[^\n|! ])")
# A line of prose starts with none of the signs of a list, table, heading, rule or code.
_LINE = rf"(?:[{BOX}{NOTHING}][{BOX}{NOTHING} \t]*+)?+(?!----)[^\n*#:;|!= ].*"
_CONTINUED = rf"(?:{_LINE}| *+{NOTHING}.*)"
_BLOCK = re.compile(rf"\n(=.*|{_LINE}(?>(?:\n{_CONTINUED})*))")
_MAX_CITATION = 200  # characters


def cut_tables(text: str) -> str:
    """Takes out tables. One that is never closed ends where its rows do."""
    if "{|" not in text:
        return text
    pieces = _TABLE_EDGE.split(text)
    check_limit(len(pieces) // 4, MAX_MARKUP, "tables")
    kept = [pieces[0]]
    unclosed: list[int] = []
    for edge, following in zip(pieces[1::2], pieces[2::2], strict=True):
        if edge == "{|":
            unclosed.append(len(kept))
            check_limit(len(unclosed), MAX_NESTING, "levels of nested tables")
        elif unclosed:
            del kept[unclosed.pop() :]
        kept.append(following)
    for start in unclosed:
        end = _AFTER_ROWS.search(kept[start])
        kept[start] = kept[start][end.start() :] if end else ""
    return "\n\n".join(kept)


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
            rf"''\(?(?i:{starts})\b.*|'''(?:'')?[^'\n]*+'''(?:'')?[ :{NOTHING}]*+(?=\n[A-Z]|\Z)"
        )

    def keep_paragraphs(self, text: str) -> str:
        """One line for each paragraph, and the line HEADING for each heading."""
        lines = []
        skipped_level, may_be_prose = 0, False
        blocks = _BLOCK.findall(text)
        check_limit(len(blocks), MAX_MARKUP, "paragraphs")
        for block in blocks:
            if block[0] != "=":
                if block[0] == "'" and (note := self._not_prose.match(block)):
                    block = block[note.end() :]
                if not skipped_level or (may_be_prose and _is_no_citation(block)):
                    lines.append(block.replace("\n", " "))
            elif block.count("=") > 1:
                lines.append(HEADING)
                level = len(block) - len(block.lstrip("="))
                if level <= skipped_level or not skipped_level:
                    name = block.strip(f"= \t':{NOTHING}{BOX}").casefold()
                    skipped_level = level if name in self._skipped_sections else 0
                    may_be_prose = self._skipped_sections.get(name, False)
        return "\n".join(lines)


def _is_no_citation(block: str) -> bool:
    lines = block.split("\n")
    return max(map(len, lines)) > _MAX_CITATION and "ISBN" not in block and "//" not in block
