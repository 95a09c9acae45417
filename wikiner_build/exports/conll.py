"""The CoNLL-2003 text layout, with optional columns between token and tag."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Ints,
    expand,
    run_starts,
    string_bytes,
    strings_from,
    to_numpy,
)
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.corpus.flat import Flat, codes_of
from wikiner_build.selection.lines import joined, write_splits
from wikiner_build.selection.sentences import SelectedSentences

DOCUMENT_START = "-DOCSTART- -X- O O\n\n"
Column = tuple[pa.Array, Ints]  # its values, and each token's place among them


def write_conll(sentences: SelectedSentences, folder: Path, columns: Sequence[str]) -> None:
    tags = pa.array([f" {tag}\n" for tag in sentences.tags])

    def render(rows: pa.Table) -> pa.Array:
        flat = Flat(rows)
        between = [COLUMNS[name](flat) for name in columns]
        cells = [
            (flat.vocabulary, flat.words),
            *((joined(" ", values), places) for values, places in between),
            (tags, flat.per_token("ner_tags")),
        ]
        places, first = np.empty((len(flat.words), len(cells)), np.int32), 0
        for number, (values, own_places) in enumerate(cells):
            places[:, number] = own_places + first
            first += len(values)
        data, offsets = string_bytes(pa.concat_arrays([v for v, _ in cells]).take(places.ravel()))
        opens_article = run_starts(to_numpy(rows["article_id"])).astype(np.int8)
        before = pa.array(["", DOCUMENT_START]).take(opens_article)
        return joined(before, strings_from(data, offsets[flat.offsets * len(cells)]), "\n")

    write_splits(sentences, render, ["mentions.entity"] if columns else [], folder, ".conll")


def _entity(flat: Flat) -> Column:
    entities = flat.field("entity")
    mention, token = expand(flat.start, flat.end)
    places = np.zeros(len(flat.words), np.int32)
    places[token] = codes_of(entities)[mention] + 1
    titles = pc.replace_substring_regex(entities.dictionary, r"[\s\pZ]", "_")
    return pa.concat_arrays([pa.array(["_"]), titles]), places


def _coreference(flat: Flat) -> Column:
    """Brackets as in CoNLL-2012. An article's entities are numbered as they first appear."""
    entity = codes_of(flat.field("entity"))
    known = np.flatnonzero((entity >= 0) & flat.has("kind", ["name", "nominal", "pronoun"]))
    article = np.cumsum(run_starts(to_numpy(flat.rows["article_id"])))[flat.sentence[known]]
    chain = to_numpy(pa.array(pair_keys(article, entity[known])).dictionary_encode().indices)
    number = chain - chain[np.searchsorted(article, article)]
    numbers = range(number.max(initial=0) + 1)
    values = ["-", *(mark for n in numbers for mark in (f"({n}", f"{n})", f"({n})"))]
    start, last = flat.start[known], flat.end[known] - 1
    places = np.zeros(len(flat.words), np.int32)
    places[start] = 3 * number + 1
    places[last] = 3 * number + 2 + (start == last)
    return pa.array(values), places


def _doubtful(flat: Flat) -> Column:
    marked = "doubtful" in flat.rows.column_names
    places = flat.per_token("doubtful") if marked else np.zeros_like(flat.words)
    return pa.array(["0", "1"]), places


COLUMNS = {"entity": _entity, "coreference": _coreference, "doubtful": _doubtful}
