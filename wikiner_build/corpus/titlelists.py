"""Finds the articles that a user's list of titles names."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, run_starts, to_numpy
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.base.errors import InputError
from wikiner_build.base.reports.cells import unguarded
from wikiner_build.base.titles import normalise_titles
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus
from wikiner_build.tables import read_user_text

_HEADER = re.compile(r'(?i)(?:^|[\t;,])[ "]*titles?[ "]*(?:[\t;,]|$)')


def find_articles(corpus: Corpus, lists: Sequence[Path]) -> tuple[Ints, list[str]]:
    """The ids of the listed articles, and the titles that the corpus lacks.

    A title in another letter case counts only if no article has it exactly.
    """
    entries = [entry for path in lists for entry in _entries(path)]
    if not entries:
        return np.zeros(0, np.int64), []
    as_written = pa.array([spelling for entry in entries for spelling in entry])
    titles = as_written if is_documents(corpus.manifest) else _spellings(entries)
    folded = pc.utf8_lower(titles)
    keys = np.sort(string_keys(folded))

    def listed(rows: pa.Table) -> pa.Table:
        firsts = rows.filter(run_starts(to_numpy(rows["article_id"])))
        return firsts.filter(first_rows(keys, string_keys(pc.utf8_lower(firsts["title"]))) >= 0)

    articles = pa.concat_tables(map(listed, corpus.tables(["article_id", "title"])))
    exact = pc.index_in(titles, articles["title"].combine_chunks())
    loose = pc.index_in(folded, pc.utf8_lower(articles["title"]).combine_chunks())
    places = to_numpy(pc.coalesce(exact, loose).fill_null(-1)).reshape(-1, 2)
    place = np.where(places[:, 0] >= 0, places[:, 0], places[:, 1])
    unknown = [entries[number][1] for number in np.flatnonzero(place < 0)]
    return to_numpy(articles["article_id"])[place[place >= 0]], list(dict.fromkeys(unknown))


def listed_titles(path: Path) -> pa.Array:
    """In lower case, and in each way that they may have been meant."""
    return pc.utf8_lower(_spellings(_entries(path)))


def _spellings(entries: list[tuple[str, str]]) -> pa.Array:
    spellings = pa.array([spelling for entry in entries for spelling in entry])
    return normalise_titles(pc.utf8_normalize(spellings, "NFC"), capitalise=False)


def _entries(path: Path) -> list[tuple[str, str]]:
    """Each title as written, and without what a spreadsheet or a browser adds to it."""
    lines = [line.strip(" ") for line in read_user_text(path).splitlines()]
    lines = [line for line in lines if line.strip(' \t;,"') and not line.startswith("#")]
    try:
        entries = [(cell, _bare(cell)) for cell in _cells(lines) if cell]
    except csv.Error as error:
        fix = "close the quotation mark, or give one title on each line"
        raise InputError(f"cannot read the titles in {path}", str(error), fix) from None
    if not entries:
        raise InputError(f"cannot use {path}", "it has no title", "give one title on each line")
    return entries


def _cells(lines: list[str]) -> Iterator[str]:
    """The column `title` of a table, or else the lines."""
    for number, line in enumerate(lines[:5]):
        delimiter = next((mark for mark in "\t;," if mark in line), None)
        if delimiter and _HEADER.search(line):
            header, *rows = csv.reader(lines[number:], delimiter=delimiter)
            column = next((n for n, name in enumerate(header) if _HEADER.search(name)), 0)
            return (row[column].strip() for row in rows if len(row) > column)
    return iter(lines[1:] if lines and _HEADER.search(lines[0]) else lines)


def _bare(cell: str) -> str:
    title = cell.split("\t")[0].strip().rstrip(";,")
    if len(title) > 1 and title[0] == title[-1] == '"':
        title = title[1:-1].replace('""', '"')
    if address := re.match(r"(?:https?://)?[\w.-]+\.\w+/wiki/([^?]+)", title):
        return unquote(address[1])
    return unguarded(title)  # as in `articles.tsv`
