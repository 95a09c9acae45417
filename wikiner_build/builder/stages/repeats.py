"""The part of `index` that finds repeated articles, and a shard's articles without them."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from wikiner_build.base.files import read_columns, write_columns
from wikiner_build.builder.stages.parse import count_read, read_articles, read_identities
from wikiner_build.runner.stage import Build, Outcome
from wikiner_build.wiki.dump.repeats import RepeatedPages
from wikiner_build.wiki.text.articles import Articles
from wikiner_build.wiki.text.sentences import Flaw


def _file(build: Build) -> Path:
    return build.folder("index") / "repeats.arrow"


def find_repeats(build: Build) -> Outcome:
    """Its counts take back what `parse` has counted of the superseded articles."""
    shards = [read_identities(build, number) for number in range(build.shard_count)]
    repeats, read = RepeatedPages.find(shards), Counter[str]()
    write_columns(_file(build), vars(repeats))
    for number, own in enumerate(shards):
        if repeats.superseded(number, own).any():
            read.update(count_read(read_last_articles(build, number)))
            read.subtract(count_read(read_articles(build, number)))
    dropped = Counter({"title or id comes again": -read["articles"]})
    return Outcome([_file(build)], {"read": read, "pages dropped": dropped})


def read_last_articles(build: Build, shard: int) -> Articles:
    """No sentence of a superseded article is kept."""
    articles, repeats = read_articles(build, shard), RepeatedPages(**read_columns(_file(build)))
    superseded = repeats.superseded(shard, read_identities(build, shard))
    if not superseded.any():
        return articles
    flaws = np.array(articles.sentence_flaw)
    flaws[superseded[articles.sentence_article]] = Flaw.SUPERSEDED
    return replace(articles, sentence_flaw=flaws)
