"""A parsed shard gets its mentions and becomes a Parquet file."""

from collections import Counter
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.files import write_columns
from wikiner_build.base.manifests import shard_name
from wikiner_build.base.records import Coarse
from wikiner_build.builder.stages.anchor import (
    Anchored,
    find_anchored,
    language_tools,
    open_articles,
    open_shard,
    read_anchored,
)
from wikiner_build.builder.stages.index import open_index
from wikiner_build.builder.stages.learn import open_learnt, open_terms
from wikiner_build.builder.stages.parse import read_article_pages
from wikiner_build.builder.stages.survey import read_page_facts
from wikiner_build.corpus import trust
from wikiner_build.corpus.manifest import corpus_folder
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.corpus.writer import write_shard
from wikiner_build.kb import relation_labels
from wikiner_build.labelling.choosing.network import Chooser
from wikiner_build.labelling.labels.context import Cues, LabelSets
from wikiner_build.labelling.labels.entities import EntityUses
from wikiner_build.labelling.labels.hidden_links import HiddenLinks
from wikiner_build.labelling.labels.pruning import Pruner
from wikiner_build.labelling.labels.rows import Places, corpus_columns
from wikiner_build.labelling.labels.verdicts import Doubt, sentence_doubts
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.concepts import restore_concepts
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.restoring import restore_names
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.second_pass import Judge, Revision, settle_names, with_further_sources
from wikiner_build.runner.stage import Build, Counts, Outcome, Stage, Task

CHOOSER = "chooser.npz"
SETTINGS = ("restore", "model.enabled", "confidence", "prune")


class Labelled(NamedTuple):
    shard: OpenShard
    mentions: Mentions
    doubts: Ints  # per sentence


@lru_cache(maxsize=1)
def _pruner(build: Build) -> Pruner:
    index, mappings = open_index(build), build.config.tables()
    store, inventories = index.titles.store, index.inventories
    implied = relation_labels(store, mappings, inventories) if store else []
    cues = Cues.read(build.site.language, mappings, inventories)
    return Pruner(index, build.config.prune, cues, LabelSets.of(implied, inventories))


@lru_cache(maxsize=2)
def open_network(build: Build, table: str) -> Judge:
    chooser = Chooser(build.config.tables().files(table)[-1])
    return lambda _, evidence: chooser(evidence)


def matcher(build: Build, shard: OpenShard, anchored: Anchored) -> Matcher:
    (known, _, out), (aliases, graph, _) = anchored, open_learnt(build)
    tables, links = [*shard.index.title_names, aliases], known[known.source == MentionSource.LINK]
    return Matcher(shard.tokens, shard.index, tables, graph, out, links, build.config.restore)


def find_names(
    build: Build,
    shard: OpenShard,
    anchored: Anchored,
    judge: Judge | None = None,
    revise: Revision | None = None,
) -> Mentions:
    """The links, and every name, typed or not."""
    (known, spans, _), match = anchored, matcher(build, shard, anchored)
    mentions = restore_names(shard.tokens, shard.index, match, spans, known)
    model, judge = open_learnt(build)[2], judge or open_network(build, CHOOSER)
    return settle_names(shard, mentions, match, model, judge, revise, build.config)


def _labelled(
    build: Build, shard: OpenShard, anchored: Anchored, revise: Revision | None
) -> Labelled:
    return completed(build, shard, anchored, find_names(build, shard, anchored, revise=revise))


def completed(build: Build, shard: OpenShard, anchored: Anchored, names: Mentions) -> Labelled:
    """With the mentions that are no names."""
    articles = shard.tokens.articles
    mentions = with_further_sources(shard, names, language_tools(build)[1], build.config)
    mentions = mentions[articles.sentence_kept[articles.token_sentence[mentions.start]]]
    if build.config.restore.concepts:
        learnt = open_terms(build), open_learnt(build)[1]
        mentions = restore_concepts(shard, mentions, anchored[2], *learnt)
    doubts = sentence_doubts(shard, mentions, build.config.confidence.complete)
    return Labelled(shard, mentions, doubts)


def columns_of(
    build: Build, found: Labelled, pages: pa.Table, places: Places | None = None
) -> dict[str, pa.Array]:
    """`pages` has a row for each article."""
    shard, mentions, doubts = found
    articles = (shard.documents.written if shard.documents else shard.tokens).articles
    fine = _pruner(build)(shard.tokens, mentions)
    return corpus_columns(articles, pages, mentions, fine, doubts, shard.index, places)


def write_labelled(
    build: Build,
    stage: str,
    number: int,
    found: Labelled,
    pages: pa.Table,
    places: Places | None = None,
) -> Outcome:
    tokens, mentions = found.shard.tokens, found.mentions
    file = corpus_folder(build.folder(stage)) / shard_name(number)
    write_shard(file, columns_of(build, found, pages, places), build.provenance)
    uses = build.file(stage, number, "uses")
    write_columns(uses, vars(EntityUses.of(tokens, mentions)), packed=True)
    verdicts = _count(Doubt, found.doubts[tokens.articles.sentence_kept])
    counts = {
        "read": Counter({"complete sentences": verdicts.pop("none")}),
        "mentions": _count(MentionKind, mentions.kind),
        "sentences not complete": verdicts,
    }
    return Outcome([file, uses], counts)


def _check(
    build: Build, number: int, shard: OpenShard, known: Mentions, revise: Revision | None
) -> Counter[str]:
    """Labels a sample of the articles once more, with some of their links hidden."""
    hidden = HiddenLinks.of(shard, known)
    if not len(hidden.names):
        return Counter()
    rows = np.flatnonzero(hidden.chosen)
    facts = {name: column.take(rows) for name, column in read_page_facts(build, number).items()}
    sample = open_articles(build, hidden.articles, facts, {})
    found = _labelled(build, sample, find_anchored(build, sample), revise)
    return hidden.fates(found.mentions, found.doubts, shard.index)


def _typed(shard: OpenShard, mentions: Mentions, doubts: Ints) -> Counts:
    articles, coarse = shard.tokens.articles, shard.index.coarse
    kept = np.unique(articles.sentence_article[articles.sentence_kept])
    names = mentions[mentions.kind == MentionKind.NAME]
    complete = doubts[articles.token_sentence[names.start]] == Doubt.NONE
    return {
        trust.ARTICLES: _count(Coarse, coarse(shard.subjects.type[kept])),
        trust.LINKS: _count(Coarse, coarse(names.type[names.source == MentionSource.LINK])),
        trust.SOURCES: _count(MentionSource, names.source[complete]),
    }


def label_shard(
    build: Build, task: Task, stage: str = "label", revise: Revision | None = None
) -> Outcome:
    """The last call of `revise` is for the whole shard."""
    shard = open_shard(build, task.number, again=True)
    anchored = read_anchored(build, task.number, shard.tokens)
    self_taught = shard.tokens.lexicon.is_self_taught
    fates = _check(build, task.number, shard, anchored[0], revise) if self_taught else Counter()
    found = _labelled(build, shard, anchored, revise)
    outcome = write_labelled(
        build, stage, task.number, found, read_article_pages(build, task.number)
    )
    if self_taught:
        outcome.counts |= _typed(*found) | {trust.HIDDEN: fates}
    return outcome


def _count(members: type[IntEnum], values: Ints) -> Counter[str]:
    counts = np.bincount(values, minlength=len(members))
    return Counter({m.name.lower().replace("_", " "): int(counts[m]) for m in members})


STAGE = Stage(
    "label",
    label_shard,
    tables=[CHOOSER],
    settings=[*SETTINGS, "refine.enabled"],
)
