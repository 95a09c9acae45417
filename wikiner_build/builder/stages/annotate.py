"""The stages of `annotate`: documents are labelled as articles are, and get their entities."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import to_numpy
from wikiner_build.base.files import read_table
from wikiner_build.base.records import Coarse
from wikiner_build.builder.stages import entities, label
from wikiner_build.builder.stages.anchor import (
    Anchored,
    find_anchored,
    language_tools,
    open_articles,
)
from wikiner_build.builder.stages.index import open_index, read_capitals
from wikiner_build.builder.stages.learn import open_learnt, read_name_words
from wikiner_build.builder.stages.parse import count_read, open_segmenter
from wikiner_build.labelling.choosing.linking import Linker, link_names
from wikiner_build.labelling.documents.mending import mended
from wikiner_build.labelling.documents.sure_names import sure_names
from wikiner_build.labelling.learning.weights import Weights
from wikiner_build.labelling.mentions.shard import Documents, OpenShard, Usage
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.wiki.text.plain import CutDocuments, cut_documents

CHOOSER, LINKER = "document_chooser.npz", "linker.npz"
USAGE = "languages/{language}/labels/usage.npz"
USAGE_CLASSES = [coarse.name for coarse in Coarse if coarse <= Coarse.CONCEPT]
_NO_TITLE = "#"  # which no page has


@lru_cache(maxsize=1)
def _usage(build: Build) -> Usage | None:
    files = build.config.tables().files(USAGE.format(language=build.site.language))
    if not files:
        return None
    weights = Weights.load(files[-1], USAGE_CLASSES)
    return lambda _, features: weights.scores(features)


def open_documents(build: Build, cut: CutDocuments) -> tuple[OpenShard, Anchored]:
    """As articles that have no subject, and that link to what they surely name."""
    count = len(cut.articles.paragraph_offsets) - 1
    facts = {
        "title": pa.repeat(_NO_TITLE, count),
        "gender": np.zeros(count, np.int8),
        "plural": np.zeros(count, bool),
        "nouns": pa.repeat(pa.scalar([], pa.list_(pa.string())), count),
    }
    index, naming = open_index(build), language_tools(build)[0].naming
    names = [*index.title_names, open_learnt(build)[0]]
    articles, written = mended(cut.articles, index, read_capitals(build), names, naming)
    documents = Documents(written, read_name_words(build), _usage(build))
    shard = replace(open_articles(build, articles, facts, {}), documents=documents)
    anchored = find_anchored(build, shard)
    match = label.matcher(build, shard, anchored)
    return shard, (*anchored[:2], sure_names(shard, match, anchored[1]))


def label_documents(
    build: Build, cut: CutDocuments, linker: Linker | None = None
) -> label.Labelled:
    shard, anchored = open_documents(build, cut)
    names = label.find_names(build, shard, anchored, label.open_network(build, CHOOSER))
    match, linker = (
        label.matcher(build, shard, anchored),
        linker or label.open_network(build, LINKER),
    )
    link_names(shard, names, match, linker, build.config.confidence.link)
    return label.completed(build, shard, anchored, names)


def _annotate(build: Build, task: Task) -> Outcome:
    documents = read_table(task.shard.path)
    cut = cut_documents(documents["text"].to_pylist(), open_segmenter(build))
    shift = np.repeat(to_numpy(documents["offset"]), np.diff(cut.articles.token_offsets))
    places = cut.starts + shift, cut.ends + shift
    found = label_documents(build, cut)
    outcome = label.write_labelled(build, "annotate", task.number, found, documents, places)
    read = count_read(cut.articles)
    outcome.counts["read"].update(read)
    outcome.counts["pages dropped"] = Counter({"no prose": len(documents) - read["articles"]})
    return outcome


STAGES = (
    Stage(
        "annotate",
        _annotate,
        tables=[CHOOSER, LINKER, USAGE],
        settings=[*label.SETTINGS, "parse.shard_mb"],
    ),
    entities.OF_DOCUMENTS,
)
