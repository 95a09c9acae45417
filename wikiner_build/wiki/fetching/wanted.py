"""What to fetch, from names, dates and addresses as people type them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.wiki.fetching.sources import WIKI_LAYOUTS, ServerLayout

LATEST = "latest"
_NAMES = "name one wiki, such as enwiki, and perhaps dbpedia or wikidata"


@dataclass(frozen=True)
class Wanted:
    wiki: str | None
    dbpedia: str | None  # the language
    wikidata: bool

    @property
    def links_to_english(self) -> bool:
        """Whether a Wikipedia's types must come from the English pages that it links to."""
        other = self.wiki and self.wiki.endswith("wiki") and self.wiki != "enwiki"
        return bool(other) and not self.wikidata and self.dbpedia in (None, "en")


def read_names(names: str | Iterable[str]) -> Wanted:
    typed = names if isinstance(names, str) else " ".join(names)
    wikis, dbpedia, wikidata = set(), None, False
    for word in re.findall(r"[^\s,]+", typed.lower()):
        if found := re.fullmatch(r"dbpedia(?:-([a-z-]+))?", word):
            dbpedia = found[1] or ""
        elif word in ("wikidata", "wikidatawiki"):
            wikidata = True
        else:
            wikis.add(_database_name(word))
    if len(wikis) > 1 or not typed.strip(", "):
        cause = "a build reads one wiki" if wikis else "nothing is named"
        raise InputError(f"cannot fetch {' and '.join(sorted(wikis)) or 'anything'}", cause, _NAMES)
    wiki = next(iter(wikis), None)
    if dbpedia == "":
        dbpedia = (wiki or "enwiki").removesuffix("wiki").replace("_", "-")
    return Wanted(wiki, dbpedia, wikidata)


def _database_name(word: str) -> str:
    """Also from a language code, or from the address of a Wikipedia."""
    if address := re.fullmatch(r"(?:https?://)?([\w-]+)\.(?:m\.)?wikipedia\.org(?:/.*)?", word):
        word = address[1]
    name = word.replace("-", "_")
    if re.fullmatch(r"[a-z]{2,3}(_[a-z]+)*|simple", name) and "wik" not in name:
        return f"{name}wiki"
    if not re.fullmatch(r"[a-z0-9_]+wik[a-z]+", name):
        raise InputError(f"cannot fetch {word!r}", "it is no wiki and no knowledge base", _NAMES)
    return name


def read_date(typed: str | None) -> str | None:
    """As YYYYMMDD."""
    if typed is None:
        return None
    text = str(typed).strip().lower()
    with suppress(ValueError):
        return text if text == LATEST else f"{date.fromisoformat(text):%Y%m%d}"
    fix = f"write it as 20261001 or 2026-10-01, or write {LATEST}"
    raise InputError(f"cannot use --date {typed!r}", "it is no date", fix)


def read_layouts(typed: str | None) -> tuple[ServerLayout, ...]:
    layouts = tuple(each for each in WIKI_LAYOUTS if not typed or each.name == typed.lower())
    if not layouts:
        fix = suggestion(str(typed), [layout.name for layout in WIKI_LAYOUTS])
        raise InputError(f"cannot use --layout {typed!r}", "Wikimedia has none of that name", fix)
    return layouts


def read_mirror(typed: str | None) -> str | None:
    if typed is None:
        return None
    with suppress(ValueError):
        address = urlsplit(typed.strip())
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address.geturl().rstrip("/")
    cause, fix = "it is no web address", "give one that starts with https:// or http://"
    raise InputError(f"cannot use the mirror {typed!r}", cause, fix)
