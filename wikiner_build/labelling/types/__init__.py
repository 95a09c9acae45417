"""Types a dump's pages from what they say of themselves, with no knowledge base."""

from wikiner_build.labelling.types.nouns import Nouns
from wikiner_build.labelling.types.typer import PageType, PageTyper

__all__ = ["Nouns", "PageType", "PageTyper"]
