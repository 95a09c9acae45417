"""The whole wiki's titles, redirects and types, in tables that workers map."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from wikiner_build.base.files import read_columns, write_columns
from wikiner_build.builder.stages.repeats import find_repeats
from wikiner_build.builder.stages.survey import read_casing, read_page_features, read_survey
from wikiner_build.inventories import Inventories
from wikiner_build.kb import Store
from wikiner_build.labelling.index.aliases import Aliases, kb_aliases, title_aliases
from wikiner_build.labelling.index.assembly import assemble_index, title_casing
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.index.page_classifier import PageFeatures, classify_pages
from wikiner_build.labelling.index.survey import Survey
from wikiner_build.labelling.index.titles import Titles
from wikiner_build.labelling.types.table import TypeTable
from wikiner_build.labelling.words.casing import Casing
from wikiner_build.labelling.words.naming import Naming
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.wiki.languages import is_self_taught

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


def read_capitals(build: Build) -> Casing:
    return Casing(**read_columns(_file(build, "capitals")))


def own_casing(build: Build) -> Casing:
    return Casing.merged(read_casing(build, n) for n in range(build.shard_count))


def _file(build: Build, name: str) -> Path:
    return build.folder("index") / f"{name}.arrow"


def _store(build: Build) -> Store | None:
    return Store(build.store) if build.store else None


def _naming(build: Build) -> Naming:
    return Naming(build.site.language, build.config.tables())


def _write(build: Build, name: str, columns: Mapping[str, Any]) -> Path:
    write_columns(_file(build, name), columns)
    return _file(build, name)


def _write_casing(build: Build, *more: Casing) -> list[Path]:
    shipped = build.config.tables().files(f"languages/{build.site.language}/types/casing.npz")
    own = (read_casing(build, n) for n in range(build.shard_count))
    casing = Casing.merged(chain(own, map(Casing.load, shipped[-1:]), more))
    capitals = _write(build, "capitals", vars(casing.of_names()))
    if not is_self_taught(build.site.language, build.config.tables()):
        casing = casing.telling()  # else a word that it lacks is judged by its letters
    return [_write(build, "casing", vars(casing)), capitals]


def _casing(build: Build) -> Outcome:
    """Where nouns have capitals, casing draws on the titles' types, and so is left to them."""
    return Outcome([] if _naming(build).nouns_have_capitals else _write_casing(build))


def _titles(build: Build) -> Outcome:
    def surveys() -> Iterator[Survey]:
        return (read_survey(build, shard) for shard in range(build.shard_count))

    def pages() -> Iterator[PageFeatures]:
        return (read_page_features(build, shard) for shard in range(build.shard_count))

    language, classify = build.site.language, None
    if build.config.types.from_pages and is_self_taught(language, build.config.tables()):
        classify = partial(classify_pages, pages, language, own_casing(build))
    parts = assemble_index(_store(build), surveys, classify, language, build.config)
    tables = {
        "titles": {"own_keys": parts.titles.own_keys, "own_titles": parts.titles.own_titles},
        "entities": parts.entities,
        "names": vars(parts.names),
        "types": vars(parts.types),
    }
    files = [_write(build, name, columns) for name, columns in tables.items()]
    if _naming(build).nouns_have_capitals:
        coarse = parts.types.coarse[parts.entities["type"]]
        files += _write_casing(build, title_casing(parts.titles, coarse))
    return Outcome(files, parts.counts)


def _stored_names(build: Build) -> Outcome:
    """The store's own index of names knows neither the language nor which redirects are names."""
    store, naming = _store(build), _naming(build)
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
    tables=["kb/*", "sorts.tsv", "spelling.npz"],
    settings=["types"],
    parts=len(PARTS),
)
