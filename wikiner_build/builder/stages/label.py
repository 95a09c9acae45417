"""A parsed shard gets its mentions and becomes a Parquet file."""

from collections import Counter
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

import numpy as np

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.manifests import shard_name
from wikiner_build.base.records import Coarse
from wikiner_build.builder.stages.anchor import OpenShard, language_tools, open_shard, read_anchored
from wikiner_build.builder.stages.index import open_index
from wikiner_build.builder.stages.learn import open_learnt
from wikiner_build.builder.stages.parse import read_article_pages
from wikiner_build.corpus.manifest import corpus_folder
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.corpus.writer import write_shard
from wikiner_build.kb import relation_labels
from wikiner_build.labelling.coreference import noun_phrase_aliases
from wikiner_build.labelling.labels.context import Cues, LabelSets
from wikiner_build.labelling.labels.pruning import Pruner
from wikiner_build.labelling.labels.rows import corpus_columns
from wikiner_build.labelling.labels.verdicts import Doubt, sentence_doubts
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.dates import date_mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.restoring import restore_names
from wikiner_build.labelling.mentions.short_forms import resolve_short_forms
from wikiner_build.labelling.mentions.unmatched import (
    doubt_fragments,
    doubt_lone_words,
    trim_titles,
)
from wikiner_build.labelling.namemodel.guessing import type_names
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
    text, index, settings = shard.text, shard.index, build.config.restore
    (known, spans, out), (aliases, graph, weights) = (
        read_anchored(build, number, text),
        open_learnt(build),
    )
    links = known[known.source == MentionSource.LINK]
    match = Matcher(text, index, [*index.title_names, aliases], graph, out, links, settings)
    mentions = restore_names(text, index, match, spans, known, shard.is_date)
    if weights:
        type_names(text, index, weights, mentions, shard.subjects.type)
    if settings.short_forms:
        resolve_short_forms(text, index, mentions)
    trim_titles(text, index, mentions)
    doubt_fragments(text, mentions)
    doubt_lone_words(text, index, mentions)
    unsure = (mentions.kind == MentionKind.NAME) & (
        mentions.confidence < build.config.confidence.label
    )
    mentions.type[unsure], mentions.confidence[unsure] = Coarse.UNKNOWN, 0
    mentions.source[unsure & (mentions.entity < 0) & (mentions.source != MentionSource.LINK)] = (
        MentionSource.UNEXPLAINED
    )
    return mentions


def _with_references(build: Build, shard: OpenShard, mentions: Mentions) -> Mentions:
    """Adds noun phrases, pronouns and dates."""
    text, index, settings = shard.text, shard.index, build.config.restore

    def added(new: Mentions) -> Mentions:
        replaced = mentions.source == MentionSource.UNEXPLAINED
        replaced[replaced] = new.tokens(text.size)[mentions.start[replaced]]
        return Mentions.merged([mentions[~replaced], new])

    if settings.subject:
        mentions = added(language_tools(build)[1].common(text, index, shard.subjects, mentions))
    if settings.noun_phrases:
        mentions = added(noun_phrase_aliases(text, index, mentions))
    return added(date_mentions(text, shard.is_date, mentions.tokens(text.size)))


def label_shard(
    build: Build,
    task: Task,
    stage: str = "label",
    revise: Callable[[OpenShard, Mentions], None] | None = None,
) -> Outcome:
    shard = open_shard(build, task.number, again=True)
    text, index, articles, prune = shard.text, shard.index, shard.text.articles, _pruner(build)
    mentions = _with_references(build, shard, find_names(build, task.number, shard))
    mentions = mentions[articles.sentence_kept[articles.token_sentence[mentions.start]]]
    if revise:
        revise(shard, mentions)
    doubts = sentence_doubts(text, index, mentions, build.config.confidence.complete)

    file = corpus_folder(build.folder(stage)) / shard_name(task.number)
    pages = read_article_pages(build, task.number)
    write_shard(
        file,
        corpus_columns(articles, pages, mentions, prune(text, mentions), doubts, index),
        build.provenance,
    )
    verdicts = _count(Doubt, doubts[articles.sentence_kept])
    return Outcome(
        [file],
        {
            "read": Counter({"complete sentences": verdicts.pop("none")}),
            "mentions": _count(MentionKind, mentions.kind),
            "sentences not complete": verdicts,
        },
    )


def _count(members: type[IntEnum], values: Ints) -> Counter[str]:
    counts = np.bincount(values, minlength=len(members))
    return Counter({m.name.lower().replace("_", " "): int(counts[m]) for m in members})


STAGE = Stage(
    "label",
    label_shard,
    settings=["restore", "confidence", "prune", "refine.enabled"],
)
