"""What a build's knowledge base, or else its infoboxes, says of the two names around a gap."""

import re
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Bools, Ints, places_of, to_numpy
from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.corpus.flat import codes_of
from wikiner_build.corpus.reader import Corpus
from wikiner_build.relations import infoboxes
from wikiner_build.relations.facts import RelationFacts
from wikiner_build.relations.names import IGNORED, RelationNames
from wikiner_build.relations.openie.gaps import sides
from wikiner_build.relations.origin import capitalises_titles, chosen_store, parsed_shards
from wikiner_build.tables import Mappings

_MOST_LISTED = 50


class Knowledge:
    """A `label` is twice a relation's number, and one more if X is its head."""

    def __init__(
        self,
        corpus: Corpus,
        kb: list[Path],
        mappings: Mappings,
        scratch: Path,
        jobs: int | None,
        quiet: bool,
    ) -> None:
        """The facts that `relations build` would take. They are valid while `scratch` is."""
        self._names = names = RelationNames(mappings, corpus.manifest["language"])
        if store := chosen_store(corpus, kb, scratch, jobs, quiet):
            self._facts = RelationFacts.of_store(store, names)
            self._source = "the knowledge base has"
            return
        parsed, capitalise = parsed_shards(corpus), capitalises_titles(corpus)
        shards = [scratch / f"{n}.fields" for n in range(len(corpus.files))]
        for number, path in enumerate(shards):
            infoboxes.write_fields(path, parsed[number], names, capitalise)
        if not infoboxes.join_fields(scratch / "facts", shards):
            cause = "no knowledge base is in use, and no infobox of the dump has a link"
            raise InputError("found no relations", cause, "pass --kb PATH, or give a phrase")
        self._facts = infoboxes.read_facts(scratch / "facts", names)
        self._source = "the build's infoboxes have"

    def relation(self, typed: str) -> int:
        """The label of a relation, typed as its name or as one of its spellings."""
        held = [name for name in self._facts.names if name != IGNORED]
        known = {name: name for name in held}
        for name in held:
            for spelling in (name, *self._names.spellings.get(name, ())):
                full = spelling.removeprefix("^")
                for form in (full, full.partition(":")[2]):
                    known.setdefault(form, name)
        plain = {_plain(form): name for form, name in reversed(known.items()) if _plain(form)}
        if name := plain.get(_plain(typed), ""):
            return 2 * self._facts.names.index(name) + 1
        if near := get_close_matches(_plain(typed), plain, n=1):
            fix = f"did you mean {plain[near[0]]!r}?"
        else:
            named = [name for name in held if name in self._names.meanings]
            fix = suggestion(typed, named or held[:_MOST_LISTED])
        problem = f"cannot find patterns for the relation {typed!r}"
        raise InputError(problem, f"{self._source} no such relation", fix)

    def name(self, label: int) -> str:
        return self._facts.names[label // 2]

    def is_symmetric(self, label: int) -> bool:
        return self.name(label) in self._names.symmetric

    def ends(self, gaps: pa.Table, backward: bool) -> list[Ints]:
        """The rows of X and of Y."""
        ends = (gaps[side].combine_chunks() for side in sides(backward))
        return [self._facts.rows(titles.dictionary)[codes_of(titles)] for titles in ends]

    def between(self, gaps: pa.Table, backward: bool) -> tuple[Ints, Ints]:
        """The gap and the label of each fact."""
        place, relation, forward = self._facts.between(*self.ends(gaps, backward))
        x, y = (to_numpy(gaps[f"{side}_class"])[place] for side in sides(backward))
        suit = self._facts.suit(relation, forward, x, y)
        return place[suit], (2 * relation + forward)[suit]

    def holders(self, label: int) -> Bools:
        """Which rows are the X of such a fact. The last is for unknown titles."""
        facts = self._facts
        this_way = (facts.forward == label % 2) | facts.symmetric
        edges = places_of((facts.relation == label // 2) & this_way, facts.edges.ids)
        holds = np.zeros(len(facts.edges.keys) + 1, bool)
        holds[np.searchsorted(facts.edges.offsets, edges, "right") - 1] = True
        return holds


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
