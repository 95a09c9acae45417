"""Nouns of nation in languages whose adjectives of nation are lowercase."""

from collections import Counter

import numpy as np

from wikiner_build.labelling.study.words_usage import Usage
from wikiner_build.labelling.words.casing import is_lowercase

_LEAST_LINKS = 2


def nouns_of_nation(usage: Usage) -> dict[str, str]:
    """The country of each. "[[Royaume-Uni|britannique]]" shows what "les Britanniques" are."""
    articles, countries = usage.articles, usage.countries
    start = articles.link_start
    lower = usage.is_lower & is_lowercase(usage.vocabulary)
    links = np.flatnonzero((articles.link_end - start == 1) & lower[usage.words[start]])
    anchors = usage.vocabulary.take(usage.words[start[links]]).to_pylist()
    targets = articles.targets.take(articles.link_target[links]).to_pylist()
    uses, nations = Counter(anchors), {}
    for (anchor, target), count in Counter(zip(anchors, targets, strict=True)).items():
        derived = target in countries and anchor.capitalize() not in countries
        if derived and count >= max(_LEAST_LINKS, uses[anchor] / 2):
            nations[anchor.capitalize()] = target
    # The same with one more letter is its plural or its feminine.
    forms = {w: nations[w[:-1]] for w in usage.texts(usage.is_ordinary) if w[:-1] in nations}
    return {word: land for word, land in (forms | nations).items() if word not in countries}
