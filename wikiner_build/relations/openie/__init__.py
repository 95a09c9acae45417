"""Relations in the text's own words: paraphrase patterns, open tuples and is-a pairs."""

from wikiner_build.relations.openie.patterns import Pattern, Patterns, relation_patterns
from wikiner_build.relations.openie.tuples import OpenReport, open_tuples

__all__ = ["OpenReport", "Pattern", "Patterns", "open_tuples", "relation_patterns"]
