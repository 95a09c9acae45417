"""What a store knows of a title, and which rows of the mappings decide its types."""

import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import to_numpy
from wikiner_build.base.columnar.keys import name_keys
from wikiner_build.base.errors import InputError
from wikiner_build.base.titles import normalise_titles
from wikiner_build.kb.classes import ClassTyper, Reason
from wikiner_build.kb.disk import WINDOW_ROWS
from wikiner_build.kb.store import Gender, Store
from wikiner_build.tables import Mappings

_LISTED = 12
_ADDRESS = re.compile(r"(?:https?://)?[\w.-]+\.org/(?:wiki|resource|page|entity)/([^?]+).*")


@dataclass(frozen=True)
class TitleFacts:
    title: str  # whose facts these are
    redirected_from: str | None
    redirects_to: str | None  # for a title that was merged into another page, and keeps its facts
    wikidata: str | None
    gender: str | None
    classes: list[str]
    reasons: list[Reason]
    aliases: list[str]
    redirects: list[str]
    relations: list[tuple[str, str]]

    def text(self, most: int | None = _LISTED) -> str:
        """With at most `most` aliases, redirects and relations."""
        fields = {
            "redirected from": self.redirected_from,
            "redirects to": self.redirects_to,
            "Wikidata": self.wikidata,
            "gender": self.gender,
            "aliases": " | ".join(_cut(self.aliases, most)),
            "redirects": " | ".join(_cut(self.redirects, most)),
        }
        lines = [self.title, *(f"  {name}: {value}" for name, value in fields.items() if value)]
        sections = {
            "types": [
                f"{r.inventory:8} {r.label:28} {r.raw_class}  ({r.row.path}:{r.row.line})"
                for r in self.reasons
            ]
            or ["none: " + ("no row types its classes" if self.classes else "it has no class")],
            "classes": [
                f"{kb}: {', '.join(name.partition(':')[2] for name in names)}"
                for kb, names in groupby(self.classes, lambda name: name.partition(":")[0])
            ],
            "relations": _cut([f"{name}  {title}" for name, title in self.relations], most),
        }
        for heading, entries in sections.items():
            if entries:
                lines += [f"  {heading}:", *(f"    {entry}" for entry in entries)]
        return "\n".join(lines)

    __str__ = text


def show_title(
    store: Store | str | Path, title: str, mappings: Mappings | None = None
) -> TitleFacts:
    """`title` may be in any letter case, an alias of one page, a page's address or a Q id."""
    store = store if isinstance(store, Store) else Store(Path(store))
    asked = _find_row(store, title)
    end = int(store.redirect[asked])
    merged = store.class_set[asked] and store.class_set[asked] != store.class_set[end]
    row = asked if merged else end
    redirects = np.flatnonzero(store.redirect == row)
    return TitleFacts(
        title=store.titles[row].as_py(),
        redirected_from=store.titles[asked].as_py() if asked != row else None,
        redirects_to=store.titles[end].as_py() if end != row else None,
        wikidata=f"Q{store.wikidata[row]}" if store.wikidata[row] else None,
        gender=Gender(store.gender[row]).name.lower() if store.gender[row] else None,
        classes=store.classes_of(row),
        reasons=ClassTyper(store, mappings or Mappings()).explain(row),
        aliases=sorted(store.aliases_of(row)),
        redirects=sorted(store.titles.take(redirects[redirects != row]).to_pylist()),
        relations=sorted(store.relations_of(row), key=lambda pair: (pair[0][0] == "^", pair)),
    )


def _cut(entries: list[str], most: int | None) -> list[str]:
    if most is None or len(entries) <= most:
        return entries
    return [*entries[:most], f"and {len(entries) - most:,} more"]


def _find_row(store: Store, typed: str) -> int:
    text = typed.encode(errors="replace").decode().strip()
    if address := _ADDRESS.fullmatch(text):
        text = address[1]
    spellings = pa.array([text, unquote(text), text.strip("[]\"'“”").replace("’", "'")])
    titles = normalise_titles(spellings).to_pylist()
    if exact := [int(row) for row in store.rows(titles) if row >= 0]:
        return exact[0]
    if item := re.fullmatch(r"Q([1-9][0-9]{0,8})", titles[0]):
        rows = np.flatnonzero(store.wikidata == int(item[1])).tolist()
    else:
        rows = _in_any_case(store, titles) or _by_name(store, [text, *titles, titles[-1].title()])
    if len({store.redirect[row] for row in rows}) == 1:
        return int(rows[0])
    problem = f"cannot show {typed!r}"
    if not rows:
        cause = f"the store has no such title or name in {store.wiki}"
        raise InputError(problem, cause, "check the spelling, or import more files")
    choices = " | ".join(_cut(sorted(store.titles.take(rows).to_pylist()), _LISTED))
    raise InputError(problem, "several pages have that name", f"choose one: {choices}")


def _in_any_case(store: Store, titles: list[str]) -> list[int]:
    wanted = pc.utf8_lower(pa.array(titles, store.titles.type))
    rows = []
    for first in range(0, len(store), WINDOW_ROWS):
        found = pc.is_in(pc.utf8_lower(store.titles.slice(first, WINDOW_ROWS)), wanted)
        rows += (first + np.flatnonzero(to_numpy(found))).tolist()
    return rows


def _by_name(store: Store, names: list[str]) -> list[int]:
    keys = name_keys(names)
    starts, ends = (np.searchsorted(store.name_keys, keys, side) for side in ("left", "right"))
    spans = map(slice, starts, ends)
    return sorted({row for span in spans for row in store.name_rows[span].tolist()})
