"""The stages of `annotate`: documents are labelled as articles are, and get their entities."""

from collections import Counter

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import to_numpy
from wikiner_build.base.files import read_table
from wikiner_build.builder.stages import entities, label
from wikiner_build.builder.stages.anchor import (
    Anchored,
    find_anchored,
    open_articles,
)
from wikiner_build.builder.stages.parse import count_read, open_segmenter
from wikiner_build.labelling.documents.sure_names import sure_names
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.wiki.text.plain import CutDocuments, cut_documents

CHOOSER = "document_chooser.npz"
_NO_TITLE = "#"  # which no page has


def open_documents(build: Build, cut: CutDocuments) -> tuple[OpenShard, Anchored]:
    """As articles that have no subject, and that link to what they surely name."""
    count = len(cut.articles.paragraph_offsets) - 1
    facts = {
        "title": pa.repeat(_NO_TITLE, count),
        "gender": np.zeros(count, np.int8),
        "plural": np.zeros(count, bool),
        "nouns": pa.repeat(pa.scalar([], pa.list_(pa.string())), count),
    }
    shard = open_articles(build, cut.articles, facts, {})
    shard.as_written = cut.articles
    anchored = find_anchored(build, shard)
    match = label.matcher(build, shard, anchored)
    return shard, (*anchored[:2], sure_names(shard, match, anchored[1]))


def label_documents(build: Build, cut: CutDocuments) -> label.Labelled:
    return label.labelled(build, *open_documents(build, cut), label.open_chooser(build, CHOOSER))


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
    Stage("annotate", _annotate, tables=[CHOOSER], settings=[*label.SETTINGS, "parse.shard_mb"]),
    entities.OF_DOCUMENTS,
)
