"""The whole wiki's titles, redirects and types, in tables that workers map."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, is_in, matching
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.files import read_columns, write_columns
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.base.titles import follow_redirects
from wikiner_build.builder.stages.repeats import find_repeats
from wikiner_build.builder.stages.survey import read_casing, read_survey
from wikiner_build.inventories import Inventories
from wikiner_build.kb import ClassTyper, Store
from wikiner_build.labelling.index.aliases import Aliases, kb_aliases, title_aliases
from wikiner_build.labelling.index.building import IndexBuilder, own_keys
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.index.titles import Titles
from wikiner_build.labelling.types import Nouns
from wikiner_build.labelling.types.table import TypeNumbers, TypeTable, read_sorts
from wikiner_build.labelling.words.casing import Casing
from wikiner_build.labelling.words.naming import Naming
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.tables import Mappings

_NAME_TABLES = ("names", "stored_names")


@lru_cache(maxsize=1)
def open_index(build: Build) -> Index:
    return Index(
        title_names=[Aliases(**read_columns(_file(build, name))) for name in _NAME_TABLES],
        titles=Titles(_store(build), **read_columns(_file(build, "titles"))),
        types=TypeTable(**read_columns(_file(build, "types"))),
        casing=Casing(**read_columns(_file(build, "casing"))),
        inventories=Inventories(build.config.tables()),
        **read_columns(_file(build, "entities")),
    )


def own_casing(build: Build) -> Casing:
    return Casing.merged(read_casing(build, n) for n in range(build.shard_count))


def _file(build: Build, name: str) -> Path:
    return build.folder("index") / f"{name}.arrow"


def _store(build: Build) -> Store | None:
    return Store(build.store) if build.store else None


def _stored_types(
    store: Store | None, mappings: Mappings, inventories: Inventories, numbers: TypeNumbers
) -> Ints:
    if not store:
        return np.zeros(0, np.int32)
    sets, typings = ClassTyper(store, mappings, inventories).typings(np.arange(len(store)))
    return numbers.of(typings)[sets] * (store.class_set > 0)  # a redirect may be another thing


def _title_casing(titles: Titles, coarse: Ints) -> Casing:
    typed = np.flatnonzero(coarse != Coarse.UNKNOWN)
    texts = titles.texts(typed)
    word = matching(texts, r"^\pL\p{Ll}+$")
    keys = string_keys(pc.utf8_lower(texts.filter(word)))
    return Casing.of_titles(keys, is_in(coarse[typed[word]], NO_ENTITY))


def _write(build: Build, name: str, columns: Mapping[str, Any]) -> Path:
    write_columns(_file(build, name), columns)
    return _file(build, name)


def _write_casing(build: Build, *more: Casing) -> Path:
    shipped = build.config.tables().files(f"languages/{build.site.language}/types/casing.npz")
    own = (read_casing(build, n) for n in range(build.shard_count))
    casing = Casing.merged(chain(own, map(Casing.load, shipped[-1:]), more))
    return _write(build, "casing", vars(casing.telling()))


def _casing(build: Build) -> Outcome:
    """Where nouns have capitals, casing draws on the titles' types, and so is left to them."""
    naming = Naming(build.site.language, build.config.tables())
    return Outcome([] if naming.nouns_have_capitals else [_write_casing(build)])


def _titles(build: Build) -> Outcome:
    store, shards, mappings = _store(build), range(build.shard_count), build.config.tables()
    inventories = Inventories(mappings)
    sorts = read_sorts(mappings, inventories)
    numbers = TypeNumbers(sorts.values())
    evidence = IndexBuilder(
        store, own_keys((read_survey(build, n) for n in shards), store), numbers
    )
    for shard in shards:
        evidence.add(read_survey(build, shard))
    titles, redirect = evidence.titles(), evidence.redirects()
    stored = _stored_types(store, mappings, inventories, numbers)
    shipped = (
        _stored_types(store, Mappings(), inventories, numbers) if mappings.user_folder else stored
    )
    # What the user's own rows have changed is meant, whatever the page says.
    types = evidence.types(redirect, stored, stored != shipped, build.config.types.from_pages)
    everyone = np.arange(len(redirect), dtype=np.int32)
    loops = np.count_nonzero((evidence.step != redirect) & (redirect == everyone))
    is_subtopic = evidence.subtopics(redirect, types)
    redirect = follow_redirects(np.where(is_subtopic, everyone, evidence.step))
    types = np.where(types[redirect] == Coarse.UNKNOWN, types, types[redirect])
    naming = Naming(build.site.language, mappings)
    names = title_aliases(titles.own_titles, titles.stored, naming)
    listed = Nouns(build.site.language, mappings, inventories).typings
    nouns = {form: listed[noun] for form, noun in naming.inflected(listed).items()}
    noun_keys = string_keys([noun.replace(" ", "") for noun in nouns])
    order = np.argsort(noun_keys)
    tables = {
        "titles": {"own_keys": titles.own_keys, "own_titles": titles.own_titles},
        "entities": {
            "redirect": redirect,
            "is_subtopic": is_subtopic,
            "tally": evidence.tally,
            "type": types,
            "noun": evidence.noun,
            "noun_keys": noun_keys[order],
            "noun_type": numbers.of(nouns.values())[order],
        },
        "names": vars(Aliases.merged(names)),
        "types": vars(TypeTable.of(numbers.typings, len(sorts), inventories)),
    }
    files = [_write(build, name, columns) for name, columns in tables.items()]
    if naming.nouns_have_capitals:
        coarse = np.array([typing.coarse for typing in numbers.typings])[types]
        files.append(_write_casing(build, _title_casing(titles, coarse)))
    ignored = {"in a loop": int(loops), "to another thing": int(is_subtopic.sum())}
    return Outcome(files, {"redirects ignored": Counter(ignored)})


def _stored_names(build: Build) -> Outcome:
    """The store's own index of names knows neither the language nor which redirects are names."""
    store, naming = _store(build), Naming(build.site.language, build.config.tables())
    names = (
        chain(title_aliases(store.titles, 0, naming), kb_aliases(store, naming)) if store else ()
    )
    return Outcome([_write(build, "stored_names", vars(Aliases.merged(names)))])


PARTS = (_titles, _stored_names, _casing, find_repeats)


def _index(build: Build, task: Task) -> Outcome:
    return PARTS[task.number](build)


STAGE = Stage(
    "index",
    _index,
    tables=["kb/*", "sorts.tsv"],
    settings=["types"],
    parts=len(PARTS),
)
