"""Downloads a wiki's dump and a knowledge base."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from wikiner_build.base.errors import InputError
from wikiner_build.wiki.fetching import sources
from wikiner_build.wiki.fetching import wanted as wishes
from wikiner_build.wiki.fetching.choosing import choose
from wikiner_build.wiki.fetching.client import (
    CONTACT_VARIABLE,
    MOST_CONNECTIONS,
    TRY_ELSEWHERE,
    Client,
    user_agent,
)
from wikiner_build.wiki.fetching.sources import Archive, Listed
from wikiner_build.wiki.fetching.transfer import Download, download_all, free_bytes


@dataclass
class FetchReport:
    dumps: list[Path] = field(default_factory=list)  # in dump order
    kb: list[Path] = field(default_factory=list)
    sizes: dict[Path, int] = field(default_factory=dict)  # of both, in bytes
    dates: dict[str, str] = field(default_factory=dict)  # by wiki or knowledge base
    layout: str | None = None
    parts: int = 0  # of the whole dump
    missing: int = 0  # the bytes that were not here yet
    free: int = 0  # on the disk, before the download


def fetch(
    names: str | Iterable[str],
    out: str | Path,
    *,
    date: str | None = None,
    parts: int | None = None,
    layout: str | None = None,
    mirror: str | None = None,
    dbpedia_mirror: str | None = None,
    contact: str | None = None,
    connections: int = 2,
    dump_only: bool = False,
    dry_run: bool = False,
    quiet: bool = False,
) -> FetchReport:
    """`names` are any of a wiki, "dbpedia" and "wikidata". See `docs/reference/dumps.md`."""
    wanted, out = wishes.read_names(names), Path(out)
    date, layouts = wishes.read_date(date), wishes.read_layouts(layout)
    mirror, dbpedia_mirror = wishes.read_mirror(mirror), wishes.read_mirror(dbpedia_mirror)
    _check_options(wanted, out, date, parts, layout, connections)
    from_wikimedia = bool(wanted.wiki or wanted.wikidata)
    if not from_wikimedia:
        dbpedia_mirror = dbpedia_mirror or mirror
    base = mirror or sources.WIKIMEDIA
    agent = user_agent(
        contact or os.environ.get(CONTACT_VARIABLE),
        required=from_wikimedia and base == sources.WIKIMEDIA,
    )

    report = FetchReport()
    dumps: list[Listed] = []
    kb: list[Listed] = []
    with closing(Client(agent, quiet)) as client:
        if wanted.wiki:
            archive = Archive(client, base, wanted.wiki, layouts)
            release = choose(archive, date, out, trial=parts is not None)
            report.dates[wanted.wiki], report.layout = release.date, release.layout
            dumps, report.parts = release.files[:parts], len(release.files)
            if wanted.links_to_english and not dump_only:
                kb += sources.page_tables(client, base, wanted.wiki, release.date)
        linked = bool(kb)
        if wanted.wikidata:
            archive = Archive(client, base, "wikidata", (sources.WIKIDATA_LAYOUT,))
            # Wikidata is dumped on other days than the wikis.
            own_date = date if not wanted.wiki or date == wishes.LATEST else None
            release = choose(archive, own_date, out)
            report.dates["wikidata"] = release.date
            kb += release.files
        if wanted.dbpedia or linked:
            report.dates["dbpedia"] = sources.DBPEDIA_RELEASE
            kinds = sources.DBPEDIA_KINDS if wanted.dbpedia else ("types", "redirects")
            language, server = wanted.dbpedia or "en", dbpedia_mirror or sources.DBPEDIA
            kb += sources.dbpedia_files(client, server, language, kinds)
        files = [_sized(client, file, out) for file in dumps + kb]
        report.dumps, report.kb = ([out / file.name for file in group] for group in (dumps, kb))
        report.sizes = {file.path: file.size for file in files}
        report.missing, report.free = sum(file.missing() for file in files), free_bytes(out)
        if not dry_run:
            download_all(client, files, out, connections, quiet)
    return report


def _check_options(
    wanted: wishes.Wanted,
    out: Path,
    date: str | None,
    parts: int | None,
    layout: str | None,
    connections: int,
) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"cannot fetch into {out}", "it is no folder", "choose a folder")
    if not 1 <= connections <= MOST_CONNECTIONS:
        cause = f"Wikimedia allows one address {MOST_CONNECTIONS}"
        fix = f"give a number from 1 to {MOST_CONNECTIONS}"
        raise InputError(f"cannot use {connections} connections", cause, fix)
    if parts is not None and parts < 1:
        raise InputError(f"cannot take {parts} parts", "that is nothing", "give 1 or more")
    if (parts or layout) and not wanted.wiki:
        problem = f"cannot use {'--parts' if parts else '--layout'}"
        raise InputError(problem, "it is about a wiki's dump", "name a wiki, or leave it out")
    if date and not (wanted.wiki or wanted.wikidata):
        cause = f"DBpedia is always taken from its release {sources.DBPEDIA_RELEASE}"
        raise InputError("cannot use --date", cause, "leave it out")


def _sized(client: Client, file: Listed, out: Path) -> Download:
    size = file.size or client.size(file.url)
    if not size or size < 0:
        cause = "it is listed, but the server does not have it yet"
        raise InputError(f"cannot fetch {file.url}", cause, TRY_ELSEWHERE)
    return Download(file.url, out / file.name, size, file.algorithm, file.digest)
