"""Each shard's links and the names of its subjects, which the whole wiki then learns from."""

from functools import lru_cache
from typing import Any

import numpy as np

from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.files import read_columns, write_columns
from wikiner_build.builder.stages.index import open_index
from wikiner_build.builder.stages.repeats import read_last_articles
from wikiner_build.builder.stages.survey import read_page_facts
from wikiner_build.labelling.coreference.resolver import Coreference
from wikiner_build.labelling.first_pass import aliases_in, out_links, with_subject_names
from wikiner_build.labelling.index.link_graph import OutLinks
from wikiner_build.labelling.mentions.candidates import Candidates, find_candidates
from wikiner_build.labelling.mentions.capitals import settle_capitals
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.concepts import term_usage
from wikiner_build.labelling.mentions.dates import date_tokens
from wikiner_build.labelling.mentions.links import link_mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.mentions.subjects import Subjects
from wikiner_build.labelling.namemodel.examples import sample_examples
from wikiner_build.labelling.words.lexicon import Lexicon
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.wiki.text.articles import Articles

# The links and the subjects' names, the spans that may be other names, and the out-links.
Anchored = tuple[Mentions, Candidates, OutLinks]


@lru_cache(maxsize=1)
def language_tools(build: Build) -> tuple[Lexicon, Coreference]:
    tables = build.site.language, build.config.tables()
    return Lexicon(*tables), Coreference(*tables)


def open_shard(build: Build, shard: int, again: bool = False) -> OpenShard:
    """A later stage opens it `again`, with what this one has worked out about its words."""
    saved = read_columns(build.file("anchor", shard, "words")) if again else {}
    articles, facts = read_last_articles(build, shard), read_page_facts(build, shard)
    return open_articles(build, articles, facts, saved)


def open_articles(
    build: Build, articles: Articles, facts: dict[str, Any], saved: dict[str, Any]
) -> OpenShard:
    index, lexicon = open_index(build), language_tools(build)[0]
    tokens = ShardTokens(articles, lexicon, index.casing, saved.get("flags"))
    entity, types = index.lookup(string_keys(facts["title"]))
    settle_capitals(tokens, index, types)
    if saved:
        tokens.name_like = saved["name_like"]
    is_date = saved["is_date"] if saved else date_tokens(tokens)
    facts["gender"] = np.where(facts["gender"] > 0, facts["gender"], index.gender(entity))
    return OpenShard(index, tokens, Subjects(entity=entity, type=types, **facts), is_date)


def read_anchored(build: Build, shard: int, tokens: ShardTokens) -> Anchored:
    mentions, spans, out = (
        read_columns(build.file("anchor", shard, kind)) for kind in ("mentions", "spans", "out")
    )
    start = spans["start"].astype(np.int64)
    candidates = Candidates.of(tokens, start, start + spans["size"], spans["form"])
    return Mentions(**mentions), candidates, OutLinks(**out)


def find_anchored(build: Build, shard: OpenShard) -> Anchored:
    tokens, index = shard.tokens, shard.index
    entity, types = index.lookup(string_keys(tokens.articles.targets))
    mentions = link_mentions(tokens, index, shard.is_date, entity, types)
    spans = find_candidates(tokens, mentions, build.config.restore.works)
    if build.config.restore.subject:
        mentions = with_subject_names(shard, language_tools(build)[1], mentions, spans)
    return mentions, spans, out_links(shard, entity)


def _anchor(build: Build, task: Task) -> Outcome:
    shard = open_shard(build, task.number)
    tokens, (mentions, spans, out) = shard.tokens, find_anchored(build, shard)
    words = {"flags": tokens.word_flags, "name_like": tokens.name_like, "is_date": shard.is_date}
    outputs = {
        "mentions": vars(mentions),
        "spans": {
            "start": spans.start.astype(np.int32),
            "size": (spans.end - spans.start).astype(np.int8),
            "form": spans.form,
        },
        "words": words,
        "out": vars(out),
        "aliases": vars(aliases_in(tokens, mentions)),
        "examples": vars(sample_examples(shard, mentions, spans, build.config.model.examples)),
    }
    outputs |= {f"term_{kind}": vars(seen) for kind, seen in term_usage(tokens, mentions).items()}
    for kind, columns in outputs.items():
        write_columns(build.file("anchor", task.number, kind), columns, packed=True)
    return Outcome([build.file("anchor", task.number, kind) for kind in outputs])


STAGE = Stage(
    "anchor",
    _anchor,
    tables=["languages/{language}/labels/*.tsv"],
    settings=["restore.subject", "restore.works", "model.examples"],
)
