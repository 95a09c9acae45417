"""Merges the shards' surveys with the knowledge base. Only one survey is in memory at a time."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, distinct, expand, is_in, to_numpy
from wikiner_build.base.columnar.keys import Keys, name_keys, pair_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.columnar.keytables import first_rows, merged
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.base.titles import follow_redirects, without_qualifier
from wikiner_build.inventories import Typing
from wikiner_build.kb import Store
from wikiner_build.labelling.index.redirects import are_synonyms
from wikiner_build.labelling.index.survey import (
    ARTICLES,
    LINK_TARGETS,
    REDIRECT_TARGETS,
    REDIRECTS,
    Survey,
)
from wikiner_build.labelling.index.titles import Titles
from wikiner_build.labelling.index.variants import variant_redirects
from wikiner_build.labelling.types.table import TypeNumbers

_BATCH = 500_000


def own_keys(surveys: Iterable[Survey], store: Store | None) -> Keys:
    """The sorted keys of the titles that the store lacks."""
    [keys] = merged(([survey.keys] for survey in surveys), lambda keys: [distinct(keys)])
    return keys[first_rows(store.keys, keys) < 0] if store else keys


class IndexBuilder:
    """All that the dump says of each title."""

    def __init__(self, store: Store | None, keys: Keys, numbers: TypeNumbers) -> None:
        """`keys` are the `own_keys` of the surveys that will be added."""
        self._titles = titles = Titles(store, keys, pa.array([], pa.large_string()))
        self._numbers = numbers
        self.step = np.arange(len(titles), dtype=np.int32)  # to the target, for a redirect
        if store:
            self.step[: titles.stored] = store.redirect
        self.noun = np.zeros(len(titles), np.uint64)
        self.tally = np.zeros(3, np.int64)
        self._seen, self._is_article, self._to_section = np.zeros((3, len(titles)), bool)
        self._bold: list[pa.Array] = [pa.array([[]], pa.list_(pa.string()))]
        self._bold_count = 1
        self._bold_row = np.zeros(len(titles), np.int32)
        self._type, self._lower, self._capital = np.zeros((3, len(titles)), np.int32)
        self._region = np.full(len(titles), -1, np.int32)
        self._texts: list[pa.Array] = []  # of the own titles, as they come
        self._text_count = 0
        self._variants: Ints = np.zeros(0, np.int64)
        self._text_row = np.zeros(len(keys), np.int32)
        self._typing_numbers: dict[str, int] = {}

    def add(self, survey: Survey) -> None:
        title, types = self._titles.find(survey.keys), self._type_numbers(survey)
        # What a title suggests by itself is the same in every shard.
        new = np.flatnonzero(~self._seen.take(title))
        self._seen[title[new]] = True
        self._type[title[new]] = types[survey.type[new]]
        placed = new[survey.region[new] != 0]
        self._region[title[placed]] = self._titles.find(survey.region[placed])
        own = new[title[new] >= self._titles.stored]
        self._text_row[title[own] - self._titles.stored] = self._text_count + np.arange(len(own))
        self._texts.append(survey.titles.take(own).cast(pa.large_string()))
        self._text_count += len(own)

        articles, links = title[survey.part(ARTICLES)], title[survey.part(LINK_TARGETS)]
        self._type[articles] = types[survey.type[survey.part(ARTICLES)]]
        self._is_article[articles] = True
        self.noun[articles] = survey.noun
        self._bold_row[articles] = self._bold_count + np.arange(len(articles))
        self._bold.append(survey.bold)
        self._bold_count += len(articles)
        self.step[title[survey.part(REDIRECTS)]] = title[survey.part(REDIRECT_TARGETS)]
        self._to_section[title[survey.part(REDIRECTS)]] = survey.to_section
        self.tally += survey.tally
        for total, counts in ((self._lower, survey.lower), (self._capital, survey.capital)):
            rows = np.flatnonzero(counts > 0)
            total[links[rows]] += counts[rows]

    def _type_numbers(self, survey: Survey) -> Ints:
        texts, known = survey.typings.to_pylist(), self._typing_numbers
        if new := [text for text in texts if text not in known]:
            typings = replace(survey, typings=pa.array(new)).decoded_typings()
            known.update(zip(new, self._numbers.of(typings).tolist(), strict=True))
        return np.array([known[text] for text in texts], np.int32)

    def titles(self) -> Titles:
        """With their texts, once every survey is added."""
        if self._texts:
            texts, self._texts = pa.concat_arrays(self._texts), []
            self._titles.own_titles = texts.take(self._text_row)
        return self._titles

    def redirect_variants(self) -> None:
        """Leads the titles that have no page to the same title in the other Chinese script."""
        exists = self._is_article | (self.step != np.arange(len(self.step)))
        missing, pages = variant_redirects(self.titles(), exists, self._seen)
        self.step[missing], self._variants = pages, missing

    def redirects(self) -> Ints:
        self.step[self._is_article] = np.flatnonzero(self._is_article)  # whatever the KB says
        return follow_redirects(self.step)

    def types(self, redirect: Ints, stored: Ints, pinned: Bools, from_pages: bool) -> Ints:
        """Each title's own type, from the `stored` types of the knowledge base's rows and the dump.

        No vote changes the `pinned`.
        """
        numbers, types = self._numbers, np.zeros_like(self._type)
        types[: len(stored)] = stored
        rows = np.flatnonzero(self._type * from_pages)
        pairs, pair = np.unique(
            types[rows].astype(np.int64) << 32 | self._type[rows], return_inverse=True
        )
        known = numbers.typings
        types[rows] = numbers.of(
            [vote(known[n >> 32], known[n & 0xFFFFFFFF]) for n in pairs.tolist()]
        )[pair]

        coarse = np.array([typing.coarse for typing in known], np.int8)
        strength = np.array([typing.strength for typing in known], np.int8)
        placed = np.flatnonzero((self._region >= 0) & (coarse[types] == Coarse.UNKNOWN))
        types[placed[coarse[types[redirect[self._region[placed]]]] == Coarse.LOC]] = Coarse.LOC
        lower = np.flatnonzero(self._lower > 2 * self._capital)
        outvoted = self._lower[lower] >= strength[types[lower]]
        outvoted &= ~is_in(coarse[types[lower]], NO_ENTITY)
        types[lower[outvoted]] = Coarse.CONCEPT

        types[np.flatnonzero(pinned)] = stored[pinned]
        return types

    def subtopics(self, redirect: Ints, types: Ints) -> Bools:
        """Which titles redirect to the page of another thing. `types` are each title's own."""
        coarse = np.array([typing.coarse for typing in self._numbers.typings], np.int8)
        strength = np.array([typing.strength for typing in self._numbers.typings], np.int8)
        moved = np.flatnonzero(redirect != np.arange(len(redirect)))
        bold, found = pa.concat_arrays(self._bold), np.zeros(len(redirect), bool)
        for titles in np.array_split(moved, len(moved) // _BATCH + 1):
            targets, to_section = redirect[titles], self._to_section[titles]
            own, theirs = coarse[types[titles]], coarse[types[targets]]
            names, pages = self.titles().texts(titles), self.titles().texts(targets)
            lead = bold.take(self._bold_row[targets])
            words = pc.binary_join(lead, " ")
            same = are_synonyms(names, pages, words, theirs == Coarse.PER, to_section)
            # A common noun has synonyms of any spelling, and no class to pass on.
            is_noun = np.isin(theirs, (Coarse.CONCEPT, Coarse.DATE))
            same |= ~to_section & (is_noun | self._are_listed(names, targets, lead))
            differs = (strength[types[titles]] > 1) & (theirs != Coarse.UNKNOWN) & (own != theirs)
            found[titles] = ~same | differs
        found[self._variants] = found[self.step[self._variants]]  # they are the same title
        return found

    def _are_listed(self, names: pa.Array, targets: Ints, bold: pa.Array) -> Bools:
        """Whether each is one of its target's bold names, or of its knowledge base's aliases."""
        listed = [pair_keys(to_numpy(pc.list_parent_indices(bold)), name_keys(bold.flatten()))]
        if store := self._titles.store:
            bounds = (np.searchsorted(store.alias_rows, targets, s) for s in ("left", "right"))
            name, alias = expand(*bounds)
            listed.append(pair_keys(name, name_keys(store.aliases.take(alias))))
        asked = pair_keys(np.arange(len(names)), name_keys(without_qualifier(names)))
        return contains(np.concatenate(listed), asked)


def vote(stored: Typing, read: Typing) -> Typing:
    """Joins what the knowledge base says with what the page or its title says."""
    if Coarse.UNKNOWN in (stored.coarse, read.coarse):
        return stored if stored.coarse else read
    if stored.coarse != read.coarse:
        winner = read if read.strength >= max(stored.strength, 2) else stored
        lead = abs(read.strength - stored.strength)
        return Typing(winner.coarse, winner.labels, winner.chief, max(lead, 1))
    if read.strength < 2:
        return stored
    primary = (
        stored.chief
        if read.chief & ~stored.chief == 0 and read.chief.bit_count() < 3
        else read.chief
    )
    return Typing(stored.coarse, stored.labels | read.labels, primary, 3)
