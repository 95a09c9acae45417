"""The pages of one shard."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from lxml import etree

from wikiner_build.base.compression import DOWNLOAD_AGAIN, read_records
from wikiner_build.base.errors import InputError
from wikiner_build.base.records import Page, Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.dump.ends import (
    TAIL_BYTES,
    check_tail,
    is_after_the_end,
    malformed,
    offering_salvage,
)
from wikiner_build.wiki.dump.redirects import ANY_REDIRECT_WORD, redirect_pattern, redirect_target
from wikiner_build.wiki.dump.shards import Shard
from wikiner_build.wiki.sites import namespace_key

_FEED_BYTES = 1 << 16
_OPENER = b"<page>"
_CLOSING_TAG = b"</mediawiki>"

Children = dict[str, etree._Element]


class _Entry(NamedTuple):
    """The child elements, by tag, of a page and of its latest revision."""

    page: Children
    revision: Children


def read_pages(
    shard: Shard,
    site: Site,
    mappings: Mappings,
    dropped: Counter[str],
    unreadable: Counter[str] | None = None,
) -> Iterator[Page]:
    """Articles and their redirects. Every other page is counted in `dropped`, by reason.

    The faults that a salvaged shard is read past are described in `unreadable`.
    """
    redirects = redirect_pattern(mappings, site)
    unreadable = Counter() if unreadable is None else unreadable
    parser, title = _new_parser(), ""
    with offering_salvage():
        for _, pieces in groupby(_numbered_pieces(shard), itemgetter(0)):
            try:
                # libxml2 reports some faults only at the end, so a page waits until then.
                for entry in list(_entries(parser, map(itemgetter(1), pieces))):
                    title = _text(entry.page, "title") or title
                    page = _page_or_reason(entry, site, redirects)
                    if isinstance(page, Page):
                        yield page
                    else:
                        dropped[page] += 1
            except etree.XMLSyntaxError as error:
                unreadable[f"{shard.source.name}: {_tolerated(shard, title, error)}"] += 1
                parser = _new_parser()
    if shard.salvage and shard.end == shard.path.stat().st_size:
        try:
            check_tail(shard.path, shard.source)
        except InputError as error:
            unreadable[f"{shard.source.name}: {error.cause}"] += 1


def _tolerated(shard: Shard, title: str, error: etree.XMLSyntaxError) -> str:
    """Describes a fault of a salvaged shard, and raises any other."""
    where = f"after the page {title!r}" if title else "in the first page"
    where += f" of bytes {shard.start:,} to {shard.end:,}"
    where += "" if shard.path.name == shard.source.name else " once unpacked"
    if is_after_the_end(error):
        cause = f"more follows the closing </mediawiki> {where}, as when dumps are joined"
        fix = f"give each part as a file of its own, or {DOWNLOAD_AGAIN}"
        raise InputError(f"cannot read {shard.source}", cause, fix) from None
    if not shard.salvage:
        raise malformed(shard.source, where, error) from None
    return f"text is lost {where}"


def _numbered_pieces(shard: Shard) -> Iterator[tuple[int, bytes]]:
    """Small pieces of XML, each with the number of the page that it belongs to."""
    number, held = 0, b""
    for chunk in read_records(shard.path, shard.start, shard.end, _OPENER, salvage=shard.salvage):
        data, start = held + chunk, 0
        while len(data) - start >= len(_OPENER):  # less may be the start of an opener
            number += data.startswith(_OPENER, start)
            limit = min(start + _FEED_BYTES, len(data) - len(_OPENER) + 1)
            end = data.find(_OPENER, start + 1, limit + len(_OPENER) - 1)
            end = limit if end < 0 else end
            yield number, data[start:end]
            start = end
        held = data[start:]
    if held:
        yield number, held


def _entries(parser: etree.XMLPullParser, pieces: Iterator[bytes]) -> Iterator[_Entry]:
    """Holds one page and its latest revision so far, however long the history is."""
    latest: Children = {}
    for element in _elements(parser, pieces):
        children = {child.tag: child for child in element}
        if element.tag == "page":
            yield _Entry(children, latest)
            latest = {}
        elif not latest or _age(children) >= _age(latest):
            latest = children
        # lxml forbids discarding the element itself: the parser may still be writing its tail.
        if (parent := element.getparent()) is not None:
            for earlier in list(element.itersiblings(element.tag, preceding=True)):
                parent.remove(earlier)


def _new_parser() -> etree.XMLPullParser:
    return etree.XMLPullParser(tag=("revision", "page"), huge_tree=True)


def _elements(parser: etree.XMLPullParser, pieces: Iterator[bytes]) -> Iterator[etree._Element]:
    """Each revision of a page as it closes, and then the page.

    Each page is a document of its own. So damage ends with the page, tags have no schema version,
    and there is no DTD that could define an entity.
    """
    parser.feed(b"<mediawiki>")
    tail = b""
    for piece in pieces:
        parser.feed(piece)
        yield from _closed(parser)
        tail = (tail + piece[-TAIL_BYTES:])[-TAIL_BYTES:]
    if _CLOSING_TAG not in tail:
        parser.feed(_CLOSING_TAG)
    parser.close()
    yield from _closed(parser)


def _closed(parser: etree.XMLPullParser) -> Iterator[etree._Element]:
    return (node for _, node in parser.read_events() if isinstance(node, etree._Element))


def _age(revision: Children) -> tuple[str, str]:
    """Grows with time. Neither ids nor the order in the file do, after an import of history."""
    return _text(revision, "timestamp"), _text(revision, "id").zfill(20)


def _page_or_reason(entry: _Entry, site: Site, redirects: re.Pattern[str]) -> Page | str:
    page, revision = entry
    title = _text(page, "title")
    if not _is_article(title, _text(page, "ns"), site):
        return "other namespace"
    if _text(revision, "model") not in ("", "wikitext"):
        return "not wikitext"
    wikitext = (revision["text"].text or "") if "text" in revision else ""
    target: str | None
    if "redirect" in page:
        written = redirect_target(ANY_REDIRECT_WORD, wikitext) or ""
        stated = page["redirect"].get("title")  # it leaves out the section
        target = stated + "".join(written.partition("#")[1:]) if stated else written
        if not target:
            return "redirect without a target"
    elif not wikitext or wikitext.isspace():
        return "empty page"
    else:
        target = redirect_target(redirects, wikitext) or None
    ids = _text(page, "id"), _text(revision, "id") or "0"
    if not title or not all(number.isdecimal() and len(number) < 19 for number in ids):
        return "no title or id"
    return Page(int(ids[0]), int(ids[1]), title, target, "" if target else wikitext)


def _is_article(title: str, namespace: str, site: Site) -> bool:
    if namespace:
        return namespace == "0"
    prefix, colon, _ = title.partition(":")
    return not (colon and site.namespaces.get(namespace_key(prefix)))


def _text(children: Children, tag: str) -> str:
    return (children[tag].text or "").strip() if tag in children else ""
