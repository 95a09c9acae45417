"""From the raw classes of a store to types: the knowledge bases vote, on many sets at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    distinct,
    expand,
    find,
    run_starts,
    to_numpy,
)
from wikiner_build.base.records import Coarse
from wikiner_build.inventories import Inventories, Typing
from wikiner_build.kb.hierarchy import NOTABLE, Reached, ancestor_rules, reach_rules
from wikiner_build.kb.rules import KBS, ClassRule, check_classes, read_rules
from wikiner_build.kb.store import Store
from wikiner_build.tables import Mappings, Row

SAME_TITLE = "link:same-title"  # marks classes that came from an English page of the same title
_BATCH = 50_000  # class sets decided at once, which bounds memory
_SURE_STEPS = 2  # a row further up the hierarchy is only a hint

# Factors for a rule's `primary`. A page has one notable type and one infobox, but any number of
# other classes.
_SUPPORT_NOTABLE, _SUPPORT_INFOBOX, _SUPPORT_OTHER, _SUPPORT_HINT = 1000, 30, 4, 1


@dataclass(frozen=True)
class Reason:
    """A row of a table that gives a page a label."""

    inventory: str  # "conll" for the coarse class
    label: str
    raw_class: str  # the page's class: the row's own, or one below it
    row: Row


class _Claims(NamedTuple):
    """What the rules say of some class sets. Sorted by set, and a set's weightiest come last."""

    sets: Ints  # positions in the batch
    classes: Ints  # positions in `_Classes.ids`
    rules: Ints
    strengths: Ints
    notable: Bools

    def only(self, wanted: Ints | Bools) -> "_Claims":
        return _Claims._make(column[wanted] for column in self)


class _Classes(NamedTuple):
    ids: Ints  # sorted
    notable: Bools
    reached: Reached


class ClassTyper:
    """Types the rows of a store by the tables in `mappings/kb/`."""

    def __init__(
        self, store: Store, mappings: Mappings, inventories: Inventories | None = None
    ) -> None:
        self._store = store
        self._same_title: int = pc.index(store.class_names, SAME_TITLE).as_py()
        self._inventories = inventories = inventories or Inventories(mappings)
        self._rules = rules = read_rules(mappings, inventories)
        if mappings.user_folder:
            check_classes(rules, store)
        self._above_offsets, self._above = ancestor_rules(rules)
        self._kb = np.array([KBS.index(rule.kb) for rule in rules])
        self._coarse = np.array([rule.coarse for rule in rules], np.int64)
        self._strength = np.array([rule.strength for rule in rules])
        self._primary = np.array([rule.primary for rule in rules])

        # Rules with the same labels are of one kind.
        kinds = {bits: n for n, bits in enumerate(dict.fromkeys(rule.labels for rule in rules))}
        self._kind = np.array([kinds[rule.labels] for rule in rules])
        self._width = 8 * (len(inventories.labels) // 64 + 1)
        words = b"".join(bits.to_bytes(self._width, "little") for bits in kinds)
        self._words = np.frombuffer(words, np.uint64).reshape(len(kinds), -1)

    def class_sets(self, rows: Ints) -> Ints:
        """Each row's own set, or else that of the page it redirects to. Row -1 has none."""
        store = self._store
        sets = np.where(rows < 0, 0, store.class_set[rows])
        lacking = np.flatnonzero((sets == 0) & (rows >= 0))
        sets[lacking] = store.class_set[store.redirect[rows[lacking]]]
        return sets

    def typings(self, rows: Ints) -> tuple[Ints, list[Typing]]:
        """For each row a position in a list of distinct typings, whose first is the empty one."""
        sets = self.class_sets(rows)
        wanted = np.flatnonzero(np.bincount(sets))
        classes = self._classes_in(wanted)
        position = np.zeros(len(self._store.set_offsets), np.int32)
        numbers = {bytes(8 + 2 * self._width): 0}
        for first in range(0, len(wanted), _BATCH):
            batch = wanted[first : first + _BATCH]
            packed = self._decide(self._claims(batch, classes), len(batch))
            weak = self._are_by_title(batch)
            packed[weak, 0] = np.minimum(packed[weak, 0], packed[weak, 0] >> 2 << 2 | 1)
            keys = packed.view(f"V{8 + 2 * self._width}").ravel().tolist()
            position[batch] = [numbers.setdefault(key, len(numbers)) for key in keys]
        return position[sets], list(map(self._unpack, numbers))

    def explain(self, row: int) -> list[Reason]:
        """The rows that won the vote on the coarse class, and then one row for each label."""
        sets = self.class_sets(np.array([row]))
        classes = self._classes_in(sets)
        claims = self._claims(sets, classes)
        coarse, _ = self._vote(claims, 1)
        names = self._store.class_names.take(classes.ids).to_pylist()

        def spelt_out(claims: _Claims) -> list[tuple[str, ClassRule]]:
            pairs = zip(claims.classes, claims.rules, strict=True)
            return [(names[raw_class], self._rules[rule]) for raw_class, rule in pairs]

        voters = {
            rule.kb: Reason("conll", rule.coarse.name, raw_class, rule.row)
            for raw_class, rule in spelt_out(claims)
        }
        voters = {kb: r for kb, r in voters.items() if Coarse[r.label] == coarse[0]}
        labels = {
            (name, path): Reason(name, path, raw_class, rule.row)
            for raw_class, rule in spelt_out(self._upheld(claims, coarse)[0])
            for name in self._inventories.names
            for path in self._inventories.paths(name, rule.labels)
        }
        return [reason for _, reason in (*sorted(voters.items()), *sorted(labels.items()))]

    def _members(self, sets: Ints) -> tuple[Ints, Ints]:
        owner, at = expand(self._store.set_offsets[sets], self._store.set_offsets[sets + 1])
        return owner, self._store.set_classes[at]

    def _are_by_title(self, sets: Ints) -> Ints:
        """The positions of the sets that are no more than a hint, whatever their classes."""
        if self._same_title < 0:
            return sets[:0]
        owner, classes = self._members(sets)
        return owner[np.flatnonzero(classes == self._same_title)]

    def _classes_in(self, sets: Ints) -> _Classes:
        used = np.zeros(len(self._store.class_names), bool)
        for first in range(0, len(sets), _BATCH):
            used[self._members(sets[first : first + _BATCH])[1]] = True
        ids = np.flatnonzero(used)
        notable = to_numpy(pc.starts_with(self._store.class_names.take(ids), NOTABLE))
        return _Classes(ids, notable, reach_rules(self._store, ids, self._rules))

    def _claims(self, sets: Ints, classes: _Classes) -> _Claims:
        owner, ids = self._members(sets)
        members, reached = np.searchsorted(classes.ids, ids), classes.reached
        member, at = expand(reached.offsets[members], reached.offsets[members + 1])
        owner, members, rules = owner[member], members[member], reached.rules[at]
        strengths = np.where(reached.steps[at] > _SURE_STEPS, 1, self._strength[rules])
        claims = _Claims(owner, members, rules, strengths, classes.notable[members])

        below, at = expand(self._above_offsets[rules], self._above_offsets[rules + 1])
        general = distinct(owner[below] << 32 | self._above[at])
        specific = find(general, owner << 32 | rules) < 0
        claims = claims.only(specific & (self._coarse[rules] != Coarse.UNKNOWN))
        weight = claims.strengths << 1 | claims.notable
        return claims.only(np.argsort(claims.sets << 32 | weight << 28 | claims.rules))

    def _vote(self, claims: _Claims, size: int) -> tuple[Ints, Ints]:
        """Each set's coarse class and strength. A KB votes with its weightiest claim."""
        chosen = np.full((size, len(KBS)), -1)
        np.maximum.at(chosen, (claims.sets, self._kb[claims.rules]), np.arange(len(claims.sets)))
        voters = chosen[chosen >= 0]
        cells = claims.sets[voters], self._coarse[claims.rules[voters]]
        votes, weightiest = np.zeros((2, size, len(Coarse)), np.int64)
        np.add.at(votes, cells, claims.strengths[voters])
        np.maximum.at(weightiest, cells, voters)
        coarse = np.argmax(votes << 32 | weightiest, axis=1)
        backing = votes.max(axis=1)
        disputed = votes.sum(axis=1) - backing > 1
        return coarse, np.minimum(backing - disputed, 3)

    def _upheld(self, claims: _Claims, coarse: Ints) -> tuple[_Claims, Ints]:
        """The claims whose labels hold, and the support for each one's kind.

        They agree with the vote, and are no lone hint beside something better: Freebase calls
        anyone who read an audiobook a musical artist, and an army a business.
        """
        claims = claims.only(self._coarse[claims.rules] == coarse[claims.sets])
        weights = self._primary[claims.rules] * np.select(
            [claims.notable, claims.strengths == 1, self._kb[claims.rules] == KBS.index("dbpedia")],
            [_SUPPORT_NOTABLE, _SUPPORT_HINT, _SUPPORT_INFOBOX],
            _SUPPORT_OTHER,
        )
        _, kind = np.unique(claims.sets << 32 | self._kind[claims.rules], return_inverse=True)
        support = np.bincount(kind, weights).astype(np.int64)[kind]
        hint = (claims.strengths == 1) & ~claims.notable
        has_better = np.zeros(len(coarse), bool)
        has_better[claims.sets[~hint & (weights > 0)]] = True
        holds = ~(hint & (np.bincount(kind)[kind] == 1) & has_better[claims.sets])
        return claims.only(holds), support[holds]

    def _decide(self, claims: _Claims, size: int) -> NDArray[np.uint64]:
        """One row of words for each set: coarse class and strength, labels, and primary labels."""
        coarse, strength = self._vote(claims, size)
        claims, support = self._upheld(claims, coarse)
        labels, primary = np.zeros((2, size, self._words.shape[1]), np.uint64)
        starts = np.flatnonzero(run_starts(claims.sets))
        words = self._words[self._kind[claims.rules]]
        best = np.maximum.reduceat(support << 32 | np.arange(len(support)), starts) & 0xFFFFFFFF
        labels[claims.sets[starts]] = np.bitwise_or.reduceat(words, starts)
        primary[claims.sets[starts]] = words[best]
        return np.column_stack([(coarse << 2 | strength).astype("<u8"), labels, primary])

    def _unpack(self, key: bytes) -> Typing:
        labels = int.from_bytes(key[8 : 8 + self._width], "little")
        primary = int.from_bytes(key[8 + self._width :], "little")
        return Typing(Coarse(key[0] >> 2), labels, primary, key[0] & 3)
