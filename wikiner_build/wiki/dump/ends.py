"""The first and last bytes of a dump file: what they say, and the faults that show in them."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from wikiner_build.base.compression import (
    DOWNLOAD_AGAIN,
    Compression,
    compression_of,
    cut_short,
    read_chunks,
)
from wikiner_build.base.errors import InputError

HEAD_BYTES = 1 << 18
TAIL_BYTES = 1 << 12
_TAIL_REACHES = (1 << 12, 1 << 19, 1 << 23)  # bytes of file; the last spans several bz2 blocks
_INDEX_LINE = re.compile(rb"\d+:\d+:[^\n]+\n(?:\d+:\d+:|$)")
_ROOT = re.compile(rb"<mediawiki[\s>]")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
SALVAGE = "or add --salvage to build from what is readable"
USE_ARTICLES_DUMP = "give a pages-articles dump, such as enwiki-latest-pages-articles.xml.bz2"


@dataclass(frozen=True)
class DumpHead:
    """What the start of a file says. A string is empty where it says nothing."""

    path: Path
    language: str
    database: str
    base: str
    case: str
    namespaces: dict[str, int]
    first_page: tuple[str, str] | None  # id and title


def encoding_of(path: Path) -> str:
    utf16 = first_bytes(path, 2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return "utf-16" if utf16 else "utf-8"


def is_splittable(path: Path) -> bool:
    return compression_of(path) is not Compression.GZIP and encoding_of(path) == "utf-8"


def read_head(path: Path, salvage: bool = False) -> DumpHead | None:
    """None for the index of a multistream dump."""
    xml = first_bytes(path, HEAD_BYTES, salvage)
    is_whole_file = len(xml) < HEAD_BYTES
    if encoding_of(path) == "utf-16":
        xml = xml.decode("utf-16", "ignore").encode()
    if _INDEX_LINE.match(xml):
        return None
    root = _parse_start(path, xml, salvage)
    page = root.find("{*}page")
    if page is None and not is_whole_file and not (salvage and b"<page>" in xml):
        raise _no_dump(path, "it holds other records than pages, as a logging dump does")
    _refuse_stub(path, root)
    articles = root.find("{*}siteinfo/{*}namespaces/{*}namespace[@key='0'][@case]")
    return DumpHead(
        path,
        language=root.get(_XML_LANG, "").strip().lower(),
        database=_text(root, "{*}siteinfo/{*}dbname"),
        base=_text(root, "{*}siteinfo/{*}base"),
        case=_text(root, "{*}siteinfo/{*}case") if articles is None else articles.get("case", ""),
        namespaces={
            namespace.text: int(namespace.get("key", ""))
            for namespace in root.iterfind("{*}siteinfo/{*}namespaces/{*}namespace")
            if namespace.text and re.fullmatch(r"-?\d{1,9}", namespace.get("key", ""))
        },
        first_page=None if page is None else (_text(page, "{*}id"), _text(page, "{*}title")),
    )


def check_tail(path: Path, source: Path) -> None:
    """Refuses a splittable file that does not close its XML. `source` is the name to blame."""
    if b"</mediawiki>" not in last_bytes(path):
        where = f"at byte {source.stat().st_size:,}"
        raise cut_short(source, f"it ends {where} without the closing </mediawiki>")


@contextmanager
def offering_salvage() -> Iterator[None]:
    """Adds the option to the fix of a fault that it gets round."""
    try:
        yield
    except InputError as error:
        if error.fix != DOWNLOAD_AGAIN:
            raise
        raise type(error)(error.problem, error.cause, f"{error.fix}; {SALVAGE}") from None


def is_after_the_end(error: etree.XMLSyntaxError) -> bool:
    return bool(error.code == etree.ErrorTypes.ERR_DOCUMENT_END)  # type: ignore[attr-defined]


def malformed(path: Path, where: str, error: etree.XMLSyntaxError) -> InputError:
    # libxml2 counts lines from the start of what it was fed, which would mislead.
    detail = re.sub(r",? line \d+(, column \d+)?", "", error.msg).strip()
    cause = f"its XML is damaged {where}: {detail}"
    return InputError(f"cannot read {path}", cause, DOWNLOAD_AGAIN)


def first_bytes(path: Path, count: int, salvage: bool = False) -> bytes:
    """With `salvage`, fewer if a fault comes first."""
    head = b""
    try:
        for _, chunk in read_chunks(path, 0, count):
            head += chunk[: count - len(head)]
            if len(head) == count:
                break
    except InputError:
        if not (salvage and head):
            raise
    return head


def last_bytes(path: Path) -> bytes:
    """Of a splittable file."""
    size = path.stat().st_size
    for reach in _TAIL_REACHES:
        tail = b""
        for _, chunk in read_chunks(path, max(0, size - reach)):
            tail = (tail + chunk)[-TAIL_BYTES:]
        if len(tail) == TAIL_BYTES or reach >= size:
            return tail
    return b""


def _parse_start(path: Path, xml: bytes, salvage: bool) -> etree._Element:
    """The root element, with as much below it as `xml` holds."""
    opening = _ROOT.search(xml)
    prolog = xml[: opening.start()] if opening else xml
    if not opening or re.search(rb"(?i)<html[\s>]", prolog):
        raise _no_dump(path, _what_it_is(prolog))
    if b"<!DOCTYPE" in prolog:
        cause = "it has a DTD, which no MediaWiki dump has; entities are never expanded"
        raise InputError(f"cannot read {path}", cause, "remove the <!DOCTYPE> declaration")
    parser = etree.XMLPullParser(("start",), tag="{*}mediawiki")
    try:
        parser.feed(xml[opening.start() :])
    except etree.XMLSyntaxError as error:
        # Whatever passes here is reported when the pages are read.
        if not (is_after_the_end(error) or (salvage and _header_is_sound(xml[opening.start() :]))):
            raise malformed(path, "near its start", error) from None
    for _, root in parser.read_events():
        assert isinstance(root, etree._Element)
        return root
    raise cut_short(path, "it ends inside its first tag")


def _header_is_sound(xml: bytes) -> bool:
    try:
        etree.fromstring(xml.partition(b"<page>")[0] + b"</mediawiki>")
    except etree.XMLSyntaxError:
        return False
    return True


def _what_it_is(start: bytes) -> str:
    start = start.removeprefix(codecs.BOM_UTF8).strip()
    if not start:
        return "it is empty"
    if re.search(rb"(?i)<html[\s>]|<!doctype html", start):
        return "it is a web page, as a failed download often is"
    if start.startswith(b"<page>"):
        return "it has pages but no <mediawiki> header, like a piece cut out of a multistream dump"
    return "it does not start with a <mediawiki> element"


def _refuse_stub(path: Path, root: etree._Element) -> None:
    """A stub's text elements are all empty, and point to text that is stored elsewhere."""
    texts = root.findall("{*}page/{*}revision/{*}text")
    points_elsewhere = any(text.get("id") or text.get("location") for text in texts)
    if points_elsewhere and not any(text.text for text in texts):
        cause = "it is a stub dump, which lists revisions without their text"
        raise InputError(f"cannot build from {path}", cause, USE_ARTICLES_DUMP)


def _no_dump(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is not a MediaWiki XML dump of pages", cause, USE_ARTICLES_DUMP)


def _text(element: etree._Element, path: str) -> str:
    return (element.findtext(path) or "").strip()
