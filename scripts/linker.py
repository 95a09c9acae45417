"""Trains mappings/linker.npz, with which `annotate` gives entities. It needs PyTorch.

From plain text, it learns to give names the entities that editors had linked them to.
"""

import argparse

import numpy as np
from chooser import features_of, fit
from unlinked import add_builds, unlinked_shards

from wikiner_build.base.columnar.arrays import among, find, to_numpy
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.files import write_arrays
from wikiner_build.builder.stages.annotate import LINKER, label_documents
from wikiner_build.builder.stages.index import open_index
from wikiner_build.tables import shipped

EPOCHS, HIDDEN = 6, 48


def examples_of(build, cut, gold, start, end):
    is_link = among(gold.field("source"), ["link"]) & to_numpy(gold.field("entity").is_valid())
    entity = open_index(build).lookup(string_keys(gold.field("entity").filter(is_link)))[0]
    start, end, examples = start[is_link], end[is_link], []

    def take_notes(names, evidence):
        link = find(start, names.start)
        rows = np.flatnonzero((link >= 0) & (end[link] == names.end))
        truths = (entity[link] == names.entity)[rows].astype(int)
        found = zip(names.start[rows], truths, features_of(evidence, rows), strict=True)
        examples.extend((place, truth, *own) for place, truth, own in found)
        return np.zeros((len(names), 2), np.float32)

    label_documents(build, cut, take_notes)
    return examples


def main():
    add_builds(parser := argparse.ArgumentParser(description=__doc__))
    shards = unlinked_shards(parser.parse_args())
    examples = [example for shard in shards for example in examples_of(*shard)]
    write_arrays(shipped("mappings") / LINKER, **(arrays := fit(examples, EPOCHS, 2, HIDDEN)))
    print(f"{len(arrays['features']):,} features from {len(examples):,} candidates")


if __name__ == "__main__":
    main()
