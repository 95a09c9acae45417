"""What the whole wiki knows of each title. Every array is mapped from disk."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, distinct, take_or
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.base.columnar.keysets import KeySet, contains
from wikiner_build.inventories import Inventories
from wikiner_build.labelling.index.aliases import Aliases, Origin
from wikiner_build.labelling.index.titles import Titles
from wikiner_build.labelling.types.table import TypeTable
from wikiner_build.labelling.words.casing import Casing


@dataclass
class Index:
    titles: Titles
    redirect: Ints  # per title: the entity that it stands for
    is_subtopic: Bools  # per title: it redirects to the page of another thing, and stays apart
    type: Ints  # per title
    noun: Keys  # per title: the key of the noun that best describes its page, or 0
    title_names: list[Aliases]  # from titles and redirects, and from the knowledge base
    noun_keys: Keys  # sorted
    noun_type: Ints
    types: TypeTable
    casing: Casing
    inventories: Inventories
    tally: Ints  # as in `Survey`, for the whole wiki

    @property
    def link_count(self) -> int:
        return int(self.tally[0])

    @property
    def is_caseless(self) -> bool:
        """Whether the wiki is written in a script without capitals."""
        return bool(self.tally[2] > self.tally[1])

    def coarse(self, types: Ints) -> Ints:
        return self.types.coarse.take(types)

    def subtype(self, types: Ints) -> Ints:
        return self.types.subtype.take(types)

    def gender(self, entities: Ints) -> Ints:
        """As the knowledge base has it; 0 if it is unknown."""
        known = self.titles.store.gender if self.titles.store else np.zeros(0, np.int8)
        return take_or(known, np.where(entities < len(known), entities, -1), 0)

    def noun_types(self, word_keys: Keys) -> Ints:
        """The type of each lower-case word as a noun; 0 if it is none."""
        return take_or(self.noun_type, self._nouns.find(word_keys), 0)

    @cached_property
    def _nouns(self) -> KeySet:
        return KeySet(self.noun_keys)

    def is_name_of(self, keys: Keys, entities: Ints) -> Bools:
        """Whether each name is a title, a redirect or a knowledge base's alias of its entity."""
        names = distinct(keys)
        found = [(table, *table.find(names)) for table in self.title_names]
        known = [
            pair_keys(self.redirect[table.entity[row]], names[name]) for table, name, row in found
        ]
        return contains(np.concatenate(known), pair_keys(entities, keys))

    def is_redirect(self, keys: Keys) -> Bools:
        """Whether each name is that of a redirect, and of no page."""
        moved, own = np.zeros((2, len(keys)), bool)
        for table in self.title_names:
            name, row = table.find(keys)
            title = table.entity[row]
            is_moved = self.redirect[title] != title
            moved[name[is_moved]] = True
            own[name[~is_moved & (table.origin[row] != Origin.KB_ALIAS)]] = True
        return moved & ~own

    def lookup(self, title_keys: Keys) -> tuple[Ints, Ints]:
        """The entity and the type of each title: -1 and 0 if it is unknown."""
        title = self.titles.find(title_keys)
        return take_or(self.redirect, title, -1), take_or(self.type, title, 0)

    def is_a(self, types: Ints, *figer_paths: str) -> Bools:
        wanted = {("figer", path) for path in figer_paths}
        numbers = (n for n, label in enumerate(self.inventories.labels) if label in wanted)
        return self.types.having(numbers).take(types)
