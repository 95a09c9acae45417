"""The types that a label set can name: their spelling, hierarchy and meaning in one build."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple

import pyarrow as pa

from wikiner_build.base.errors import InputError
from wikiner_build.corpus.entities import TYPE_SCHEMA, TYPES, read_side_table
from wikiner_build.corpus.mentions import MentionForm
from wikiner_build.corpus.reader import Corpus
from wikiner_build.corpus.schema import CLASSES

CONCEPT, QUOTED = "CONCEPT", "QUOTED"
# What a mention shows by itself. Nothing more could be learnt about it.
PLAIN = (*CLASSES, CONCEPT, QUOTED, *(form.name for form in MentionForm if form))
KBS = ("dbpedia", "wikidata", "freebase", "freebase-profession", "wikidata-occupation")
OF_PAGES = ("noun", "category", "infobox", "title", "titles")
_PREFIXES = {"dbo": "dbpedia", "wd": "wikidata"}
_ADDRESS = re.compile(r"https?://(?:www\.)?(dbpedia|wikidata)\.org/\w+/")
_TOPS = ("/person", "/organization", "/location", "/other")
_NEAR_MISS = {"dbpedia": 0.75, "freebase": 0.93}  # Freebase has many types that no table lists


class Meaning(NamedTuple):
    coarse: str | None = None
    implies: frozenset[str] = frozenset()  # the fine types that say more than the class


def prefix_of(name: str) -> str:
    return name.partition(":")[0]


def specific(fine_types: Iterable[str]) -> frozenset[str]:
    return frozenset(name for name in fine_types if name.partition(":")[2] not in _TOPS)


class Catalogue:
    def __init__(self, corpus: Corpus) -> None:
        self.inventories = corpus.inventories()
        table = pa.concat_tables(read_side_table(corpus, TYPES, TYPE_SCHEMA.names))
        names, self._implies = table["type"].to_pylist(), table["implies"]
        self._row = {name: row for row, name in enumerate(names)}
        self._coarse = dict(zip(names, table["coarse"].to_pylist(), strict=True))
        self._parents: dict[str, list[str]] = dict(
            zip(names, table["parents"].to_pylist(), strict=True)
        )
        self._children = defaultdict(list)
        for name, parents in self._parents.items():
            for parent in parents:
                self._children[parent].append(name)
        self._spellings = {name.lower(): name for name in (*names, *PLAIN)}

    def meaning(self, name: str) -> Meaning:
        if name not in self._row:
            return Meaning()
        return Meaning(self._coarse[name], specific(self._implies[self._row[name]].as_py()))

    def below(self, name: str) -> set[str]:
        return reached([name], self._children)

    def telling(self, wanted: Iterable[str]) -> set[str]:
        """The classes that show an entity to be something other than the `wanted` ones.

        `Person` shows nothing but a class, and `MusicalWork` leaves `Album` open.
        """
        coarse, open_ones = self._coarse, reached(wanted, self._parents)
        return {
            name
            for name, parents in self._parents.items()
            if coarse[name] and name not in open_ones and coarse[name] in map(coarse.get, parents)
        }

    def spelt(self, typed: str, problem: str) -> str:
        """A type as the build spells it, from the ways in which a person may."""
        prefix, colon, name = _ADDRESS.sub(r"\1:", typed.strip()).partition(":")
        prefix, name = prefix.strip().lower(), name.strip()
        prefix = _PREFIXES.get(prefix, prefix)
        if prefix in (*self.inventories, "freebase") and not name.startswith("profession:"):
            name = "/" + name.strip("/")
        if prefix in ("freebase", "wikidata") and re.match("profession:|occupation:", name):
            prefix, _, name = f"{prefix}-{name}".partition(":")
        whole = f"{prefix}{colon}{name}"
        if prefix in OF_PAGES and name:
            return whole if prefix == "titles" else whole.lower().replace("_", " ")
        if known := self._spellings.get(whole.lower()):
            return known
        if prefix.startswith("wikidata") and re.fullmatch(r"[Qq]\d+", name):
            return f"{prefix}:{name.upper()}"
        return self._unknown(typed, whole, problem)

    def _unknown(self, typed: str, whole: str, problem: str) -> str:
        """A near miss is a typing error. Any other class may be one that this build lacks."""
        prefix, _, name = whole.lower().rpartition(":")
        cause = f"{typed!r} is no type that the build knows"
        if prefix.startswith("wikidata"):
            raise InputError(problem, cause, "give the class's number, as in wikidata:Q188451")
        tails = {key.rpartition(":")[2]: known for key, known in reversed(self._spellings.items())}
        tails |= {v.rpartition("/")[2]: v for v in self._row if prefix_of(v) == "figer"}
        own = {
            k.rpartition(":")[2]: v for k, v in self._spellings.items() if prefix_of(k) == prefix
        }
        if near := get_close_matches(name, own or tails, 1, _NEAR_MISS.get(prefix, 0.7)):
            raise InputError(problem, cause, f"did you mean {(own or tails)[near[0]]!r}?")
        if prefix in KBS and name.strip("/"):
            logging.getLogger("wikiner_build").warning(f"{cause}, so it tags nothing")
            return whole
        prefixes = ", ".join(f"{each}:" for each in (*KBS[:3], *self.inventories, *OF_PAGES))
        fix = f"give one of {', '.join(PLAIN)}, or a name after one of {prefixes}"
        raise InputError(problem, cause, f"{fix} ({TYPES} lists them)")


def reached(names: Iterable[str], steps: Mapping[str, list[str]]) -> set[str]:
    found = new = set(names)
    while new := {far for near in new for far in steps.get(near, ())} - found:
        found = found | new
    return found
