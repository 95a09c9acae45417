"""What only the whole wiki can tell: aliases, terms, the link graph and the name model."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wikiner_build.base.files import atomic, read_columns, write_columns
from wikiner_build.base.records import Coarse
from wikiner_build.builder.stages.index import open_index
from wikiner_build.labelling.index.aliases import Aliases
from wikiner_build.labelling.index.link_graph import (
    LinkGraph,
    OutLinks,
    relation_links,
    write_lists,
)
from wikiner_build.labelling.index.name_words import name_words
from wikiner_build.labelling.index.terms import Terms
from wikiner_build.labelling.learning.weights import Weights
from wikiner_build.labelling.namemodel.examples import NameExamples
from wikiner_build.labelling.namemodel.model import NameModel
from wikiner_build.labelling.types.table import read_subtypes
from wikiner_build.labelling.words.naming import Naming
from wikiner_build.runner.stage import Build, Outcome, Stage, Task

_NAME_WORDS = "name_words.arrow"


@lru_cache(maxsize=1)
def open_learnt(build: Build) -> tuple[Aliases, LinkGraph, NameModel]:
    folder = build.folder("learn")
    with pa.memory_map(str(folder / "graph.bin")) as file:
        target = np.frombuffer(file.read_buffer(), np.int32)
    model = read_columns(folder / "model.arrow")
    weights = Weights(model["slots"], model["values"].reshape(len(model["slots"]), -1))
    beliefs = model["beliefs"].reshape(-1, len(Coarse))
    return (
        Aliases(**read_columns(folder / "aliases.arrow")),
        LinkGraph(**read_columns(folder / "graph.arrow"), target=target),
        NameModel(weights, model["names"], beliefs, model["nouns"]),
    )


@lru_cache(maxsize=1)
def open_terms(build: Build) -> Terms:
    folder = build.folder("learn")
    senses = Aliases(**read_columns(folder / "senses.arrow"))
    return Terms(senses, **read_columns(folder / "terms.arrow"))


def read_examples(build: Build) -> NameExamples:
    parts = [NameExamples(**part) for part in _parts(build, "examples")]
    return NameExamples.joined(parts).drawn(build.config.model.examples)


def _parts(build: Build, kind: str) -> Iterator[dict[str, Any]]:
    return (read_columns(build.file("anchor", n, kind)) for n in range(build.shard_count))


def _model(build: Build) -> list[Path]:
    mappings, index = build.config.tables(), open_index(build)
    subtypes = list(read_subtypes(mappings, index.inventories))
    if shipped := mappings.files(f"languages/{build.site.language}/labels/names.npz"):
        model = NameModel.adapted(Weights.load(shipped[-1], subtypes), read_examples(build))
    else:
        model = NameModel.self_taught(read_examples(build), index.coarse(np.arange(len(subtypes))))
    weights, file = model.weights, build.folder("learn") / "model.arrow"
    columns = {"slots": weights.slots, "values": weights.values.ravel()}
    write_columns(
        file,
        columns | {"names": model.names, "nouns": model.nouns, "beliefs": model.beliefs.ravel()},
    )
    return [file]


def _aliases(build: Build) -> list[Path]:
    file = build.folder("learn") / "aliases.arrow"
    write_columns(file, vars(Aliases.merged(Aliases(**part) for part in _parts(build, "aliases"))))
    return [file]


def _name_words(build: Build) -> list[Path]:
    file, naming = (
        build.folder("learn") / _NAME_WORDS,
        Naming(build.site.language, build.config.tables()),
    )
    write_columns(file, vars(name_words(open_index(build), naming)))
    return [file]


def read_name_words(build: Build) -> Aliases:
    return Aliases(**read_columns(build.folder("learn") / _NAME_WORDS))


def _terms(build: Build) -> list[Path]:
    seen = {
        kind: Aliases.merged(Aliases(**part) for part in _parts(build, f"term_{kind}"))
        for kind in ("links", "words", "prefixes", "cues")
    }
    naming = Naming(build.site.language, build.config.tables())
    columns = dict(vars(Terms.learnt(open_index(build), naming, seen)))
    files = [build.folder("learn") / name for name in ("senses.arrow", "terms.arrow")]
    write_columns(files[0], vars(columns.pop("senses")))
    write_columns(files[1], columns)
    return files


def _graph(build: Build) -> list[Path]:
    index = open_index(build)
    files = [build.folder("learn") / name for name in ("graph.arrow", "graph.bin")]
    store = index.titles.store
    related = relation_links(store, index.redirect) if store else ()
    # A page's own links come later, and so replace its relations.
    parts = chain(related, (OutLinks(**part) for part in _parts(build, "out")))
    with atomic(files[1]) as temporary, temporary.open("wb") as file:
        write_columns(files[0], write_lists(parts, len(index.titles), file))
    return files


PARTS = (_model, _aliases, _terms, _graph, _name_words)


def _learn(build: Build, task: Task) -> Outcome:
    return Outcome(PARTS[task.number](build))


STAGE = Stage(
    "learn",
    _learn,
    tables=["languages/{language}/labels/names.npz"],
    parts=len(PARTS),
)
