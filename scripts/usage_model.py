"""Trains a language's labels/usage.npz, with which `annotate` reads a name's surroundings.

    python scripts/usage_model.py OUT OTHER_OUT [--exclude TITLES...]

The two builds must be of different articles. Each labels the other's as plain documents, and the
model learns to give the labels that those got with their links. `--exclude` takes labelled passages,
CoNLL files or lists of titles, whose articles are left out.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build import Corpus
from wikiner_build.base.columnar.arrays import among, count_in, covered, find, offsets_of, to_numpy
from wikiner_build.base.columnar.keys import pair_keys, scrambled
from wikiner_build.base.records import Coarse
from wikiner_build.builder.annotator import open_annotator
from wikiner_build.builder.stages.annotate import USAGE, USAGE_CLASSES, open_documents
from wikiner_build.builder.stages.label import find_names
from wikiner_build.builder.stages.parse import open_segmenter
from wikiner_build.gold.conll import read_conll
from wikiner_build.gold.locating import locate, passages_of
from wikiner_build.gold.passages import read_passages
from wikiner_build.labelling.learning.weights import Weights
from wikiner_build.tables import shipped
from wikiner_build.wiki.text.plain import cut_documents

SURE = 0.7
USES_IN_ARTICLE, USES_IN_SHARD = 4, 12  # of one name: famous ones teach little about new ones
RIVALS = 0.3  # the share of them that is learnt from
EPOCHS, RATE, LEAST_COUNT, LEAST_WEIGHT = 3, 0.15, 5, 0.2


def names_in(table):
    """Start, end, class and sureness. Places count characters but not spaces, as tokens may differ."""
    tokens, mentions = table["tokens"].combine_chunks(), table["mentions"].combine_chunks()
    places = offsets_of(to_numpy(pc.utf8_length(tokens.flatten())))
    first = to_numpy(tokens.offsets)[to_numpy(pc.list_parent_indices(mentions))]
    mentions = mentions.flatten()
    start, end = (places[first + to_numpy(mentions.field(edge))] for edge in ("start", "end"))
    coarse = to_numpy(pc.index_in(mentions.field("coarse"), pa.array(USAGE_CLASSES)).fill_null(0))
    sure = (to_numpy(mentions.field("confidence")) >= SURE) & (coarse > 0)
    is_name = among(mentions.field("kind"), ["name"])
    return start[is_name], end[is_name], coarse[is_name], sure[is_name]


def few_of_each(keys, most):
    order = np.lexsort((scrambled(np.arange(len(keys), dtype=np.uint64)), keys))
    use = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return np.sort(order[use < most])


def examples_of(build, table):
    by_article = table.group_by("article_id", use_threads=False).aggregate([("text", "list")])
    cut = cut_documents(
        pc.binary_join(by_article["text_list"], "\n").to_pylist(), open_segmenter(build)
    )
    articles, (start, end, coarse, sure) = cut.articles, names_in(table)
    sizes = to_numpy(pc.utf8_length(articles.vocabulary))[articles.words]
    places = offsets_of(sizes * articles.sentence_kept[articles.token_sentence])
    named, unsure = (covered(places[-1], start[rows], end[rows]) for rows in (sure, ~sure))
    shard, anchored = open_documents(build, cut)
    seen, parts = [], []

    def note_features(slots):
        seen.append(slots)
        return np.zeros((len(slots), len(USAGE_CLASSES)), np.float32)

    def note_truths(names, evidence):
        asked = names[names.kind == 0]
        asked = asked[asked.source != 7] if not parts else names
        first, last = places[asked.start], places[asked.end]
        row = find(start, first)
        truth = np.where(count_in(named, first, last) > 0, Coarse.UNKNOWN, Coarse.CONCEPT)
        truth = np.where((row >= 0) & (end[row] == last), coarse[row], truth)
        rows = np.flatnonzero(count_in(unsure, first, last) == 0)
        keys = shard.tokens.keys(asked.start, asked.end)
        in_article = pair_keys(articles.article_at(asked.start), keys)
        rows = rows[few_of_each(in_article[rows], USES_IN_ARTICLE)]
        rows = rows[few_of_each(keys[rows], USES_IN_SHARD)]
        assert len(seen[-1]) == len(asked)
        parts.append((seen[-1][rows], truth[rows]))
        chances = np.zeros((len(names), len(USAGE_CLASSES)), np.float32)
        chances[:, Coarse.UNKNOWN] = np.random.default_rng(0).random(len(names)) < RIVALS
        return chances

    shard.documents.usage = note_features
    find_names(build, shard, anchored, note_truths)
    return parts


def titles_in(file, corpus):
    if ".jsonl" in file.suffixes:
        return {passage.title for passage in read_passages(file)}
    return {row["title"] for _, row in locate(corpus, passages_of(read_conll(file)))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", type=Path, nargs=2)
    parser.add_argument("--exclude", type=Path, nargs="+", default=[])
    options, parts = parser.parse_args(), []
    for own, other in (options.builds, options.builds[::-1]):
        build, corpus = open_annotator(other), Corpus(own)
        left_out = {title for file in options.exclude for title in titles_in(file, corpus)}
        for table in corpus.tables():
            parts += examples_of(build, table.filter(~among(table["title"], left_out)))
    features, truths = (np.concatenate(column) for column in zip(*parts, strict=True))
    np.savez("/tmp/usage-ex.npz", features=features, truths=truths)
    weights = Weights.blank(len(USAGE_CLASSES)).trained(features, truths, EPOCHS, RATE, LEAST_COUNT)
    file = shipped("mappings") / USAGE.format(language=build.site.language)
    weights.save(file, USAGE_CLASSES, LEAST_WEIGHT)
    print(f"{file.stat().st_size:,} bytes from {len(truths):,} candidates")


if __name__ == "__main__":
    main()
