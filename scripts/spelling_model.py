"""Learns mappings/spelling.npz from the typed titles of an English store.

python scripts/spelling_model.py STORE
"""

import sys

import numpy as np

from wikiner_build.base.records import Coarse
from wikiner_build.base.titles import without_qualifier, without_region
from wikiner_build.kb import ClassTyper, Store
from wikiner_build.labelling.learning.spelling import CLASS_NAMES, WEIGHTS, spelling_features
from wikiner_build.labelling.learning.weights import Weights
from wikiner_build.tables import Mappings

TITLES = {Coarse.PER: 200_000, Coarse.ORG: 110_000, Coarse.LOC: 200_000, Coarse.MISC: 80_000}


def as_in_text(name, random):
    """People often go by one of their names, and many languages put the surname first."""
    first, _, last = name.partition(" ")
    if not last or " " in last:
        return name
    return random.choice([name, last, first, f"{last} {first}"], p=[0.55, 0.25, 0.07, 0.13])


def initials(name):
    letters = "".join(word[0] for word in name.split() if word[0].isupper())
    return letters if len(letters) > 2 else name


def main(path):
    store, random = Store(path), np.random.default_rng(0)
    sets, typings = ClassTyper(store, Mappings()).typings(np.arange(len(store)))
    coarse = np.array([typing.coarse for typing in typings])[sets]
    names, classes = [], []
    for number, (kind, most) in enumerate(TITLES.items()):
        rows = random.permutation(np.flatnonzero(coarse == kind))[:most]
        titles = without_region(without_qualifier(store.titles.take(rows))).to_pylist()
        if kind == Coarse.PER:
            titles = [as_in_text(title, random) for title in titles]
        if kind == Coarse.ORG:
            titles = [initials(title) if random.random() < 0.2 else title for title in titles]
        names += titles
        classes += [number] * len(titles)
    weights = Weights.blank(len(CLASS_NAMES))
    weights = weights.trained(spelling_features(names), np.array(classes), 2, 0.15, least_count=5)
    weights.save(WEIGHTS, CLASS_NAMES, least_weight=0.1)


if __name__ == "__main__":
    main(sys.argv[1])
