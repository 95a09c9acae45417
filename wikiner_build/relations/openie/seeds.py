"""The pairs that a search for paraphrases starts from: those of a phrase, or of a KB relation."""

import re
from pathlib import Path
from typing import Protocol

import numpy as np
import pyarrow as pa

from wikiner_build.arrays import Bools, Ints, places_of, to_numpy
from wikiner_build.corpus.reader import Corpus
from wikiner_build.errors import InputError, suggestion
from wikiner_build.exports.flat import codes_of
from wikiner_build.keys import Keys
from wikiner_build.keysets import contains
from wikiner_build.relations.facts import Facts
from wikiner_build.relations.names import RelationNames
from wikiner_build.relations.openie.gaps import MOST_WORDS, find_gaps
from wikiner_build.relations.openie.marked import marked_rows
from wikiner_build.relations.openie.words import Words
from wikiner_build.relations.origin import open_store


class Seeds(Protocol):
    name: str
    own_keys: Keys  # of the patterns that are the query itself

    def hold(self, gaps: pa.Table, backward: bool) -> Bools:
        """Which gaps show a seed: with its head on the left, or on the right if `backward`."""

    def testable(self, gaps: pa.Table, backward: bool) -> Bools:
        """Which gaps count against a pattern if they join no seed."""

    def none_found(self) -> InputError: ...


class PhraseSeeds:
    def __init__(self, phrase: str, words: Words) -> None:
        self.name = phrase = " ".join(phrase.split())
        # As it may be typed after reading the output: "X fell to Y".
        bare = re.sub(r"^X\b ?| Y$|\[\[|\]\]", "", phrase)
        forms = [bare, *(f"{word} {bare}" for word in words.of("auxiliary"))]
        gaps = find_gaps(marked_rows([f"[[X]] {form} [[Y]]" for form in forms], words), words)
        if 0 not in to_numpy(gaps["row"]):
            cause = f"a phrase has 1 to {MOST_WORDS} words, which stand between two names"
            raise InputError(f"cannot look for {phrase!r}", cause, 'give one such as "fall to"')
        self.own_keys: Keys = to_numpy(gaps["key"])

    def hold(self, gaps: pa.Table, backward: bool) -> Bools:
        return contains(self.own_keys, to_numpy(gaps["key"])) & (not backward)

    def testable(self, gaps: pa.Table, backward: bool) -> Bools:
        return np.ones(len(gaps), bool)

    def none_found(self) -> InputError:
        return InputError(
            f"cannot find paraphrases of {self.name!r}",
            "the phrase never occurs between two linked names of this corpus",
            "check the spelling, try a shorter phrase or a larger build, or for a relation of the "
            "knowledge base pass --relation NAME",
        )


class RelationSeeds:
    def __init__(self, relation: str, corpus: Corpus, words: Words, kb: Path | None) -> None:
        problem = f"cannot find patterns for the relation {relation!r}"
        store, names = open_store(corpus, kb), RelationNames(words.mappings)
        if store is None or not len(store.relation_ids):
            cause = "the build has no knowledge base with relations"
            raise InputError(problem, cause, "pass --kb STORE, or give a phrase in its place")
        self._facts = Facts.of_store(store, names)
        known = {_plain(name): name for name in self._facts.names}
        for spelling in store.relation_names[::2]:
            known.setdefault(_plain(spelling), names.of(spelling)[0])
            known.setdefault(_plain(spelling.partition(":")[2]), names.of(spelling)[0])
        if _plain(relation) not in known or not _plain(relation):
            named = sorted(name for name in self._facts.names if name in names.meanings)
            fix = suggestion(relation, named or self._facts.names[:50])
            raise InputError(problem, "the knowledge base has no such relation", fix)
        self.name = known[_plain(relation)]
        self.own_keys: Keys = np.zeros(0, np.uint64)
        self._relation = self._facts.names.index(self.name)
        spelt = map(names.of, store.relation_names[::2])
        outgoing = [name == self.name and way == turned for name, turned in spelt for way in (0, 1)]
        edges = places_of(np.array(outgoing), store.relation_ids)
        self._is_head = np.zeros(len(store) + 1, bool)  # the last is for unknown titles
        self._is_head[np.searchsorted(store.relation_offsets, edges, "right") - 1] = True

    def hold(self, gaps: pa.Table, backward: bool) -> Bools:
        place, relation, forward = self._facts.between(*self._ends(gaps, backward))
        return np.bincount(place[(relation == self._relation) & forward], minlength=len(gaps)) > 0

    def testable(self, gaps: pa.Table, backward: bool) -> Bools:
        """A KB that has no such fact about the head cannot tell that a pair is wrong."""
        return self._is_head[self._ends(gaps, backward)[0]]

    def _ends(self, gaps: pa.Table, backward: bool) -> list[Ints]:
        sides = (gaps[side].combine_chunks() for side in ("left", "right"))
        rows = [self._facts.rows(titles.dictionary)[codes_of(titles)] for titles in sides]
        return rows[::-1] if backward else rows

    def none_found(self) -> InputError:
        return InputError(
            f"cannot find patterns for the relation {self.name!r}",
            "none of its pairs stand side by side in a sentence of this corpus",
            "try another relation, or a larger build",
        )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
