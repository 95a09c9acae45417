"""A page's wikitext becomes paragraphs of prose with marked links."""

from wikiner_build.wiki.wikitext.extractor import ProseExtractor as ProseExtractor
from wikiner_build.wiki.wikitext.limits import Skipped as Skipped
from wikiner_build.wiki.wikitext.prose import Prose as Prose
