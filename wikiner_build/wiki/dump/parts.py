"""Several files as the parts of one wiki's dump."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from wikiner_build.base.errors import InputError
from wikiner_build.base.records import Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.dump.ends import (
    USE_ARTICLES_DUMP,
    DumpHead,
    check_tail,
    is_splittable,
    offering_salvage,
    read_head,
)
from wikiner_build.wiki.dump.index import check_index
from wikiner_build.wiki.dump.site import describe_site

_PAGE_RANGE = re.compile(r"-p(\d+)p(\d+)\b")
_WHOLE_DUMP = re.compile(r"-(?:\d{8}|latest)-pages-[a-z-]+\.xml(?:\.bz2|\.gz)?$")


@dataclass(frozen=True)
class Dump:
    site: Site
    files: tuple[Path, ...]  # in dump order
    salvage: bool = False  # whether to read past faults


def open_dump(
    paths: Sequence[Path], mappings: Mappings, language: str | None = None, salvage: bool = False
) -> Dump:
    """Checks and orders the files, reading only their heads and tails. Indexes are left out."""
    found = [(path, read_head(path, salvage)) for path in sorted(paths, key=_dump_order)]
    heads = [head for _, head in found if head]
    if not heads:
        cause = f"{paths[0]} is the index of a multistream dump" if paths else "no file was named"
        raise InputError("there is no dump to read", cause, USE_ARTICLES_DUMP)
    for head in heads:
        if is_splittable(head.path) and not salvage:  # others are checked when they are unpacked
            with offering_salvage():
                check_tail(head.path, head.path)
    if not any(head.first_page for head in heads):
        problem = f"cannot build from {heads[0].path}"
        raise InputError(problem, "the dump has no pages", USE_ARTICLES_DUMP)
    sites = [describe_site(head, mappings, language) for head in heads]
    for head, site in zip(heads, sites, strict=True):
        if site.wiki != sites[0].wiki:
            raise InputError(
                "the files are parts of different wikis",
                f"{heads[0].path} is of {sites[0].wiki}, but {head.path} is of {site.wiki}",
                "build each wiki into a folder of its own",
            )
    for first, second in combinations(heads, 2):
        if overlap := _overlap(first, second):
            raise InputError("a part of the dump is given twice", overlap, "leave one of them out")
    for index in (path for path, head in found if not head and not salvage):
        check_index(index, heads)
    best_described = max(sites, key=lambda site: len(site.namespaces))
    return Dump(best_described, tuple(head.path for head in heads), salvage)


def _page_range(path: Path) -> range:
    found = _PAGE_RANGE.search(path.name)
    return range(int(found[1]), int(found[2]) + 1) if found else range(0)


def _dump_order(path: Path) -> tuple[int, str]:
    """By first page, then by name, with numbers compared as numbers."""
    return _page_range(path).start, re.sub(r"\d+", lambda n: n[0].zfill(20), f"{path.name} {path}")


def _overlap(first: DumpHead, second: DumpHead) -> str | None:
    """Why two files, in dump order, share pages."""
    both = f"{first.path} and {second.path}"
    if first.first_page and first.first_page == second.first_page:
        return f"{both} start with the same page, {first.first_page[1]!r}"
    if pages := _page_range(second.path):
        if pages.start in _page_range(first.path):
            return f"by their names, {both} both cover the page number {pages.start}"
        if _WHOLE_DUMP.search(first.path.name):
            return f"{first.path} is a whole dump, which includes {second.path}"
    return None
