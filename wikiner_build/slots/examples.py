"""Slots and events are written as examples of relations, whose head is an article's subject."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.files import read_table
from wikiner_build.corpus.splits import SPLITS, split_of
from wikiner_build.relations.folder import SCHEMA
from wikiner_build.relations.infoboxes import fields_of
from wikiner_build.relations.pairs import bag_keys
from wikiner_build.relations.stages import write_examples
from wikiner_build.runner.stage import Build, Outcome, Task
from wikiner_build.slots.candidates import Candidates

_HELD_OUT = 0.1  # of the articles, for dev and for test


def infoboxes(
    build: Build, task: Task, found: Candidates
) -> Iterator[tuple[str, range, str, list[tuple[str, str]]]]:
    """Of each article that has one: title, candidates, and the infobox's name and fields."""
    parsed = read_table(Path(build.options["parsed"][task.number]))
    boxes = {
        box["title"]: box for box in parsed.select(["title", "infobox", "infobox_text"]).to_pylist()
    }
    for title, places in found.articles():
        if (box := boxes[title])["infobox"]:
            yield title, places, box["infobox"], list(fields_of(box["infobox_text"]))


def write_rows(
    build: Build,
    task: Task,
    found: Candidates,
    chosen: Ints,
    tail: tuple[Ints, Ints],
    own: Mapping[str, Sequence[str]],
) -> Outcome:
    """A row for each chosen candidate. `tail` has its tokens, and `own` more columns of strings."""
    sentences = found.flat.rows.drop_columns("mentions").take(found.sentence[chosen]).to_pydict()
    titles, values = sentences["title"], [found.values[at] for at in chosen]
    subject, prefix = found.subject[found.sentence[chosen]], build.provenance["prefix"]
    ids = np.array(sentences["article_id"], np.int64)
    every = {
        **sentences,
        **found.end_columns("head", subject, found.flat.start[subject], found.flat.end[subject]),
        **found.end_columns("tail", found.mention[chosen], *tail),
        **{"head": titles, "tail": values, **own},
        "bag": bag_keys(string_keys(titles), string_keys(values)).view(np.int64),
        "split": [SPLITS[at] for at in split_of(ids, _HELD_OUT, _HELD_OUT)],
        "url": [prefix and f"{prefix}{revision}" for revision in sentences["revision_id"]],
    }
    more = [pa.field(name, pa.string()) for name in own if name not in SCHEMA.names]
    table = pa.table(every, pa.schema([*SCHEMA, *more]))
    return write_examples(build, task, [table], table)
