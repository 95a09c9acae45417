"""Finds the names, noun phrases and pronouns that refer to an article's subject."""

from wikiner_build.labelling.coreference.aliases import noun_phrase_aliases
from wikiner_build.labelling.coreference.resolver import Coreference

__all__ = ["Coreference", "noun_phrase_aliases"]
