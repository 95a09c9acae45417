"""What the source of some examples knows already, so that a new fact is a new one."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Bools, Ints, expand
from wikiner_build.base.columnar.keys import name_keys
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_sealed
from wikiner_build.corpus.reader import Corpus
from wikiner_build.kb.store import Store
from wikiner_build.relations.facts import RelationFacts
from wikiner_build.relations.folder import INFOBOX_FACTS, STORE, WORK, RelationCorpus
from wikiner_build.relations.infoboxes import read_facts
from wikiner_build.relations.names import RelationNames
from wikiner_build.relations.origin import open_store
from wikiner_build.tables import Mappings

_BLOCK = 1000  # pairs at a time: a name may stand for hundreds of titles


@dataclass(frozen=True)
class FactSource:
    """A store, or the file with the facts of the infoboxes."""

    place: Store | Path

    @cached_property
    def _facts(self) -> RelationFacts:
        names = RelationNames(Mappings())  # any will do, since no relation is asked for by name
        if isinstance(self.place, Store):
            return RelationFacts.of_store(self.place, names)
        return read_facts(self.place, names)

    def knows(self, titles: pa.Array) -> Bools:
        return self._facts.knows(self._facts.rows(titles))

    def relates_namesakes(self, heads: pa.Array, tails: pa.Array) -> Bools:
        """Whether it relates any two entities that have these titles among their names."""
        related = np.zeros(len(heads), bool)
        if isinstance(store := self.place, Store):
            for start in range(0, len(heads), _BLOCK):
                pair, first = expand(*_named(store, heads.slice(start, _BLOCK)))
                starts, ends = _named(store, tails.slice(start, _BLOCK))
                own, second = expand(starts[pair], ends[pair])
                at, _, _ = self._facts.between(store.name_rows[first[own]], store.name_rows[second])
                related[start + pair[own[at]]] = True
        return related


def _named(store: Store, titles: pa.Array) -> tuple[Ints, Ints]:
    """Their ranges in the name index, which has titles, short titles, redirects and aliases."""
    keys = name_keys(titles)
    return np.searchsorted(store.name_keys, keys), np.searchsorted(store.name_keys, keys, "right")


def source_of(examples: RelationCorpus, corpus: Corpus, kb: str | Path | None) -> FactSource:
    """`kb` says where the store lies, if it has moved."""
    problem, folder = f"cannot find the facts that {examples.folder} was made from", examples.folder
    if not (wanted := examples.manifest.get("store")):
        if not (folder / INFOBOX_FACTS).is_file():
            raise InputError(problem, f"{INFOBOX_FACTS} is gone", "run `relations build` again")
        return FactSource((folder / INFOBOX_FACTS).resolve())
    recorded = [folder / path for path in read_sealed(folder / WORK / STORE).get("store_paths", [])]
    for place in [kb] if kb else [*recorded, None]:  # None: the build's own
        with suppress(InputError):
            if (store := open_store(corpus, place)) and store.fingerprint == wanted:
                return FactSource(store)
    cause = f"{kb} is not their store" if kb else "their store has moved or changed"
    raise InputError(problem, cause, "name it with --kb STORE, or run `relations build` again")
