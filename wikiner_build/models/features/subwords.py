"""fastText's character n-grams, which give a vector to a word that was never seen."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from wikiner_build.base.errors import require_extra


class Subwords(NamedTuple):
    """How fastText finds the rows of a word's character n-grams."""

    shortest: int
    longest: int
    buckets: int
    lower: bool = False  # it has learnt from lowercase text

    def rows(self, word: str) -> list[int]:
        return list(fasttext().ft_ngram_hashes(word, self.shortest, self.longest, self.buckets))


def fasttext() -> ModuleType:
    require_extra("cannot use fastText vectors", "fasttext", "gensim", cause="they need gensim")
    return import_module("gensim.models.fasttext")
