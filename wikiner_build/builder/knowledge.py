"""The store of a build: the user's, or one that is imported or derived among the work files."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, matching, take_or, to_numpy
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum, fingerprint, write_columns
from wikiner_build.builder.english_titles import EnglishTitles
from wikiner_build.builder.stages import parse
from wikiner_build.kb import SourceFile, Store, import_kb
from wikiner_build.kb.facts import FactKind, Facts, repeated
from wikiner_build.kb.importer import stores_by_wiki, write_store
from wikiner_build.kb.linking import Linker, Pages
from wikiner_build.kb.merge import add_numbers, facts_of
from wikiner_build.kb.page_tables import (
    LANGLINKS,
    PAGE_PROPS,
    PageValues,
    find_page_tables,
    read_values,
)
from wikiner_build.kb.store import ENGLISH
from wikiner_build.runner.driver import store_files
from wikiner_build.runner.imports import imported_files
from wikiner_build.runner.stage import Build
from wikiner_build.runner.workspace import Workspace

_TABLES = ("kb/*", "inventories/*", "languages/en/types/*")


@dataclass
class Knowledge:
    """What `--kb` names."""

    paths: list[Path]
    wiki: str
    workspace: Workspace
    jobs: int | None
    quiet: bool

    def __post_init__(self) -> None:
        self.page_tables = find_page_tables(self.paths, self.wiki)

    def disambiguations(self) -> Path | None:
        """A file with the ids of the pages that `page_props` marks. Its name identifies them."""
        if PAGE_PROPS not in self.page_tables:
            return None
        [table] = self.workspace.describe_inputs([self.page_tables[PAGE_PROPS]])
        path = self.workspace.sources.resolve() / f"disambiguations-{table['sha256'][:16]}.arrow"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            write_columns(path, {"ids": self._values(PAGE_PROPS, "disambiguation").ids})
        return path

    def store(self, plan: Callable[[], Build], parsed: Callable[[Build], Build]) -> Store | None:
        """`parsed` runs the first stage of what `plan` gives, for the pages' ids and titles."""
        if not self.paths:
            return None
        path = self.workspace.store
        if len(self.paths) == 1 and Store.is_store(self.paths[0]):
            path = self.paths[0]
        else:
            self._discard_if_damaged(path)
            if self.page_tables:
                self._derive(plan(), parsed)
            else:
                import_kb(self.paths, path, wiki=self.wiki, jobs=self.jobs, quiet=self.quiet)
        store = Store(path.resolve())
        store.require_wiki(self.wiki)
        self._require_sound(store.path)
        return store

    def _derive(self, plan: Build, parsed: Callable[[Build], Build]) -> None:
        stores, out = self._stores(), self.workspace.store
        described = self.workspace.describe_inputs(list(self.page_tables.values()))
        sources = {source for store in stores.values() for source in store.sources}
        sources |= {SourceFile(f["name"], f["bytes"], f["sha256"], "mediawiki") for f in described}
        files = imported_files(Path(__file__))
        files += [file for pattern in _TABLES for file in plan.config.tables().files(pattern)]
        request = fingerprint(
            plan.folder("parse").name,
            sorted(sources),
            [store.fingerprint for store in stores.values()],
            [checksum(file) for file in files],
        )
        if not Store.is_store(out) or Store(out).manifest["request"] != request:
            facts = self._facts(stores, lambda: parsed(plan))
            write_store(facts, self.wiki, sources, request, out)

    def _stores(self) -> dict[str, Store]:
        paths = [path for path in self.paths if path not in self.page_tables.values()]
        wikis, folder = [ENGLISH, self.wiki], self.workspace.sources
        for wiki in wikis:
            self._discard_if_damaged(folder / wiki)
        stores = stores_by_wiki(paths, folder, wikis, self.jobs, self.quiet)
        for store in stores.values():
            self._require_sound(store.path)
        if LANGLINKS in self.page_tables and ENGLISH not in stores:
            raise InputError(
                f"cannot use {self.page_tables[LANGLINKS]}",
                "it leads to English pages, and no --kb has their types",
                "add English DBpedia files or a store of enwiki with another --kb; "
                f"`wikiner-build fetch {self.wiki}` brings them",
            )
        return stores

    def _facts(self, stores: Mapping[str, Store], parsed: Callable[[], Build]) -> Iterator[Facts]:
        links = self._values(LANGLINKS, "en")
        if LANGLINKS in self.page_tables and not len(links.ids):
            problem = f"cannot use {self.page_tables[LANGLINKS]}"
            raise InputError(problem, "it has no link to an English page", "leave it out")
        build = parsed()
        pages = _pages(build, links, self._values(PAGE_PROPS, "wikibase_item"))
        facts = Facts()
        nodes = facts.add_titles(repeated(self.wiki, len(pages.titles)), pages.titles)
        add_numbers(facts, FactKind.WIKIDATA, nodes, pages.wikidata)
        yield facts

        ambiguous, own = _disambiguation_titles(build), stores.get(self.wiki)
        if own:
            yield from facts_of(own, untyped=own.rows(ambiguous))
        if self.wiki != ENGLISH and ENGLISH in stores:
            yield from _english_facts(build, pages, ambiguous, stores[ENGLISH], own)

    def _values(self, table: str, key: str) -> PageValues:
        if table not in self.page_tables:
            return PageValues(np.zeros(0, np.int64), pa.array([], pa.string()))
        return read_values(self.page_tables[table], key)

    def _discard_if_damaged(self, path: Path) -> None:
        if Store.is_store(path) and not self._is_sound(path):
            shutil.rmtree(path)

    def _require_sound(self, path: Path) -> None:
        if not self._is_sound(path):
            fix = "copy it again, or delete it and import its sources again"
            raise InputError(f"cannot use the store {path}", "one of its files is damaged", fix)

    def _is_sound(self, path: Path) -> bool:
        try:
            store = Store(path)
        except InputError:
            return False
        checksums = [file["sha256"] for file in self.workspace.describe_inputs(store_files(store))]
        return fingerprint(store.wiki, checksums) == store.fingerprint


def _pages(build: Build, links: PageValues, items: PageValues) -> Pages:
    shards = (parse.read_article_pages(build, n) for n in range(build.shard_count))
    pages = pa.concat_tables(shard.select(["article_id", "title"]) for shard in shards)

    def values(table: PageValues) -> pa.Array:
        places = pc.index_in(pages["article_id"], pa.array(table.ids)).combine_chunks()
        return table.values.take(places).fill_null("")

    ids = values(items)
    numbers = pc.if_else(matching(ids, r"^[Qq]\d{1,9}$"), pc.utf8_slice_codeunits(ids, 1), "0")
    return Pages(pages["title"].combine_chunks(), values(links), to_numpy(numbers.cast(pa.int32())))


def _disambiguation_titles(build: Build) -> pa.Array:
    others = (parse.read_other_pages(build, n) for n in range(build.shard_count))
    marked = (shard.filter(pc.field("reason") == parse.DISAMBIGUATION) for shard in others)
    return pa.concat_tables(marked)["title"].combine_chunks()


def _english_facts(
    build: Build, pages: Pages, ambiguous: pa.Array, english: Store, own: Store | None
) -> Iterator[Facts]:
    def typed(titles: pa.Array) -> Bools:
        sets = take_or(own.class_set, own.rows(titles), 0) if own else np.zeros(len(titles))
        return sets > 0

    mappings = build.config.tables()
    linker = Linker(build.site.wiki, english, mappings, EnglishTitles(mappings).classes)
    rows, counterparts = linker.counterparts(pages)
    yield from linker.of_counterparts(pages, rows, counterparts, typed(pages.titles))

    shared = [pages.titles]
    for shard in range(build.shard_count):
        targets = parse.read_articles(build, shard).targets.cast(pa.string())
        shared.append(targets.filter(english.rows(targets) >= 0))
    titles = pa.chunked_array(shared).unique()
    settled = pa.concat_arrays([pages.titles.filter(matching(counterparts, ".")), ambiguous])
    yield linker.of_same_titles(
        titles.filter(~to_numpy(pc.is_in(titles, settled)) & ~typed(titles))
    )
