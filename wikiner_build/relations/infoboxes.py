"""Facts from infoboxes: an article, the name of a field, and a page that the field links to."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints, distinct, offsets_of, to_numpy
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.base.files import read_columns, read_table, write_columns
from wikiner_build.base.titles import follow_redirects, normalise_titles
from wikiner_build.relations.facts import DESCRIBED, NAMED, UNKNOWN, Edges, RelationFacts
from wikiner_build.relations.names import IGNORED, INFOBOX, RelationNames
from wikiner_build.wiki.wikitext.characters import decode_entities

_LINK = r"\[\[(?P<target>[^\[\]|{}]{1,255})(?:\|[^\[\]]{0,500})?\]\]"
_PIECE = re.compile(_LINK + r"|\|(?P<field>[^=|\[\]{}<]{1,100})=|(?P<opens>\{\{|\[\[)|\}\}|\]\]")


def fields_of(infobox: str) -> Iterator[tuple[str, str]]:
    """The name and the wikitext of each. "Leader name2" is the field `leader_name`."""
    field, start, depth, infobox = "", 0, 0, f"|{infobox}"
    for piece in _PIECE.finditer(infobox):
        if piece["field"] and not depth:
            if field:
                yield field, infobox[start : piece.start()]
            field, start = "_".join(re.findall(r"[^\W\d_]+", piece["field"].lower())), piece.end()
        elif not (piece["field"] or piece["target"]):
            depth = depth + 1 if piece["opens"] else max(depth - 1, 0)
    if field:
        yield field, infobox[start:]


def field_links(infobox: str) -> Iterator[tuple[str, str]]:
    """The field and the target of each link."""
    for field, wikitext in fields_of(infobox):
        yield from ((field, decode_entities(target)) for target in re.findall(_LINK, wikitext))


def write_fields(path: Path, parsed: Path, names: RelationNames, capitalise: bool) -> None:
    """One shard's facts and redirects, with keys for titles. `parsed` has its articles."""
    articles = read_table(parsed)
    boxes = zip(articles["title"].to_pylist(), articles["infobox_text"].to_pylist(), strict=True)
    facts = [
        (title, INFOBOX + field, target)
        for title, box in boxes
        for field, target in field_links(box)
        if names.of(INFOBOX + field)[0] != IGNORED
    ]
    titles, fields, targets = (pa.array([fact[n] for fact in facts], pa.string()) for n in range(3))
    others = read_table(parsed.with_suffix(".others"))
    redirects = others.filter(pa.array(to_numpy(others["reason"]) == "redirect", pa.bool_()))
    columns = {
        "head": string_keys(titles),
        "field": fields,
        "tail": string_keys(normalise_titles(targets, capitalise)),
        "redirect": string_keys(redirects["title"]),
        "target": string_keys(redirects["target"]),
    }
    write_columns(path, columns, packed=True)


def join_fields(path: Path, shards: Sequence[Path]) -> int:
    """Writes the whole wiki's facts, after redirects, and gives their number."""
    parts = [read_columns(shard) for shard in shards]
    titles = {
        name: np.concatenate([part[name] for part in parts])
        for name in ("head", "tail", "redirect", "target")
    }
    fields = pa.chunked_array([part["field"] for part in parts]).dictionary_encode()
    fields = fields.combine_chunks()
    keys = distinct(np.concatenate(list(titles.values())))
    head, tail, redirect, target = (first_rows(keys, column) for column in titles.values())
    step: Ints = np.arange(len(keys))
    step[redirect] = target
    tail, ids = follow_redirects(step)[tail], 2 * to_numpy(fields.indices)
    rows, targets = np.concatenate([head, tail]), np.concatenate([tail, head])
    order = np.argsort(rows << 32 | targets, kind="stable")
    offsets = offsets_of(np.bincount(rows, minlength=len(keys)))
    both = np.concatenate([ids, ids + 1])
    standing = np.full(len(keys), UNKNOWN, np.int8)
    standing[tail], standing[head] = NAMED, DESCRIBED
    edges = Edges(keys, offsets, targets[order].astype(np.int32), both[order], standing)
    write_columns(path, {**edges._asdict(), "spellings": fields.dictionary})
    return len(head)


def read_facts(path: Path, names: RelationNames) -> RelationFacts:
    columns = read_columns(path)
    spellings = columns.pop("spellings").to_pylist()
    return RelationFacts.of(Edges(**columns), spellings, names)
