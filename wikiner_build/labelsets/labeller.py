"""Gives the mentions of a shard the labels of a set, and judges its sentences anew."""

import pickle
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, count_in, matching, take_or, to_numpy
from wikiner_build.base.columnar.keys import Keys, mixed, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.corpus.flat import Flat, codes_of, places_in
from wikiner_build.corpus.reader import Corpus
from wikiner_build.labelsets.file import Condition, Label, read_label_set
from wikiner_build.labelsets.profiles import Profiler, set_keys
from wikiner_build.labelsets.terms import Terms
from wikiner_build.labelsets.types import CONCEPT, QUOTED, Catalogue, prefix_of
from wikiner_build.labelsets.verdicts import IN_DOUBT, NO_LABEL, Evidence, Judge, types_of
from wikiner_build.labelsets.words import head_words, is_quoted

_KINDS = ["name", "concept", "date", "number"]  # noun phrases and pronouns get no tag
_NAME_DOUBTS = ["doubtful_name", "unexplained_name", "untyped_link"]
_REMEMBERED_VERDICTS = 1 << 18


class Labelled(NamedTuple):
    label: Ints  # per mention: a place in the set's labels, NO_LABEL or IN_DOUBT
    is_sure: Bools  # per mention: it is no name, or its span and class or its entity are trusted
    stray: Ints  # the tokens of terms that lie in no mention, and may deserve a label
    complete: Bools  # per sentence: no name is unsure and no text is lost
    decided: Bools  # per sentence: it has no stray term, and no mention IN_DOUBT

    def packed(self) -> bytes:
        """About a byte for each mention."""
        return zlib.compress(pickle.dumps(self), 1)

    @staticmethod
    def unpacked(packed: bytes) -> "Labelled":
        return Labelled(*pickle.loads(zlib.decompress(packed)))


def spelt_labels(labels: Sequence[Label], catalogue: Catalogue, problem: str) -> list[Label]:
    def spelt(conditions: Sequence[Condition], label: Label) -> tuple[Condition, ...]:
        where = f"{problem}, label {label.name!r}" if label.name else problem
        return tuple(tuple(catalogue.spelt(name, where) for name in each) for each in conditions)

    return [Label(one.name, spelt(one.types, one), spelt(one.excepted, one)) for one in labels]


class Labeller:
    """`name` is a file or a shipped set."""

    def __init__(self, corpus: Corpus, name: str | Path) -> None:
        label_set, catalogue = read_label_set(name), Catalogue(corpus)
        self.name = label_set.name
        self.rules = spelt_labels(label_set.labels, catalogue, f"cannot use the label set {name}")
        self.labels, types = [label.name for label in self.rules], types_of(self.rules)
        self._inventories, self._least = catalogue.inventories, corpus.least_confidence
        self._nouns = [name for name in types if prefix_of(name) == "noun"]
        self.profiler = Profiler(catalogue, types, label_set.folder)
        parts = [
            (rows.select(["title", "terms"]), profile)
            for rows, profile in self.profiler.scan(corpus, ["terms"])
        ]
        self._judge = lru_cache(_REMEMBERED_VERDICTS)(Judge(self.rules, self.profiler.meaning))
        keys = np.concatenate([string_keys([]), *(string_keys(rows["title"]) for rows, _ in parts)])
        order = np.argsort(keys)
        self._keys = keys[order]
        self._profile = np.concatenate([np.zeros(0, np.int32), *(own for _, own in parts)])[order]
        as_concept = [
            self._judge(Evidence(CONCEPT, frozenset(), each))[0]
            if each.coarse == CONCEPT or (each.coarse is None and each.types)
            else NO_LABEL
            for each in self.profiler.profiles
        ]
        self._terms = Terms((rows, np.array(as_concept)[own]) for rows, own in parts)

    @property
    def columns(self) -> list[str]:
        """What it reads of the corpus, as `read_rows` takes it."""
        fields = ["start", "end", "entity", "kind", "form", "confidence", "coarse", "pruned_by"]
        own = [f"mentions.{name}" for name in (*fields, *self._inventories)]
        return ["article_id", "tokens", "complete", "doubt", *own]

    def __call__(self, flat: Flat) -> Labelled:
        """`flat` must hold whole articles."""
        label, by_entity = self._verdicts(flat)
        is_name = flat.has("kind", ["name"])
        trusted = to_numpy(flat.field("confidence")) >= np.float32(self._least)
        is_sure = ~is_name | trusted & to_numpy(flat.field("coarse").is_valid())
        # A link to a genre has no class, and needs none if the set has a label for genres.
        settled = ~is_sure & by_entity
        label[is_name & ~settled & ~to_numpy(flat.field("coarse").is_valid())] = NO_LABEL
        complete = to_numpy(flat.rows["complete"]) | self._are_mended(flat, label, is_sure, settled)
        stray = self._terms.strays(flat, label)
        decided = ~flat.holds(label == IN_DOUBT)
        decided[np.searchsorted(flat.offsets, stray, "right") - 1] = False
        return Labelled(label, is_sure | settled, stray, complete, decided)

    def _are_mended(self, flat: Flat, label: Ints, is_sure: Bools, settled: Bools) -> Bools:
        doubt = to_numpy(pc.is_in(flat.rows["doubt"], pa.array(_NAME_DOUBTS)))
        # Such a noun may hide a name, as "Richter scale" does.
        nouns = np.flatnonzero(flat.has("kind", ["concept", "nominal"]) & (label < 0))
        capital = matching(flat.vocabulary, r"\p{Lu}").take(flat.words)
        unsure = ~is_sure & ~settled
        unsure[nouns[count_in(capital, flat.start[nouns], flat.end[nouns]) > 0]] = True
        return np.asarray(doubt & flat.holds(settled) & ~flat.holds(unsure))

    def _verdicts(self, flat: Flat) -> tuple[Ints, Bools]:
        """Mentions that agree in all that counts are judged once."""
        kind, entity = places_in(flat.field("kind"), _KINDS), flat.field("entity")
        profile = take_or(self._profile, first_rows(self._keys, string_keys(entity.dictionary)), 0)
        profile = take_or(profile, codes_of(entity), 0)
        words = pc.binary_join_element_wise("noun:", pc.utf8_lower(flat.vocabulary), "")
        noun = to_numpy(pc.index_in(words, pa.array(self._nouns, pa.string())).fill_null(-1))
        quoted = is_quoted(flat)
        before = flat.start - 1 - quoted
        before[before < flat.offsets[flat.sentence]] = -1
        near = [take_or(noun, take_or(flat.words, at, -1), -1) for at in (before, head_words(flat))]
        coded = [flat.field(name) for name in ("coarse", "form", "pruned_by")]

        fine = np.sum([set_keys(flat.field(name), name) for name in self._inventories], axis=0)
        keys = fine
        for column in (kind, profile, quoted, *near, *map(codes_of, coded)):
            keys = mixed(pair_keys(column, keys))
        rows = np.flatnonzero(kind >= 0)
        first, group = grouped(keys[rows])
        first = rows[first]
        own = self._fine_types(flat, first, fine[first])
        nouns, verdicts = [*self._nouns, ""], []
        for at, types, its_class, its_form, rule in zip(
            first.tolist(),
            own,
            *(column.take(first).to_pylist() for column in coded),
            strict=True,
        ):
            shown = [*([its_form.upper()] if its_form else []), *[QUOTED] * int(quoted[at])]
            evidence = Evidence(
                CONCEPT if _KINDS[kind[at]] == "concept" else its_class,
                types.union(shown),
                self.profiler.profiles[profile[at]],
                nouns[near[0][at]],
                nouns[near[1][at]],
                rule,
            )
            verdicts.append(self._judge(evidence))
        label, by_entity = np.full(len(kind), NO_LABEL, np.int16), np.zeros(len(kind), bool)
        label[rows], by_entity[rows] = np.array(verdicts, np.int16).reshape(-1, 2)[group].T
        return label, by_entity

    def _fine_types(self, flat: Flat, mentions: Ints, keys: Keys) -> list[frozenset[str]]:
        first, group = grouped(keys)
        lists = [flat.field(name).take(mentions[first]).to_pylist() for name in self._inventories]
        sets = [
            frozenset(
                f"{name}:{p}"
                for name, paths in zip(self._inventories, row, strict=True)
                for p in paths
            )
            for row in zip(*lists, strict=True)
        ]
        return [sets[number] for number in group.tolist()]
