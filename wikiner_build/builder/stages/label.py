"""A parsed shard gets its mentions and becomes a Parquet file."""

from collections import Counter
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

import numpy as np

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.manifests import shard_name
from wikiner_build.builder.stages.anchor import language_tools, open_shard, read_anchored
from wikiner_build.builder.stages.index import open_index
from wikiner_build.builder.stages.learn import open_learnt
from wikiner_build.builder.stages.parse import read_article_pages
from wikiner_build.corpus.manifest import corpus_folder
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.corpus.writer import write_shard
from wikiner_build.kb import relation_labels
from wikiner_build.labelling.labels.context import Cues, LabelSets
from wikiner_build.labelling.labels.pruning import Pruner
from wikiner_build.labelling.labels.rows import corpus_columns
from wikiner_build.labelling.labels.verdicts import Doubt, sentence_doubts
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.restoring import restore_names
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.second_pass import settle_names, with_further_sources
from wikiner_build.runner.stage import Build, Outcome, Stage, Task


@lru_cache(maxsize=1)
def _pruner(build: Build) -> Pruner:
    index, mappings = open_index(build), build.config.tables()
    store, inventories = index.titles.store, index.inventories
    implied = relation_labels(store, mappings, inventories) if store else []
    cues = Cues.read(build.site.language, mappings, inventories)
    return Pruner(index, build.config.prune, cues, LabelSets.of(implied, inventories))


def find_names(build: Build, number: int, shard: OpenShard) -> Mentions:
    """The links, and every name, typed or not."""
    tokens, index, settings = shard.tokens, shard.index, build.config.restore
    known, spans, out = read_anchored(build, number, tokens)
    aliases, graph, model = open_learnt(build)
    links = known[known.source == MentionSource.LINK]
    match = Matcher(tokens, index, [*index.title_names, aliases], graph, out, links, settings)
    mentions = restore_names(tokens, index, match, spans, known, shard.is_date)
    settle_names(shard, mentions, model, build.config)
    return mentions


def label_shard(
    build: Build,
    task: Task,
    stage: str = "label",
    revise: Callable[[OpenShard, Mentions], None] | None = None,
) -> Outcome:
    shard = open_shard(build, task.number, again=True)
    tokens, index, articles = shard.tokens, shard.index, shard.tokens.articles
    names = find_names(build, task.number, shard)
    mentions = with_further_sources(shard, names, language_tools(build)[1], build.config)
    mentions = mentions[articles.sentence_kept[articles.token_sentence[mentions.start]]]
    if revise:
        revise(shard, mentions)
    doubts = sentence_doubts(tokens, index, mentions, build.config.confidence.complete)

    file = corpus_folder(build.folder(stage)) / shard_name(task.number)
    pages = read_article_pages(build, task.number)
    fine = _pruner(build)(tokens, mentions)
    columns = corpus_columns(articles, pages, mentions, fine, doubts, index)
    write_shard(file, columns, build.provenance)
    verdicts = _count(Doubt, doubts[articles.sentence_kept])
    counts = {
        "read": Counter({"complete sentences": verdicts.pop("none")}),
        "mentions": _count(MentionKind, mentions.kind),
        "sentences not complete": verdicts,
    }
    return Outcome([file], counts)


def _count(members: type[IntEnum], values: Ints) -> Counter[str]:
    counts = np.bincount(values, minlength=len(members))
    return Counter({m.name.lower().replace("_", " "): int(counts[m]) for m in members})


STAGE = Stage("label", label_shard, settings=["restore", "confidence", "prune", "refine.enabled"])
