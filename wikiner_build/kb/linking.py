"""Carries the facts of English pages over to the pages of another wiki that correspond to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, find, matching, take_or, to_numpy
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.records import Coarse
from wikiner_build.base.titles import has_section, normalise_titles, without_qualifier
from wikiner_build.inventories import Inventories
from wikiner_build.kb.classes import SAME_TITLE, ClassTyper
from wikiner_build.kb.facts import FactKind, Facts, repeated, texts
from wikiner_build.kb.merge import add_classes, add_numbers, forward_relations, hierarchy_of
from wikiner_build.kb.runs import BATCH_ROWS
from wikiner_build.kb.store import Store
from wikiner_build.tables import Mappings

_NAMED = (Coarse.PER, Coarse.ORG, Coarse.LOC)
_LEAST_CITY_LETTERS = 5  # a shorter name is a common word in too many languages


class Pages(NamedTuple):
    """The articles of a wiki."""

    titles: pa.Array
    links: pa.Array  # to English pages, as written; empty for none
    wikidata: Ints  # 0 for none


@dataclass
class Linker:
    wiki: str
    english: Store
    mappings: Mappings
    title_classes: Callable[[pa.Array], Ints]  # what English titles say by themselves

    def __post_init__(self) -> None:
        self._inventories = Inventories(self.mappings)
        self._typer = ClassTyper(self.english, self.mappings, self._inventories)

    def counterparts(self, pages: Pages) -> tuple[Ints, pa.Array]:
        """Each page's English row or -1, and its English title or an empty one."""
        # A link to a section leads to the page of something else.
        titles = normalise_titles(pc.if_else(has_section(pages.links), "", pages.links))
        rows = self._through_redirects(self.english.rows(titles))
        with_id = np.flatnonzero(self.english.wikidata)
        ids, first = np.unique(self.english.wikidata[with_id], return_index=True)
        by_id = take_or(with_id[first], find(ids, pages.wikidata), -1)
        rows = np.where(by_id >= 0, by_id, rows)
        stored = self.english.titles.take(pa.array(rows, mask=rows < 0)).cast(pa.string())
        return rows, pc.coalesce(stored, titles)

    def of_counterparts(
        self, pages: Pages, rows: Ints, titles: pa.Array, typed: Bools
    ) -> Iterator[Facts]:
        """The pages that are `typed` already need no guess from their English titles."""
        yield hierarchy_of(self.english)
        facts = Facts()
        nodes = self._nodes(facts, pages.titles)
        untyped = np.flatnonzero((self._coarse(rows) == Coarse.UNKNOWN) & ~typed)
        guesses = self._classes_of_titles(titles.take(untyped))
        labels = texts(f"title:{Coarse(guess).name}" for guess in guesses[guesses > 0])
        facts.add(FactKind.CLASS, nodes[untyped[guesses > 0]], labels=labels)
        yield facts

        linked = np.flatnonzero(rows >= 0)
        linked = linked[np.argsort(nodes[linked])]  # so that the order of the dump does not matter
        node_of_row = np.zeros(len(self.english), np.uint64)
        node_of_row[rows[linked]] = nodes[linked]
        for batch in np.array_split(linked, len(linked) // BATCH_ROWS + 1):
            facts = self._classes_and_gender(nodes[batch], rows[batch])
            lacking = batch[pages.wikidata[batch] == 0]
            ids = self.english.wikidata[rows[lacking]]
            add_numbers(facts, FactKind.WIKIDATA, nodes[lacking], ids)
            owner, targets, names = forward_relations(self.english, rows[batch])
            here = node_of_row[targets] != 0
            heads, tails = nodes[batch][owner[here]], node_of_row[targets[here]]
            facts.add(FactKind.RELATION, heads, tails, names.filter(here))
            yield facts

    def of_same_titles(self, titles: pa.Array) -> Facts:
        """For titles that the English wiki has too, and that hardly mean something else there."""
        rows = self._through_redirects(self.english.rows(titles))
        kinds, typings = self._typer.typings(rows)
        paths = [self._inventories.paths("figer", typing.labels) for typing in typings]
        named = np.array([typing.coarse in _NAMED for typing in typings])[kinds]
        country, city = (
            np.array([f"/location/{kind}" in own for own in paths])[kinds]
            for kind in ("country", "city")
        )
        names = without_qualifier(titles)
        city &= to_numpy(pc.utf8_length(names)) >= _LEAST_CITY_LETTERS
        safe = named & (matching(names, " ") | country | city)
        facts = Facts()
        nodes = self._nodes(facts, titles.filter(safe))
        facts.add(FactKind.CLASS, nodes, labels=repeated(SAME_TITLE, len(nodes)))
        return self._classes_and_gender(nodes, rows[safe], facts)

    def _nodes(self, facts: Facts, titles: pa.Array) -> Keys:
        return facts.add_titles(repeated(self.wiki, len(titles)), titles)

    def _classes_and_gender(self, nodes: Keys, rows: Ints, facts: Facts | None = None) -> Facts:
        facts = facts or Facts()
        add_classes(facts, self.english, nodes, self.english.class_set[rows])
        add_numbers(facts, FactKind.GENDER, nodes, self.english.gender[rows])
        return facts

    def _through_redirects(self, rows: Ints) -> Ints:
        """A redirect with classes of its own is another thing than its target."""
        moves = take_or(self.english.class_set, rows, 0) == 0
        return np.where(moves, take_or(self.english.redirect, rows, -1), rows)

    def _coarse(self, rows: Ints) -> Ints:
        kinds, typings = self._typer.typings(rows)
        return np.array([typing.coarse for typing in typings], np.int8)[kinds]

    def _classes_of_titles(self, titles: pa.Array) -> Ints:
        guesses = self.title_classes(titles)
        placed = np.flatnonzero(matching(titles, r"^[^(]*, \p{Lu}[^(]*$") & (guesses == 0))
        regions = self.english.rows(pc.replace_substring_regex(titles.take(placed), "^.*, ", ""))
        guesses[placed[self._coarse(regions) == Coarse.LOC]] = Coarse.LOC
        return guesses
