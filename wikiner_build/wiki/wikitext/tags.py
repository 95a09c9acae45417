"""Comments, extension tags such as <ref>, and HTML."""

import re

from wikiner_build.base.records import Mark
from wikiner_build.tables import Mappings
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, check_limit
from wikiner_build.wiki.wikitext.signs import BOX, NOTHING, TABLE_CLOSE, TABLE_OPEN

_SHOWN_AS = {"box": BOX, "hole": Mark.HOLE, "silent": NOTHING}
_REPLACED_BY = {"inline": NOTHING, "space": " ", "paragraph": "\n", "bold": "'''", "italic": "''"}
_KINDS = ["literal", "table", *_SHOWN_AS, *_REPLACED_BY]

_NAME = re.compile(r"/?(\w+)")
_ATTRIBUTES = r"(?=[\s/>])[^<>]*+"
_COMMENT = r"!--[^-]*+(?>(?:-(?!->)[^-]*+)*)"
_AS_ENTITIES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}|'<>=*:_!\n"}


def _up_to_closing(name: str) -> str:
    return rf"{_ATTRIBUTES}>(?:(?<=/>)|[^<]*+(?>(?:<(?!/{name}\s*+>)[^<]*+)*)<[^>]*+>)"


class Tags:
    def __init__(self, mappings: Mappings) -> None:
        rows = mappings.rows("wikitext/tags.tsv", ["tag", "kind"])
        self._kinds = {row["tag"].lower(): row.choice("kind", _KINDS) for row in rows}
        opaque = self._names("literal", *_SHOWN_AS)
        # The groups: a whole tag, unless it is a reference (most are, and need no more work);
        # its name; and the rest of the page, if the tag is never closed.
        self._opaque = re.compile(
            rf"<(?:ref{_up_to_closing('ref')}"
            rf"|((?<=\n<){_COMMENT}-->[ \t]*+\n|{_COMMENT}(?:-->)?"
            rf"|/?(?:{self._names('table')}){_ATTRIBUTES}>"
            rf"|(?P<name>{opaque})(?:{_up_to_closing('(?P=name)')}|{_ATTRIBUTES}>(.*))))",
            re.IGNORECASE | re.DOTALL,
        )
        self._html = re.compile(rf"</?({self._names(*_REPLACED_BY)}){_ATTRIBUTES}>", re.IGNORECASE)

    def _names(self, *kinds: str) -> str:
        return "|".join(re.escape(name) for name, kind in self._kinds.items() if kind in kinds)

    def cut(self, text: str) -> str:
        """Takes out comments, and the tags whose content is not wikitext of the page's body."""
        if len(text) > MAX_MARKUP:
            check_limit(text.count("<"), MAX_MARKUP, "tags")
        pieces = self._opaque.split(text)
        tail = ""
        if len(pieces) > 1 and pieces[-2] is not None:
            # This tag is never closed, so no later one of its name is: search for none of them.
            opening = rf"(?i)<{re.escape(pieces[-3])}(?=[\s/>])(?![^<>]*+(?<=/)>)(?:[^<>]*+>)?"
            tail = Mark.HOLE + self.cut(re.sub(opening, Mark.HOLE, pieces[-2]))
            del pieces[-4:]
        kept = [""] * (len(pieces) // 2 + 1)
        kept[::2] = pieces[::4]
        kept[1::2] = [self._stand_in(tag) if tag else NOTHING for tag in pieces[1::4]]
        return "".join(kept) + tail

    def _stand_in(self, tag: str) -> str:
        name = _NAME.match(tag)
        if name is None:
            return ""  # a comment
        kind = self._kinds.get(name[1].lower(), "hole")
        content = tag[tag.index(">") + 1 : max(tag.rfind("<"), 0)]
        if kind == "table":
            return BOX if tag.endswith("/>") else TABLE_CLOSE if tag[0] == "/" else TABLE_OPEN
        if kind == "literal":
            return NOTHING + content.translate(_AS_ENTITIES) + NOTHING
        return _SHOWN_AS.get(kind, Mark.HOLE)

    def strip_html(self, text: str) -> str:
        """Takes out the tags that only style their content."""
        pieces = self._html.split(text)
        kinds = (self._kinds.get(name.lower(), "") for name in pieces[1::2])
        pieces[1::2] = [_REPLACED_BY.get(kind, Mark.HOLE) for kind in kinds]
        return "".join(pieces)
