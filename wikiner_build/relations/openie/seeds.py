"""The pairs that a search for paraphrases starts from: those of a phrase, or of a KB relation."""

import re
from typing import Protocol

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Bools, to_numpy
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.errors import InputError
from wikiner_build.relations.openie.gaps import MOST_WORDS, find_gaps
from wikiner_build.relations.openie.knowledge import Knowledge
from wikiner_build.relations.openie.marked import marked_rows
from wikiner_build.relations.openie.words import FunctionWords


class Seeds(Protocol):
    name: str
    label: int | None  # of the relation in the KB
    symmetric: bool
    is_narrow: bool  # it says more than any relation, as "son of" does
    own_keys: Keys  # of the patterns that are the query itself

    def hold(self, gaps: pa.Table, backward: bool) -> Bools:
        """Which gaps show a seed: with its head on the left, or on the right if `backward`."""

    def testable(self, gaps: pa.Table, backward: bool) -> Bools:
        """Which gaps count against a pattern if they join no seed."""

    def none_found(self) -> InputError: ...


class PhraseSeeds:
    def __init__(self, phrase: str, words: FunctionWords) -> None:
        self.name = phrase = " ".join(phrase.split())
        # As it may be typed after reading the output: "X fell to Y".
        bare = re.sub(r"^X\b ?| Y$|\[\[|\]\]", "", phrase)
        forms = [bare, *(f"{word} {bare}" for word in words.of("auxiliary"))]
        gaps = find_gaps(marked_rows([f"[[X]] {form} [[Y]]" for form in forms], words), words)
        if 0 not in to_numpy(gaps["row"]):
            cause = f"a phrase has 1 to {MOST_WORDS} words, which stand between two names"
            raise InputError(f"cannot look for {phrase!r}", cause, 'give one such as "fall to"')
        self.own_keys: Keys = to_numpy(gaps["key"])
        self.label: int | None = None
        self.symmetric = False
        self.is_narrow = not set(bare.lower().split()).isdisjoint(words.of("narrow"))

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
    def __init__(self, label: int, knowledge: Knowledge) -> None:
        self.name = knowledge.name(label)
        self.label: int | None = label
        self.symmetric, self.is_narrow = knowledge.is_symmetric(label), False
        self.own_keys: Keys = np.zeros(0, np.uint64)
        self._knowledge = knowledge
        self._is_head, self._is_tail = map(knowledge.holders, (label, label ^ 1))

    def hold(self, gaps: pa.Table, backward: bool) -> Bools:
        place, label = self._knowledge.between(gaps, backward)
        return np.bincount(place[label == self.label], minlength=len(gaps)) > 0

    def testable(self, gaps: pa.Table, backward: bool) -> Bools:
        """A KB that has no such fact about either end cannot tell that a pair is wrong."""
        head, tail = self._knowledge.ends(gaps, backward)
        return self._is_head[head] & self._is_tail[tail]

    def none_found(self) -> InputError:
        return InputError(
            f"cannot find patterns for the relation {self.name!r}",
            "none of its pairs stand side by side in a sentence of this corpus",
            "try another relation, or a larger build",
        )
