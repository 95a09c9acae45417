"""A build's articles as plain documents, beside the labels that they got with their links."""

import sys
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from wikiner_build import Corpus
from wikiner_build.base.columnar.arrays import among, offsets_of, to_numpy
from wikiner_build.builder.annotator import open_annotator
from wikiner_build.builder.stages.parse import open_segmenter
from wikiner_build.wiki.text.plain import cut_documents

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from held_out import quoted_titles, tenth_of


def add_builds(parser):
    about = "a build that labels, and one from which it gets the articles that it lacks"
    parser.add_argument("--pair", type=Path, nargs=2, action="append", required=True, help=about)
    about = "labelled passages or CoNLL files, whose articles are left out"
    parser.add_argument("--exclude", type=Path, nargs="+", default=[], help=about)


def unlinked_shards(options):
    """The build that labels, the documents, the names in them, and their first and end tokens."""
    for labeller, source in options.pair:
        build, corpus = open_annotator(labeller), Corpus(source)
        left_out = {title for file in options.exclude for title in quoted_titles(corpus, file)}
        left_out.update(*(titles.to_pylist() for titles in Corpus(labeller).titles()))
        for table, titles in zip(corpus.tables(), corpus.titles(), strict=True):
            kept = [
                title for title in titles.to_pylist() if title not in left_out and tenth_of(title)
            ]
            yield build, *_unlinked(build, table.filter(among(table["title"], kept)))


def _unlinked(build, table):
    """Links break tokens, so places are matched by the characters before them, less spaces."""
    by_article = table.group_by("article_id", use_threads=False).aggregate([("text", "list")])
    texts = pc.binary_join(by_article["text_list"], "\n").to_pylist()
    cut = cut_documents(texts, open_segmenter(build))
    articles = cut.articles
    sizes = to_numpy(pc.utf8_length(articles.vocabulary))[articles.words]
    plain = offsets_of(sizes * articles.sentence_kept[articles.token_sentence])

    tokens, mentions = table["tokens"].combine_chunks(), table["mentions"].combine_chunks()
    linked = offsets_of(to_numpy(pc.utf8_length(tokens.flatten())))
    is_name = among(mentions.flatten().field("kind"), ["name"])
    first = to_numpy(tokens.offsets)[to_numpy(pc.list_parent_indices(mentions))][is_name]
    names = mentions.flatten().filter(is_name)
    start, end = (linked[first + to_numpy(names.field(edge))] for edge in ("start", "end"))
    return cut, names, np.searchsorted(plain, start, "right") - 1, np.searchsorted(plain, end)
