"""Finds the files and stores behind the user's paths, and tells their formats by content."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wikiner_build.base.compression import compression_of, read_chunks
from wikiner_build.base.errors import InputError
from wikiner_build.kb import dbpedia, freebase, wikidata
from wikiner_build.kb.facts import KbFormat
from wikiner_build.kb.store import Store

SOURCES: tuple[KbFormat, ...] = (*dbpedia.SOURCES, *freebase.SOURCES, *wikidata.SOURCES)
WHAT_IS_READ = "give DBpedia's N-Triples, Freebase's RDF dump or Wikidata's JSON dump"
_HEAD_BYTES = 1 << 16
_UNKNOWN = "it starts with no triple of DBpedia's or Freebase's, and no Wikidata entity"
_BY_ID = "which only `run --kb` reads, beside the dump and with .sql in its name"
_SIGNS = {
    "`langlinks`": f"it is a table of page ids, {_BY_ID}",
    "`page_props`": f"it is a table of page ids, {_BY_ID}",
    "\0": "it is not UTF-8 text",
    "<mediawiki": "it is a dump of a wiki, not of a knowledge base",
    "wikidata.org/entity/": "it is Wikidata's RDF, and only its JSON is read",
    "@prefix": "it is Turtle with prefixes, not one whole triple per line",
}


@dataclass
class Inputs:
    files: dict[Path, KbFormat] = field(default_factory=dict)
    stores: dict[Path, Store] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # the cause, by file


def find_inputs(paths: Sequence[Path], out: Path) -> Inputs:
    """A file that the user named must be readable. Others in a folder are skipped."""
    inputs = Inputs()
    for named in paths:
        for path in _walk(named, {out.resolve()}):
            if Store.is_store(path):
                inputs.stores[path.resolve()] = Store(path)
            elif isinstance(source := _source_of(path), KbFormat):
                inputs.files[path.resolve()] = source
            elif path == named:
                raise source
            else:
                inputs.skipped[str(path)] = source.cause
    return inputs


def files_behind(paths: Iterable[Path]) -> Iterator[Path]:
    return (file for path in paths for file in _walk(path, set()))


def head_of(path: Path) -> str:
    start = b""
    for _, chunk in read_chunks(path):
        start += chunk
        if len(start) >= _HEAD_BYTES:
            break
    return start[:_HEAD_BYTES].decode("utf-8-sig", "replace")


def _walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    if not path.is_dir() or Store.is_store(path):
        yield path
        return
    seen.add(path.resolve())
    try:
        children = sorted(path.iterdir())
    except OSError as error:
        raise InputError(f"cannot read {path}", str(error.strerror), "check its rights") from None
    for child in children:
        if not child.name.startswith(".") and child.resolve() not in seen:
            yield from _walk(child, seen)


def _source_of(path: Path) -> KbFormat | InputError:
    """The format, or why there is none. Damage is raised: such a file is never just skipped."""
    try:
        compression_of(path)
    except InputError as error:
        return error
    head = head_of(path)
    for source in SOURCES:
        if source.recognises(head):
            return source
    cause = next((cause for sign, cause in _SIGNS.items() if sign in head), _UNKNOWN)
    return InputError(f"cannot import {path}", cause, WHAT_IS_READ)
