"""Redirects as they are written in wikitext, which is all that older schemas have."""

import re
from urllib.parse import unquote

from wikiner_build.tables import Mappings

_CANONICAL_WORD = "REDIRECT"  # valid in every language
_LINK = r"\s*+:?\s*+\[\[([^\[\]|\n]++)(?:\|[^\[\]\n]*+)?\]\]"
ANY_REDIRECT_WORD = re.compile(rf"\s*+[^\[\n]{{0,60}}{_LINK}")


def redirect_pattern(mappings: Mappings, language: str) -> re.Pattern[str]:
    rows = mappings.rows(f"languages/{language}/redirect_words.tsv", ["word"])
    words = [_CANONICAL_WORD, *filter(None, (row["word"].removeprefix("#") for row in rows))]
    return re.compile(rf"\s*+#(?:{'|'.join(map(re.escape, words))}){_LINK}", re.IGNORECASE)


def redirect_target(pattern: re.Pattern[str], wikitext: str) -> str | None:
    found = pattern.match(wikitext)
    return unquote(found[1]).lstrip(": ") if found else None
