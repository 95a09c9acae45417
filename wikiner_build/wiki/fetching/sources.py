"""Where Wikimedia and DBpedia keep their files, and how they say that a set is whole."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date as Day
from datetime import timedelta
from itertools import chain

import msgspec

from wikiner_build.base.errors import InputError
from wikiner_build.wiki.fetching.client import TRY_ELSEWHERE, Client

WIKIMEDIA = "https://dumps.wikimedia.org"
DBPEDIA = "https://downloads.dbpedia.org/repo/dbpedia"
DBPEDIA_RELEASE = "2022.12.01"  # the last with these names
_DBPEDIA_FILES = {
    "types": "mappings/instance-types/{0}/instance-types_lang={1}_specific.ttl.bz2",
    "redirects": "generic/redirects/{0}/redirects_lang={1}.ttl.bz2",
    "relations": "mappings/mappingbased-objects/{0}/mappingbased-objects_lang={1}.ttl.bz2",
}
DBPEDIA_KINDS = tuple(_DBPEDIA_FILES)
DATE = r"[0-9]{4}-?[0-9]{2}-?[0-9]{2}"


@dataclass(frozen=True)
class Listed:
    """A file as a server lists it."""

    folder: str  # its address
    name: str
    algorithm: str | None = None
    digest: str | None = None
    size: int | None = None

    @property
    def url(self) -> str:
        return f"{self.folder}/{self.name}"


@dataclass(frozen=True)
class ServerLayout:
    name: str
    roots: tuple[str, ...]  # where servers keep the dated folders of `{name}`
    separator: str  # within a date
    listing: str  # the file under a date that names the others; it may have a `{date}` of its own
    read: Callable[[str, str], list[Listed]]  # its folder and text; nothing if unfinished


@dataclass(frozen=True)
class Release:
    layout: str
    date: str  # YYYYMMDD, of the files
    files: list[Listed]  # in dump order


class _File(msgspec.Struct):
    size: int | None = None
    sha1: str | None = None
    md5: str | None = None


class _Job(msgspec.Struct):
    status: str = ""
    files: dict[str, _File] = {}


class _Status(msgspec.Struct):
    jobs: dict[str, _Job]


def _read_status(*jobs: str) -> Callable[[str, str], list[Listed]]:
    """A dump's job lists the parts of a large wiki, or the one file of a small one, and indexes."""

    def read(folder: str, text: str) -> list[Listed]:
        listed = msgspec.json.decode(text, type=_Status).jobs
        wanted = [listed.get(name, _Job()) for name in jobs]
        files = [
            Listed(folder, name, "sha1" if file.sha1 else "md5", file.sha1 or file.md5, file.size)
            for job in wanted
            for name, file in job.files.items()
            if "multistream-index" not in name
        ]
        done = all(job.status == "done" for job in wanted)
        return files if done and all(file.digest for file in files) else []

    return read


def _read_sums(algorithm: str, ending: str) -> Callable[[str, str], list[Listed]]:
    def read(folder: str, text: str) -> list[Listed]:
        files = {}
        for line in filter(None, map(str.strip, text.splitlines())):
            # A line that is passed over would be a part that is missing in silence.
            if not (found := re.fullmatch(r"([0-9a-fA-F]{40,64})\s+\*?(?:\./)?(.+)", line)):
                raise ValueError(f"{line[:40]!r} is not a checksum and a name")
            files[found[2]] = Listed(folder, found[2], algorithm, found[1])
        return [file for name, file in files.items() if name.endswith(ending)]

    return read


# The first has smaller parts, and fewer pages that are no articles.
WIKI_LAYOUTS = (
    ServerLayout(
        "classic", ("{name}",), "", "dumpstatus.json", _read_status("articlesmultistreamdump")
    ),
    ServerLayout(
        "export",
        ("other/mediawiki_content_current/{name}",),
        "-",
        "xml/bzip2/SHA256SUMS",
        _read_sums("sha256", ".xml.bz2"),
    ),
)
TABLES_LAYOUT = ServerLayout(
    "tables", ("{name}",), "", "dumpstatus.json", _read_status("langlinkstable", "pagepropstable")
)
# A file's line is added when the file is whole. Many dates have only other dumps.
WIKIDATA_LAYOUT = ServerLayout(
    "json",
    ("wikidatawiki/entities", "other/wikibase/wikidatawiki"),
    "",
    "wikidata-{date}-sha1sums.txt",
    _read_sums("sha1", "-all.json.bz2"),
)
_LONGEST_LAG = 7  # days by which a weekly dump's files may be dated after their folder


@dataclass(frozen=True)
class Archive:
    """The dated dumps of one wiki, or of Wikidata, on one server."""

    client: Client
    base: str
    name: str
    layouts: tuple[ServerLayout, ...]

    def on(self, date: str) -> Iterator[Release]:
        """Those whose folder or files have the date."""
        for layout, root in self._roots():
            yield from self._releases(layout, root, date)
            for earlier in self._dates(root) if "{date}" in layout.listing else ():
                if _days_before(date, _LONGEST_LAG) <= earlier < date:
                    yield from (r for r in self._releases(layout, root, earlier) if r.date == date)

    def finished(self, *, in_small_parts: bool = False) -> Iterator[Release]:
        """The newest first; `in_small_parts`, those of the first layout before any other."""
        dated = [(date, *where) for where in self._roots() for date in self._dates(where[1])]
        dated.sort(key=lambda folder: folder[0], reverse=True)
        if in_small_parts:
            dated.sort(key=lambda folder: self.layouts.index(folder[1]))
        for date, layout, root in dated:
            yield from self._releases(layout, root, date)

    def latest(self, *, in_small_parts: bool = False) -> Release:
        for release in self.finished(in_small_parts=in_small_parts):
            return release
        dated = [date for _, root in self._roots() for date in self._dates(root)]
        if dated:
            cause = f"none of its {len(dated)} dumps at {self.base} is finished"
            raise InputError(f"cannot fetch {self.name}", cause, "try later, or another --mirror")
        raise InputError(
            f"cannot fetch {self.name}",
            f"no dump is listed at {' or '.join(f'{root}/' for _, root in self._roots())}",
            "check the name, such as enwiki; a --mirror is the folder that holds enwiki/",
        )

    def _roots(self) -> Iterator[tuple[ServerLayout, str]]:
        """Some mirrors keep the wikis in `dumps/`, beside `other/`. Either may be the base."""
        top = re.sub(r"(?<!/)/dumps$", "", self.base)
        for layout in self.layouts:
            for root in (pattern.format(name=self.name) for pattern in layout.roots):
                beside = top if root.startswith("other/") else f"{top}/dumps"
                bases = [self.base] if self.base == WIKIMEDIA else [self.base, beside]
                yield from ((layout, f"{base}/{root}") for base in dict.fromkeys(bases))

    def _linked(self, folder: str, pattern: str) -> list[str]:
        """The group of `pattern` in each link of the folder's index, the greatest first."""
        index = self.client.text(f"{folder}/") or ""
        found = re.findall(rf"""(?i)href=["'](?:[^"'<>]*/)?{pattern}/?["']""", index)
        return sorted(set(found), reverse=True)

    def _dates(self, root: str) -> list[str]:
        return [date.replace("-", "") for date in self._linked(root, f"({DATE})")]

    def _releases(self, layout: ServerLayout, root: str, date: str) -> Iterator[Release]:
        """The finished dumps in a dated folder, the newest first."""
        written = layout.separator.join([date[:4], date[4:6], date[6:]])
        folder, dates = f"{root}/{written}", [written]
        if "{date}" in layout.listing:
            dates = self._linked(folder, layout.listing.format(date=f"({DATE})")) or dates
        for listed in dates:
            if files := self._files(layout, f"{folder}/{layout.listing.format(date=listed)}"):
                yield Release(layout.name, max(date_of(self.name, f.name) for f in files), files)

    def _files(self, layout: ServerLayout, url: str) -> list[Listed]:
        if (text := self.client.text(url)) is None:
            return []
        try:
            files = layout.read(url.rpartition("/")[0], text)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            cause = f"it is no list of files: {error}"
            raise InputError(f"cannot read {url}", cause, TRY_ELSEWHERE) from None
        for file in files:
            if not date_of(self.name, file.name):
                cause = f"it lists {file.name[:200]!r}, which is no file name of that dump"
                raise InputError(f"cannot use {url}", cause, "use another --mirror")
        return sorted(files, key=lambda file: [int(n) for n in re.findall(r"\d+", file.name)])


def date_of(name: str, file: str) -> str:
    """YYYYMMDD, if the file is named as one of a dated dump of `name`; else empty."""
    # A listed name becomes a path here, so it has no separator, drive or space.
    found = re.fullmatch(rf"{name}-({DATE})-[A-Za-z0-9._-]{{1,150}}\.(?:bz2|sql\.gz)", file)
    return found[1].replace("-", "") if found else ""


def _days_before(date: str, days: int) -> str:
    with suppress(ValueError, OverflowError):
        return f"{Day.fromisoformat(date) - timedelta(days):%Y%m%d}"
    return date


def page_tables(client: Client, base: str, wiki: str, date: str) -> list[Listed]:
    """`langlinks` and `page_props`. Page ids last, so those of another date will do."""
    archive = Archive(client, base, wiki, (TABLES_LAYOUT,))
    for release in chain(archive.on(date), archive.finished()):
        return release.files
    client.tell(f"{base} has no langlinks of {wiki}; a build types pages from the dump alone")
    return []


def dbpedia_files(client: Client, base: str, language: str, kinds: Sequence[str]) -> list[Listed]:
    """No checksums lie beside them. Only the types are needed."""
    files = []
    for what in kinds:
        url = f"{base}/{_DBPEDIA_FILES[what].format(DBPEDIA_RELEASE, language)}"
        folder, _, name = url.rpartition("/")
        if (size := client.size(url)) is not None:
            files.append(Listed(folder, name, size=size))
        elif what == "types":
            raise InputError(
                f"cannot fetch DBpedia for the language {language!r}",
                f"the server has no {url}",
                "fetch wikidata instead, or name only the wiki, to type it from English pages",
            )
        else:
            client.tell(f"DBpedia has no {what} for {language!r}; a build does without them")
    return files
