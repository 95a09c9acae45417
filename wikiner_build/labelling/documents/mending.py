"""Gives text the capitals and spaces that the wiki would give it. Only the labelling sees this."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    among,
    expand,
    first_of_run,
    matching,
    places_of,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.labelling.index.aliases import Aliases
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.senses import senses_of
from wikiner_build.labelling.mentions.shard import Recased, Written
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.casing import Casing, is_lowercase
from wikiner_build.labelling.words.naming import Naming
from wikiner_build.wiki.text.articles import Articles

_ADDRESS = r"@.|://|^www\."
_COMMON, _VERY_COMMON = 0.6, 0.9  # shares of a word's uses that are lowercase
_MANY_USES = 20
_CARELESS = 0.1  # of a document's sentences start in lowercase
_ACRONYM_LINKS = 3
_LONGEST_NAME = 4


def mended(
    articles: Articles, index: Index, capitals: Casing, names: list[Aliases], naming: Naming
) -> tuple[Articles, Written]:
    """`capitals` are the words that the wiki hardly ever writes in lowercase."""
    respaced = replace(articles, spaced=_untokenised(articles))
    case = _Case(respaced, index, capitals, names, naming)
    if not index.is_caseless:
        case.calm()
        case.raise_names()
        case.restore_known_names()
    return case.respelt(), Written(articles, case.recased, case.is_careless, case.in_doubt)


def _untokenised(articles: Articles) -> Bools:
    """Text that was cut into tokens before has a space on both sides of every mark."""
    vocabulary, words, spaced = articles.vocabulary, articles.words, articles.spaced
    stops = places_of(among(vocabulary, ".,"), words)
    count = len(articles.paragraph_offsets) - 1
    is_cut = np.bincount(articles.article_at(stops), 2 * spaced[stops] - 1, count) > 0
    if not is_cut.any():
        return spaced
    joined = matching(vocabulary, r"^([.,;:!?%)\]”»]|['’]\pL{0,2})$").take(words)
    joined[1:] |= among(vocabulary, "([“«$#").take(words[:-1])
    quotes = places_of(among(vocabulary, '"'), words)
    paragraph = articles.sentence_paragraph[articles.token_sentence[quotes]]
    joined[quotes + 1 - (np.arange(len(quotes)) - first_of_run(paragraph)) % 2] = True
    return np.asarray(spaced & ~(joined & np.repeat(is_cut, np.diff(articles.token_offsets))))


class _Case:
    """Arrays that start with `_is` or `_uses` have a row per word, and the others per token."""

    def __init__(
        self,
        articles: Articles,
        index: Index,
        capitals: Casing,
        names: list[Aliases],
        naming: Naming,
    ) -> None:
        self._articles, self._index, self._names, self._naming = articles, index, names, naming
        vocabulary = articles.vocabulary
        keys = string_keys(pc.utf8_lower(vocabulary))
        self._is_word = to_numpy(pc.utf8_is_alpha(vocabulary))
        self._letters = to_numpy(pc.utf8_length(vocabulary)) * self._is_word
        self._is_lower = is_lowercase(vocabulary) & self._is_word
        self._is_upper = to_numpy(pc.utf8_is_upper(vocabulary)) & (self._letters > 1)
        self._share = index.casing.lowercase_share(keys, unseen=0)
        self._uses = take_or(capitals.capital, first_rows(capitals.keys, keys), 0)
        self._changes: list[tuple[Ints, pa.Array]] = []
        self.recased = np.zeros(len(articles.words), np.int8)

        starts = articles.sentence_offsets[:-1][articles.sentence_kept]
        document, count = articles.article_at(starts), len(articles.paragraph_offsets) - 1
        lower = self._is_lower[articles.words[starts]]
        self.is_careless = np.bincount(document, lower - _CARELESS, count) > 0
        self.in_doubt = np.zeros(len(articles.sentence_flaw), bool)
        addresses = self._where(matching(vocabulary, _ADDRESS))
        self._change(addresses, pc.utf8_lower, Recased.LOWERED)

    def calm(self) -> None:
        """Headlines, and words in capitals that are no acronyms."""
        articles, is_capital = self._articles, self._is_word & ~self._is_lower
        ordinary = self._in_sentences(is_capital & (self._share >= _VERY_COMMON))
        is_headline = ordinary > 2 + 4 * self._in_sentences(self._is_lower & (self._letters > 3))
        self.in_doubt |= is_headline  # a name of ordinary words does not show there

        at = self._where(self._is_upper & ((self._share > 0) | (self._uses > 0)))
        beside = [self._is_upper[articles.words.take(at + n, mode="clip")] for n in (-1, 1)]
        in_run, long = beside[0] | beside[1], self._letters[articles.words[at]] > 3
        common = self._share[articles.words[at]] >= _VERY_COMMON
        acronym = self._links(self._texts(at)) >= _ACRONYM_LINKS
        shouted = np.where(acronym, in_run & common, in_run | long)
        self._change(at[shouted], pc.utf8_capitalize, Recased.SHOUTED)

        sentences = np.flatnonzero(is_headline)
        at = expand(*(articles.sentence_offsets[sentences + n] + 1 - n for n in (0, 1)))[1]
        at = at[(is_capital & (self._share >= _COMMON))[articles.words[at]]]
        self._change(at, pc.utf8_lower, Recased.LOWERED)

    def raise_names(self) -> None:
        """Lowercase words that the wiki gives a capital. A careful writer is mostly believed."""
        articles, rare = self._articles, self._is_lower & (self._letters > 1)
        at = self._where(rare & ((self._uses > 0) | (self._share == 0)))
        uses, careless = self._uses[articles.words[at]], self.is_careless[articles.article_at(at)]
        self._change(at[uses >= _MANY_USES], pc.utf8_capitalize, Recased.RAISED)
        at, uses = at[careless & (uses < _MANY_USES)], uses[careless & (uses < _MANY_USES)]
        self._change(at[uses > 0], pc.utf8_capitalize, Recased.GUESSED)
        acronym = self._links(pc.utf8_upper(self._texts(at))) >= _ACRONYM_LINKS
        self._change(at[acronym], pc.utf8_upper, Recased.GUESSED)
        unknown = at[(uses == 0) & ~acronym & (self._letters[articles.words[at]] > 3)]
        self.in_doubt[articles.token_sentence[unknown]] = True

    def restore_known_names(self) -> None:
        """Ordinary words get their capital where they are part of a known name: "new york"."""
        articles, at = self._articles, np.flatnonzero(self.recased)
        is_word, sentence = self._is_word.take(articles.words), articles.token_sentence
        for length in range(2, _LONGEST_NAME + 1):
            first = np.unique(np.subtract.outer(at, np.arange(length)).clip(0))
            places = np.add.outer(first, np.arange(length)).clip(max=len(is_word) - 1)
            whole = is_word[places].all(axis=1) & (sentence[places[:, -1]] == sentence[first])
            places = places[whole]
            words = [pc.utf8_capitalize(self._texts(column)) for column in places.T]
            links = self._links(pc.binary_join_element_wise(*words, " "))
            # Any phrase is the title of some song.
            telling = (self._share[articles.words[places]] < _COMMON).any(axis=1)
            found = places[(links >= _ACRONYM_LINKS) | (links >= 0) & telling].ravel()
            plain = self._is_lower[articles.words[found]] & (self.recased[found] == 0)
            found = found[plain | (self.recased[found] == Recased.LOWERED)]
            self._change(found, pc.utf8_capitalize, Recased.GUESSED)

    def respelt(self) -> Articles:
        places, spellings = zip(*self._changes, strict=True)
        vocabulary, words = self._articles.vocabulary, self._articles.words.copy()
        first = len(vocabulary)
        for at in places:  # a later change wins
            words[at] = np.arange(first, first := first + len(at))
        return self._articles.respelt(pa.concat_arrays([vocabulary, *spellings]), words)

    def _change(self, at: Ints, spell: Callable[[pa.Array], pa.Array], how: Recased) -> None:
        self._changes.append((at, spell(self._texts(at))))
        self.recased[at] = how

    def _links(self, names: pa.Array) -> Ints:
        """How many links lead from each text to a named thing; -1 if no such thing has the name."""
        index, links = self._index, np.full(len(names), -1)
        senses = senses_of(self._naming.keys(names), self._names, index.redirect)
        senses = senses[has_class(index.coarse(index.type[senses.entity]))]
        np.maximum.at(links, senses.span, senses.links)
        return links

    def _where(self, words: Bools) -> Ints:
        return places_of(words, self._articles.words)

    def _texts(self, at: Ints) -> pa.Array:
        return self._articles.vocabulary.take(self._articles.words[at])

    def _in_sentences(self, words: Bools) -> Ints:
        sentence = self._articles.token_sentence[self._where(words)]
        return np.bincount(sentence, minlength=len(self._articles.sentence_flaw))
