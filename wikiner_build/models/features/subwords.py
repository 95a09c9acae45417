"""fastText's character n-grams, which give a vector to a word that was never seen."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from wikiner_build.base.errors import InputError, install_extra


class Subwords(NamedTuple):
    """How fastText finds the rows of a word's character n-grams."""

    shortest: int
    longest: int
    buckets: int
    lower: bool = False  # it has learnt from text in small letters

    def rows(self, word: str) -> list[int]:
        return list(fasttext().ft_ngram_hashes(word, self.shortest, self.longest, self.buckets))


def fasttext() -> ModuleType:
    try:
        return import_module("gensim.models.fasttext")
    except ModuleNotFoundError:
        fix = install_extra("fasttext")
        raise InputError("cannot use fastText vectors", "they need gensim", fix) from None
