"""Trains mappings/document_chooser.npz, with which `annotate` labels. It needs PyTorch.

    python scripts/document_chooser.py --build OUT PASSAGES... [--build ...]

Each passage is labelled as a document. The build must lack its article, or the chooser would learn
to trust what no user's text gets. In a file without MISC, any untagged span may be one.
"""

import argparse
import re
from pathlib import Path

import numpy as np
from chooser import CLASSES, OTHER_LANGUAGES, features_of, fit, truth_of

from wikiner_build.base.files import write_arrays
from wikiner_build.base.records import Coarse
from wikiner_build.builder.annotator import open_annotator
from wikiner_build.builder.stages.annotate import CHOOSER, open_documents
from wikiner_build.builder.stages.label import find_names
from wikiner_build.builder.stages.parse import open_segmenter
from wikiner_build.gold.alignment import Place
from wikiner_build.gold.passages import read_passages
from wikiner_build.labelling.learning.weights import feature_keys
from wikiner_build.tables import shipped
from wikiner_build.wiki.text.plain import cut_documents

EPOCHS, HIDDEN = 10, 128
_CORE = re.compile(r"\W*(?:[Tt]he )?(.*?)\W*", re.S)


def core(text, start, end):
    """Without outer punctuation and a leading "the", on which labellers differ."""
    return Place(0, *_CORE.fullmatch(text, start, end).span(1))


def examples_of(build, passages, of_articles):
    """Each candidate: its passage, its true class, its features and their values."""
    examples, cut = [], cut_documents([p.text for p in passages], open_segmenter(build))
    golds = [
        [(core(p.text, m.start, m.end), m) for m in p.mentions if m.kind == "name"]
        for p in passages
    ]
    has_misc = any(mention.type == "MISC" for gold in golds for _, mention in gold)

    def take_notes(names, evidence):
        spans = (
            cut.articles.article_at(names.start),
            cut.starts[names.start],
            cut.ends[names.end - 1],
        )
        rows = zip(*spans, features_of(evidence, np.arange(len(names))), strict=True)
        for number, start, end, own in rows:
            truth = truth_of(core(passages[number].text, start, end), golds[number])
            if truth == Coarse.CONCEPT and not has_misc:
                truth = [Coarse.CONCEPT, Coarse.MISC, Coarse.UNKNOWN]
            # Shipped models have seen the articles. A feature that no document has takes the gain.
            own = np.append(own[0], feature_keys("article")), np.append(own[1], of_articles)
            examples.append((passages[number].title, truth, *own))
        return np.tile(np.eye(CLASSES, dtype=np.float32)[Coarse.UNKNOWN], (len(names), 1))

    find_names(build, *open_documents(build, cut), take_notes)  # all get rivals
    return examples * (1 if build.site.language == "en" else OTHER_LANGUAGES)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, nargs="+", action="append", required=True)
    parser.add_argument("-o", "--output", type=Path, default=shipped("mappings") / CHOOSER)
    options, examples = parser.parse_args(), []
    for out, *files in options.build:
        for file in files:
            examples += examples_of(
                open_annotator(out), read_passages(file), file.name.startswith("train-")
            )
    write_arrays(options.output, **(arrays := fit(examples, EPOCHS, hidden=HIDDEN)))
    print(f"{len(arrays['features']):,} features from {len(examples):,} candidates")


if __name__ == "__main__":
    main()
