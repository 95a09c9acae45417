"""Trains a language's labels/usage.npz, with which `annotate` reads a name's surroundings.

From plain text, it learns to give the labels that articles got with their links.
"""

import argparse

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from unlinked import add_builds, unlinked_shards

from wikiner_build.base.columnar.arrays import count_in, covered, find, to_numpy
from wikiner_build.base.columnar.keys import pair_keys, scrambled
from wikiner_build.base.records import Coarse
from wikiner_build.builder.stages.annotate import USAGE, USAGE_CLASSES, open_documents
from wikiner_build.builder.stages.label import find_names
from wikiner_build.labelling.learning.weights import Weights
from wikiner_build.tables import shipped

SURE = 0.7
USES_IN_ARTICLE, USES_IN_SHARD = 4, 12  # of one name: famous ones teach little about new ones
RIVALS = 0.3  # the share of proposals that get some
EPOCHS, RATE, LEAST_COUNT, LEAST_WEIGHT = 3, 0.15, 5, 0.2


def few_of_each(keys, most):
    order = np.lexsort((scrambled(np.arange(len(keys), dtype=np.uint64)), keys))
    use = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return np.sort(order[use < most])


def examples_of(build, cut, gold, start, end):
    coarse = to_numpy(pc.index_in(gold.field("coarse"), pa.array(USAGE_CLASSES)).fill_null(0))
    sure = (to_numpy(gold.field("confidence")) >= SURE) & (coarse > 0)
    (shard, anchored), parts = open_documents(build, cut), []
    named, unsure = (covered(shard.tokens.size, start[rows], end[rows]) for rows in (sure, ~sure))

    def take_notes(names, features):
        row, keys = find(start, names.start), shard.tokens.keys(names.start, names.end)
        truth = np.where(count_in(named, names.start, names.end), Coarse.UNKNOWN, Coarse.CONCEPT)
        truth = np.where((row >= 0) & (end[row] == names.end), coarse[row], truth)
        rows = np.flatnonzero(count_in(unsure, names.start, names.end) == 0)
        in_article = pair_keys(cut.articles.article_at(names.start), keys)
        rows = rows[few_of_each(in_article[rows], USES_IN_ARTICLE)]
        rows = rows[few_of_each(keys[rows], USES_IN_SHARD)]
        parts.append((features[rows], truth[rows]))
        return np.zeros((len(names), len(USAGE_CLASSES)), np.float32)

    def doubt_some(names, _):
        chances = np.zeros((len(names), len(USAGE_CLASSES)), np.float32)
        chances[:, Coarse.UNKNOWN] = np.random.default_rng(0).random(len(names)) < RIVALS
        return chances

    shard.documents.usage = take_notes
    find_names(build, shard, anchored, doubt_some)
    return parts


def main():
    add_builds(parser := argparse.ArgumentParser(description=__doc__))
    parts = []
    for build, *shard in unlinked_shards(parser.parse_args()):
        parts += examples_of(build, *shard)
    features, truths = (np.concatenate(column) for column in zip(*parts, strict=True))
    weights = Weights.blank(len(USAGE_CLASSES)).trained(features, truths, EPOCHS, RATE, LEAST_COUNT)
    file = shipped("mappings") / USAGE.format(language=build.site.language)
    weights.save(file, USAGE_CLASSES, LEAST_WEIGHT)
    print(f"{file.stat().st_size:,} bytes from {len(truths):,} candidates")


if __name__ == "__main__":
    main()
