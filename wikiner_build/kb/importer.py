"""The import from end to end: pieces, assembly, and putting the stores in place."""

import re
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import (
    Paths,
    as_paths,
    checksum,
    exclusive,
    fingerprint,
    read_json,
    read_sealed,
    write_json,
    write_sealed,
)
from wikiner_build.base.outputs import Output
from wikiner_build.kb.assemble import assemble
from wikiner_build.kb.facts import EXAMPLES, Facts
from wikiner_build.kb.inputs import WHAT_IS_READ, Inputs, find_inputs
from wikiner_build.kb.merge import facts_of
from wikiner_build.kb.pieces import CUTS, SUMMARY, Extraction, extract, stamp, write_piece
from wikiner_build.kb.report import FileReport, ImportReport
from wikiner_build.kb.store import (
    COLUMN_FILES,
    ENGLISH,
    FORMAT,
    MANIFEST,
    SourceFile,
    Store,
    or_links,
    write_columns,
)

WORK_FOLDER = ".kb-import"
DEFAULT_WIKI = ENGLISH


def import_kb(
    paths: Paths,
    out: str | Path,
    *,
    wiki: str | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> ImportReport:
    """Makes the store `out` from files, folders and other stores.

    Without `wiki`, the store is for the wiki of a merged store, or else of most DBpedia titles, or
    else for enwiki. The same call again resumes, or does nothing if the store is up to date.
    """
    out = Path(out)
    wiki = None if wiki is None else wiki_name(wiki)
    inputs = find_inputs(as_paths(paths), out)
    wiki = wiki or next((store.wiki for store in inputs.stores.values()), None)
    _require_stores_of(inputs, [str(wiki)])
    return _Import(inputs, out, jobs, quiet).run({wiki: out})[0]


def import_wikis(
    paths: Paths,
    out: str | Path,
    wikis: Iterable[str],
    *,
    jobs: int | None = None,
    quiet: bool = False,
) -> list[ImportReport]:
    """Makes a store for each wiki, such as `out/frwiki`, and reads the input once."""
    out, names = Path(out), list(dict.fromkeys(map(wiki_name, wikis)))
    if Store.is_store(out):
        cause = "it is a store, and each wiki needs a folder in it"
        raise InputError(f"cannot write the stores in {out}", cause, "name a new folder")
    inputs = find_inputs(as_paths(paths), out)
    _require_stores_of(inputs, names)
    return _Import(inputs, out, jobs, quiet).run({name: out / name for name in names})


def stores_by_wiki(
    paths: Sequence[Path], folder: Path, wikis: list[str], jobs: int | None, quiet: bool
) -> dict[str, Store]:
    """Of the wikis that the input speaks of. Raw files are read once, into stores in `folder`."""
    inputs = find_inputs(paths, folder.parent)  # what is derived from them lies beside it
    _require_stores_of(inputs, wikis)
    stores = {store.wiki: store for store in inputs.stores.values()}
    if not inputs.files and len(stores) == len(inputs.stores):
        return stores
    job, record = _Import(inputs, folder, jobs, quiet), folder / "absent.json"
    requests = {wiki: job.request(wiki) for wiki in wikis}
    outs = {w: folder / w for w in wikis if read_sealed(record).get(w) != requests[w]}
    folder.mkdir(exist_ok=True)
    try:
        # On a copy, since an import lets go of the stores that it has merged.
        replace(job, inputs=replace(inputs)).run(dict(outs))
    except _NothingUsableError:
        if not any(job.is_current(wiki, out) for wiki, out in outs.items()):
            raise
    found = {wiki: Store(out) for wiki, out in outs.items() if job.is_current(wiki, out)}
    write_sealed(record, {wiki: requests[wiki] for wiki in wikis if wiki not in found})
    return found


def write_store(
    parts: Iterable[Facts], wiki: str, sources: Iterable[SourceFile], request: str, out: Path
) -> None:
    """A store of facts that come from no file of their own. `request` identifies them."""
    scratch = out / WORK_FOLDER / "assembly"
    manifest = _write_columns([], parts, wiki, scratch) | _listed(sources)
    _put_in_place(scratch / "columns", out, manifest | {"most": wiki, "request": request})


def _write_columns(
    pieces: list[Path], more: Iterable[Facts], wiki: str, scratch: Path
) -> dict[str, Any]:
    """Gives what the manifest says of them."""
    shutil.rmtree(scratch, ignore_errors=True)
    for facts in more:
        pieces = [*pieces, scratch / "merged" / str(len(pieces))]
        write_piece(pieces[-1], facts)
    with write_columns(scratch / "columns") as columns:
        counts = assemble(pieces, wiki, columns, scratch)
    return {
        "format": FORMAT,
        "wiki": wiki,
        "fingerprint": fingerprint(wiki, [checksum(columns.folder / f) for f in COLUMN_FILES]),
        "sizes": {name: (columns.folder / name).stat().st_size for name in COLUMN_FILES},
        "report": {"counts": counts, "files": [], "merged": [], "other_wikis": []},
    }


def _listed(sources: Iterable[SourceFile]) -> dict[str, Any]:
    return {"sources": [source._asdict() for source in sorted(sources)]}


def wiki_name(wiki: str) -> str:
    """The database name, from "frwiki", "fr" or "fr.wikipedia.org"."""
    name = wiki.strip().lower().removesuffix(".wikipedia.org").replace("-", "_")
    if not re.fullmatch(r"[a-z][a-z0-9_]+", name):
        fix = "use one like enwiki, and repeat --wiki for several"
        raise InputError(f"unknown wiki {wiki!r}", "it is no database name", fix)
    return name if "wik" in name else f"{name}wiki"


def _require_stores_of(inputs: Inputs, wikis: list[str]) -> None:
    for store in inputs.stores.values():
        if store.wiki not in wikis:
            store.require_wiki(wikis[0])


class _NothingUsableError(InputError):
    """The input is sound, and says nothing about the articles of a wiki."""


@dataclass
class _Import:
    inputs: Inputs
    home: Path  # holds the work folder
    jobs: int | None
    quiet: bool

    def run(self, outs: dict[Any, Path]) -> list[ImportReport]:
        """`outs` has each wiki's folder. A single wiki may be None, and is then inferred."""
        stale = {wiki: out for wiki, out in outs.items() if not self.is_current(wiki, out)}
        try:
            if stale:
                self._make_alone(stale, tuple(sorted(filter(None, outs))))
        except OSError as error:
            fix = "check the path, its rights and the free space, and run the same command again"
            raise InputError(f"cannot write the store {self.home}", str(error), fix) from None
        return [
            ImportReport.of(Store(out), self.inputs.skipped, up_to_date=wiki not in stale)
            for wiki, out in outs.items()
        ]

    def request(self, wiki: str | None) -> str:
        stores = [store.fingerprint for store in self.inputs.stores.values() if store.wiki == wiki]
        return fingerprint(sorted(map(stamp, self.inputs.files)), sorted(stores))

    def is_current(self, wiki: str | None, out: Path) -> bool:
        # Whether the wiki was named or inferred does not matter, as long as it is the same one.
        with suppress(InputError):
            saved = Store(out).manifest
            same_wiki = saved["wiki"] == (wiki or saved["most"])
            return bool(same_wiki and saved["request"] == self.request(wiki))
        return False

    def _make_alone(self, outs: dict[str | None, Path], wikis: tuple[str, ...]) -> None:
        for out in outs.values():
            _require_free(out)
        (self.home / WORK_FOLDER).mkdir(parents=True, exist_ok=True)
        problem = f"cannot write the store {self.home}"
        with exclusive(self.home / WORK_FOLDER / "lock", problem, "import"):
            failures = self._make(outs, wikis)
        shutil.rmtree(self.home / WORK_FOLDER, ignore_errors=True)
        if failures:
            with suppress(OSError):
                self.home.rmdir()  # only if it is empty
            raise failures[0]

    def _make(self, outs: dict[str | None, Path], wikis: tuple[str, ...]) -> list[InputError]:
        stamps = {path: stamp(path) for path in self.inputs.files}
        extractions = self._extract(())
        titles = _titles_by_wiki(extractions)
        most = min(titles, key=lambda name: (-titles[name], name), default=DEFAULT_WIKI)
        extractions += self._extract(wikis or (most,))
        if changed := [path for path in stamps if stamp(path) != stamps[path]]:
            fix = "leave it alone while the import runs, and run the same command"
            raise InputError(f"cannot import {changed[0]}", "it changed during the import", fix)

        failures: list[InputError] = []
        for wiki, out in outs.items():  # one wiki without titles must not cost the others
            try:
                manifest = self._assemble(extractions, wiki or most)
            except _NothingUsableError as error:
                failures.append(error)
                continue
            manifest["report"]["assumed"] = not wiki and not titles
            manifest |= {"most": most, "request": self.request(wiki)}
            # Windows cannot replace a mapped file, and `out` may be an input.
            self.inputs.stores = {p: s for p, s in self.inputs.stores.items() if s.wiki != wiki}
            _put_in_place(self.home / WORK_FOLDER / "assembly" / "columns", out, manifest)
        return failures

    def _extract(self, wikis: tuple[str, ...]) -> list[Extraction]:
        """Reads the multilingual files for some wikis; without wikis, the other files."""
        work = self.home / WORK_FOLDER
        extractions = [
            Extraction(path, source, wikis, work / fingerprint(stamp(path), wikis, CUTS))
            for path, source in self.inputs.files.items()
            if source.multilingual == bool(wikis)
        ]
        if extractions:
            extract(extractions, self.jobs, self.quiet, " ".join(["import", *wikis]))
        return extractions

    def _assemble(self, extractions: list[Extraction], wiki: str) -> dict[str, Any]:
        """Writes the columns in the work folder, and gives their manifest."""
        pieces = [piece for extraction in extractions for piece in extraction.pieces()]
        stores = {path: store for path, store in self.inputs.stores.items() if store.wiki == wiki}
        merged = (facts for store in stores.values() for facts in facts_of(store))
        manifest = _write_columns(pieces, merged, wiki, self.home / WORK_FOLDER / "assembly")
        counts = manifest["report"]["counts"]

        files = [_file_report(extraction) for extraction in extractions]
        found = set(_titles_by_wiki([e for e in extractions if not e.source.multilingual]))
        if not any(count for what, count in counts.items() if what != "titles"):
            raise self._nothing_usable(extractions, files, wiki, found)
        sources = {source for store in stores.values() for source in store.sources} | {
            SourceFile(e.path.name, e.path.stat().st_size, e.sha256(), e.source.kb)
            for e in extractions
        }
        manifest["report"] |= {
            "files": [asdict(file) for file in files],
            "merged": [path.name for path in stores],
            "other_wikis": sorted(found - {wiki}),
        }
        return manifest | _listed(sources)

    def _nothing_usable(
        self, extractions: list[Extraction], files: list[FileReport], wiki: str, found: set[str]
    ) -> InputError:
        problem = f"nothing to import for {wiki}"
        if found and wiki not in found:
            cause = f"the titles in the input belong to {', '.join(sorted(found))}"
            return _NothingUsableError(
                problem, cause, f"give the files for {wiki}{or_links(wiki, found)}"
            )
        causes = dict.fromkeys(e.source.lacking.format(wiki=wiki) for e in extractions)
        skipped = [f"{name}: {why}" for name, why in self.inputs.skipped.items()]
        cause = "; ".join(causes) or "there is no file of a knowledge base"
        fix = "check --wiki, and give a file that ties facts to its articles"
        details = "\n    ".join([cause, *map(str, files), *skipped])
        return _NothingUsableError(problem, details, fix if extractions else WHAT_IS_READ)


def _require_free(out: Path) -> None:
    """A folder with a work folder is a store in the making."""
    if not out.exists() or Store.is_store(out) or (out / WORK_FOLDER).is_dir():
        return
    if not out.is_dir() or any(out.iterdir()):
        cause = "it exists, and is neither a store nor an empty folder"
        raise InputError(f"cannot write the store {out}", cause, "name a new folder")


def _titles_by_wiki(extractions: Sequence[Extraction]) -> Counter[str]:
    titles: Counter[str] = Counter()
    for extraction in extractions:
        for piece in extraction.pieces():
            titles.update(read_json(piece / SUMMARY)["wikis"])
    return titles


def _file_report(extraction: Extraction) -> FileReport:
    summaries = [read_json(piece / SUMMARY) for piece in extraction.pieces()]
    lines, facts, malformed = (
        sum(summary[name] for summary in summaries) for name in ("lines", "facts", "malformed")
    )
    examples = [line for summary in summaries for line in summary["examples"]][:EXAMPLES]
    return FileReport(extraction.path.name, extraction.source.kb, lines, facts, malformed, examples)


def _put_in_place(columns: Path, out: Path, manifest: dict[str, Any]) -> None:
    write_json(columns / MANIFEST, manifest)
    store = Output(out, "kb import", WORK_FOLDER, lambda: [MANIFEST, *COLUMN_FILES], MANIFEST)
    shutil.rmtree(store.staging, ignore_errors=True)  # of a run that was killed
    store.work.mkdir(parents=True, exist_ok=True)
    columns.rename(store.staging)
    store.publish()
    shutil.rmtree(store.work, ignore_errors=True)
