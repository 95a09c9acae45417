"""Mintz's lexical features: the words between and around two mentions, with their types."""

from functools import reduce

import numpy as np

from wikiner_build.base.columnar.arrays import Ints, expand
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, pair_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.relations.instances import CLASS, FORM, TYPE, Instances

_LENGTHS = np.array([0, 1, 2, 3, 4, 6, 8, 11, 15, 20])


def features(instances: Instances) -> tuple[Keys, Keys, Ints]:
    """A row of keys for each instance; the keys of the words between; and the instance of each."""
    first, second, order = instances.first, instances.second, instances.head_first
    owner, position = expand(first.end, second.start)
    words, length = instances.symbols[position], second.start - first.end
    runs, end = JoinedKeys(words, np.ones(len(words), bool)), np.cumsum(length)
    start = end - length

    def opening(most: int) -> Keys:
        return runs.of(start, np.minimum(start + most, end))

    def closing(most: int) -> Keys:
        return runs.of(np.maximum(end - most, start), end)

    (class1, type1, form1), (class2, type2, form2) = (
        (side.traits[:, trait] for trait in (CLASS, TYPE, FORM)) for side in (first, second)
    )
    classes, types = pair_keys(class1, class2), pair_keys(type1, type2)
    between, band = runs.of(start, end), np.searchsorted(_LENGTHS, length, "right")
    before, after = instances.at(first.start - 1), instances.at(second.end)
    left = pair_keys(instances.at(first.start - 2), before)
    right = pair_keys(instances.at(second.end + 1), after)
    last, last_two = closing(1), closing(2)
    conjunctions: list[tuple[Ints, ...]] = [
        (classes, between),
        (classes, between, before, after),
        (classes, between, left, right),
        (classes, between, before),
        (classes, between, after),
        (types, between),
        (type1, class2, between),
        (class1, type2, between),
        (classes, form1, between),
        (classes, band),
        (types,),
        (type1, class2),
        (class1, type2),
        (classes, form1, form2),
        *((classes, opening(most)) for most in (1, 2, 3)),
        (classes, form1, opening(1)),
        *((classes, words) for words in (last, last_two, closing(3), closing(4))),
        (type2, last),
        (type2, last_two),
        (classes, before),
        (classes, left),
        (classes, after),
        (classes, right),
        (type2, after),
    ]
    salts = (np.add(order, 2 * number) for number in range(len(conjunctions)))
    whole = [
        reduce(pair_keys, parts, salt) for parts, salt in zip(conjunctions, salts, strict=True)
    ]
    # Each word counts once, however long a list of names is.
    once, _ = grouped(pair_keys(owner, words))
    words, owner = words[once], owner[once]
    return np.stack(whole, 1), pair_keys(pair_keys(order + 1000, classes)[owner], words), owner
