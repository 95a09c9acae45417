"""Each shard's links and the names of its subjects, which the whole wiki then learns from."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, count_in, owners, take_or
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.files import read_columns, write_columns
from wikiner_build.builder.stages.index import open_index
from wikiner_build.builder.stages.repeats import read_last_articles
from wikiner_build.builder.stages.survey import read_page_facts
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.coreference import Coreference
from wikiner_build.labelling.index.aliases import Aliases, Origin
from wikiner_build.labelling.index.link_graph import OutLinks
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.anchors import AnchorReader
from wikiner_build.labelling.mentions.candidates import Candidates, find_candidates
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.dates import date_tokens
from wikiner_build.labelling.mentions.overlaps import without_overlaps
from wikiner_build.labelling.mentions.runs import is_namesake
from wikiner_build.labelling.mentions.spans import is_several_names
from wikiner_build.labelling.mentions.subjects import Subjects
from wikiner_build.labelling.namemodel.examples import sample_examples
from wikiner_build.labelling.words.lexicon import Lexicon
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.runner.stage import Build, Outcome, Stage, Task


@dataclass
class OpenShard:
    index: Index
    text: ShardTokens
    subjects: Subjects
    is_date: Bools


@lru_cache(maxsize=1)
def language_tools(build: Build) -> tuple[Lexicon, Coreference]:
    tables = build.site.language, build.config.tables()
    return Lexicon(*tables), Coreference(*tables)


def open_shard(build: Build, shard: int, again: bool = False) -> OpenShard:
    """A later stage opens it `again`, with what this one has worked out about its words."""
    index, facts = open_index(build), read_page_facts(build, shard)
    saved = read_columns(build.file("anchor", shard, "words")) if again else {}
    text = ShardTokens(
        read_last_articles(build, shard), language_tools(build)[0], index.casing, saved.get("flags")
    )
    if again:
        text.name_like = saved["name_like"]
    is_date = saved["is_date"] if again else date_tokens(text)
    entity, types = index.lookup(string_keys(facts["title"]))
    if store := index.titles.store:
        stored = take_or(store.gender, np.where(entity < len(store), entity, -1), 0)
        facts["gender"] = np.where(facts["gender"] > 0, facts["gender"], stored)
    return OpenShard(index, text, Subjects(entity=entity, type=types, **facts), is_date)


def read_anchored(
    build: Build, shard: int, text: ShardTokens
) -> tuple[Mentions, Candidates, OutLinks]:
    """The links and the subjects' names, the spans that may be other names, and the out-links."""
    mentions, spans, out = (
        read_columns(build.file("anchor", shard, kind)) for kind in ("mentions", "spans", "out")
    )
    start, form = np.cumsum(spans["gap"], dtype=np.int64), spans["form"]
    return (
        Mentions(**mentions),
        Candidates.of(text, start, start + spans["size"], form),
        OutLinks(**out),
    )


def _anchor(build: Build, task: Task) -> Outcome:
    shard = open_shard(build, task.number)
    text, index, subjects = shard.text, shard.index, shard.subjects
    articles = text.articles
    entity, types = index.lookup(string_keys(articles.targets))
    mentions = AnchorReader(text, index, shard.is_date).mentions(entity, types)
    linked = mentions.tokens(text.size)
    spans = find_candidates(text, mentions, build.config.restore.works)
    if build.config.restore.subject:
        names = language_tools(build)[1].names(text, index, subjects, mentions, spans)
        coarse = index.coarse(names.type)
        names = names[
            ~is_several_names(text, coarse, names.start, names.end)
            & ~is_namesake(text, coarse, names.start, names.end)
        ]
        names = names[count_in(linked, names.start, names.end) == 0]  # its "the" may be in a link
        mentions = Mentions.merged([mentions, without_overlaps(names, text.size)])
    owner = np.concatenate(
        [articles.article_at(articles.link_start), owners(articles.out_link_offsets)]
    )
    out = OutLinks.of(
        subjects.entity,
        owner,
        entity[np.concatenate([articles.link_target, articles.out_link_target])],
    )
    most = build.config.model.examples
    outputs = {
        "mentions": vars(mentions),
        "spans": {
            "gap": np.diff(spans.start, prepend=0).astype(np.int32),
            "size": (spans.end - spans.start).astype(np.int8),
            "form": spans.form,
        },
        "words": {"flags": text.word_flags, "name_like": text.name_like, "is_date": shard.is_date},
        "out": vars(out),
        "aliases": vars(_aliases(text, mentions)),
        "examples": vars(sample_examples(text, index, mentions, subjects, most)),
    }
    for kind, columns in outputs.items():
        write_columns(build.file("anchor", task.number, kind), columns, "lz4")
    return Outcome([build.file("anchor", task.number, kind) for kind in outputs])


def _aliases(text: ShardTokens, mentions: Mentions) -> Aliases:
    names = mentions[(mentions.kind == MentionKind.NAME) & (mentions.entity >= 0)]
    names = names[~text.is_adjective(names.start, names.end)]
    keys, is_link = text.keys(names.start, names.end), names.source == MentionSource.LINK
    return Aliases.merged(
        Aliases.of(keys[rows], names.entity[rows], origin)
        for rows, origin in ((is_link, Origin.ANCHOR), (~is_link, Origin.OWN_PAGE))
    )


STAGE = Stage(
    "anchor",
    _anchor,
    tables=["languages/{language}/labels/*.tsv"],
    settings=["restore.subject", "restore.works", "model.examples"],
)
