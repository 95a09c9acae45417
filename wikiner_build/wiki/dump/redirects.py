"""Redirects as they are written in wikitext, which is all that older schemas have."""

import re
from urllib.parse import unquote

from wikiner_build.base.records import Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.sites import site_facts

_LINK = r"\s*+:?\s*+\[\[([^\[\]|\n]++)(?:\|[^\[\]\n]*+)?\]\]"
ANY_REDIRECT_WORD = re.compile(rf"\s*+[^\[\n]{{0,60}}{_LINK}")


def redirect_pattern(mappings: Mappings, site: Site) -> re.Pattern[str]:
    rows = mappings.rows(f"languages/{site.language}/redirect_words.tsv", ["word"])
    words = site_facts(site.wiki, site.language).redirect_words
    words += filter(None, (row["word"].removeprefix("#") for row in rows))
    return re.compile(rf"\s*+[#＃](?:{'|'.join(map(re.escape, words))}){_LINK}", re.IGNORECASE)


def redirect_target(pattern: re.Pattern[str], wikitext: str) -> str | None:
    found = pattern.match(wikitext)
    return unquote(found[1]).lstrip(": ") if found else None
