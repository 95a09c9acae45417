"""How a sample writes its words: what the learners of word roles count on."""

from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Floats,
    Ints,
    among,
    covered,
    distinct,
    matching,
    to_numpy,
)
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.learning.gazetteer import cldr_locale
from wikiner_build.labelling.learning.spelling import CLASS_NAMES, class_by_spelling
from wikiner_build.labelling.study.sample import Sample

_LONGEST_RUN = 4
_SOMETIMES = 0.1


class Usage:
    """Its masks and counts are per word of the vocabulary, unless they say otherwise.

    Each article ends in a margin, so a look a few tokens to either side of a word is safe.
    """

    def __init__(self, sample: Sample) -> None:
        self.articles = articles = sample.articles
        self.language = sample.site.language
        self.locale = cldr_locale(self.language)
        self.vocabulary, self.words = articles.vocabulary, articles.words
        self.is_lower = self.spelt(r"^\p{Ll}[\p{Ll}\pM'’]*$")
        self.is_capital = self.spelt(r"^\p{Lu}[\pL\pM'’.]*$") & self.spelt(r"\p{Ll}")
        self.first = self._tokens(articles.sentence_offsets[:-1])  # per token, as the next two
        self.link_starts = self._tokens(articles.link_start)
        self.linked = covered(len(self.words), articles.link_start, articles.link_end)
        self.capitals = np.flatnonzero(self.is_capital[self.words])
        self.uses = np.bincount(self.words, minlength=len(self.vocabulary))
        self.inner_uses = self.uses - self.count(np.flatnonzero(self.first))  # in mid-sentence
        lower = pc.index_in(pc.utf8_lower(self.vocabulary), self.vocabulary).fill_null(-1)
        self.lower_uses = np.append(self.inner_uses, 0)[to_numpy(lower)]
        # Meant for capitalised words, whose `inner_uses` are those with the capital.
        self.lower_share = self.lower_uses / (self.lower_uses + self.inner_uses + 0.3)
        self.is_ordinary = self.is_capital & (self.lower_share >= _SOMETIMES)

    def _tokens(self, at: Ints) -> Bools:
        return covered(len(self.words), at, at + 1)

    @property
    def countries(self) -> set[str]:
        return set(self.locale.territories.values() if self.locale else [])

    def spelt(self, pattern: str) -> Bools:
        return matching(self.vocabulary, pattern)

    def among(self, words: Iterable[str]) -> Bools:
        return among(self.vocabulary, words)

    def texts(self, which: Bools) -> list[str]:
        return sorted(self.vocabulary.filter(which).to_pylist())

    def has(self, at: Ints, which: Bools) -> Bools:
        """Whether each token is one of these words, and does not start a sentence."""
        return which[self.words[at]] & ~self.first[at]

    def count(self, at: Ints) -> Ints:
        return np.bincount(self.words[at], minlength=len(self.vocabulary))

    def variety(self, at: Ints, company: Ints) -> Ints:
        """How many different values of `company` each word has at these tokens."""
        pairs = distinct(self.words[at].astype(np.int64) << 32 | company)
        return np.bincount(pairs >> 32, minlength=len(self.vocabulary))

    def run_ends(self, starts: Ints) -> Ints:
        """Where the capitalised words from each start on end."""
        ends = starts.copy()
        for _ in range(_LONGEST_RUN):
            ends += self.has(ends, self.is_capital)
        return ends

    def chance_of(self, coarse: Coarse, starts: Ints, ends: Ints) -> Floats:
        """How far each span is spelt like a name of the class."""
        names = self.articles.span_texts(starts, ends).dictionary_encode()
        if not len(names):
            return np.zeros(0, np.float32)
        chances = class_by_spelling(names.dictionary.to_pylist())
        return np.asarray(chances[to_numpy(names.indices), CLASS_NAMES.index(coarse.name)])
