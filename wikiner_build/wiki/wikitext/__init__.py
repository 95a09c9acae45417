"""A page's wikitext becomes paragraphs of prose with marked links."""

from wikiner_build.wiki.wikitext.extractor import Prose, ProseExtractor
from wikiner_build.wiki.wikitext.limits import Skipped

__all__ = ["Prose", "ProseExtractor", "Skipped"]
