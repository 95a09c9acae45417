"""What the wiki has taught about the classes of some names."""

from dataclasses import dataclass

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints, group_sums
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.base.columnar.keysets import contains, grouped
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.learning.weights import softmax
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.namemodel.examples import name_priors
from wikiner_build.labelling.namemodel.features import features
from wikiner_build.labelling.namemodel.model import NameModel
from wikiner_build.labelling.words.tokens import ShardTokens

# Of its class's probability, a finer subtype needs this share. A trade is mostly a guess by topic.
_SUBTYPE_SHARE, _TRADE_SHARE = 0.6, 0.8


@dataclass
class Guesses:
    """The tables have a row per group and a column per class. The last group was not asked."""

    asked: Bools  # per name, like the next
    group: Ints
    in_article: Floats  # by the name model, from its uses there
    subtype: Ints  # if it has that class
    by_links: Floats  # the share of the pages and links of that name; last, how many they are
    in_wiki: Floats  # by all its uses; this and the rest only where no model is shipped
    by_spelling: Floats
    is_noun: Bools  # many articles write it with a capital, and it is surely no name
    features: Ints  # the name model's, for each name that was asked

    def beliefs(self) -> Floats:
        return (self.in_wiki if self.in_wiki.any() else self.in_article).take(self.group, axis=0)


def guess(
    shard: OpenShard,
    model: NameModel,
    match: Matcher,
    names: Mentions,
    asked: Bools,
    known: Mentions,
) -> Guesses:
    tokens, index, names = shard.tokens, shard.index, names[asked]
    slots = features(tokens, index, names, known, shard.subjects.type)
    scores = model.weights.scores(slots)
    keys = tokens.keys(names.start, names.end)
    first, group, subtypes = _pooled(tokens, names, keys, scores)
    classes, keys = index.coarse(np.arange(len(subtypes))), keys[first]
    totals = np.stack([subtypes[classes == coarse].sum(axis=0) for coarse in Coarse], 1)
    best = np.tile(np.arange(len(Coarse), dtype=np.int32), (len(totals) + 1, 1))
    least = np.where(np.arange(len(Coarse)) == Coarse.PER, _TRADE_SHARE, _SUBTYPE_SHARE)
    least = np.ascontiguousarray(totals.T) * least.astype(np.float32)[:, None]
    for fine, coarse in enumerate(classes):
        best[np.flatnonzero(subtypes[fine] > least[coarse]), coarse] = fine
    in_wiki = spelt = np.zeros_like(totals)
    if tokens.lexicon.is_self_taught:
        spelt, row = name_priors(tokens, index, names[first]), first_rows(model.names, keys)
        in_wiki = spelt.copy()
        in_wiki[row >= 0] = model.beliefs[row[row >= 0]]

    place = np.full(len(asked), len(totals))
    place[asked] = group
    totals, linked, in_wiki, spelt = (
        np.vstack([table, np.zeros(table.shape[1])], dtype=np.float32)
        for table in (totals, _by_links(index, match, keys), in_wiki, spelt)
    )
    is_noun = np.append(contains(model.nouns, keys), False)
    return Guesses(asked, place, totals, best, linked, in_wiki, spelt, is_noun, slots)


def _pooled(
    tokens: ShardTokens, names: Mentions, keys: Keys, scores: Floats
) -> tuple[Ints, Ints, Floats]:
    """A name means the same throughout an article, so its contexts vote together.

    Gives each group's first name, each name's group, and each subtype's probability in each group.
    """
    keys = pair_keys(tokens.is_set_off(names.start, names.end), keys) * np.uint64(3)
    first, group = grouped(pair_keys(tokens.articles.article_at(names.start), keys))
    uses = np.bincount(group)
    sums = group_sums(scores, group, len(uses)).T
    pooled = np.ascontiguousarray(sums * (np.minimum(uses, 8) ** 0.15 / uses), np.float32)
    return first, group, softmax(pooled.T).T


def _by_links(index: Index, match: Matcher, keys: Keys) -> Floats:
    (senses, name), width = match.distinct_senses(keys), len(Coarse)
    cell = senses.span * width + index.coarse(index.type[senses.entity])
    counts = np.bincount(cell, senses.links + 1, len(keys) * width).reshape(-1, width)
    counts = counts.take(name, axis=0)
    total = counts.sum(axis=1, keepdims=True)
    # A whole wiki has far more links than the chooser has ever seen.
    return np.hstack([counts / (total + 0.5), np.minimum(np.log1p(total) / 4, 1.5)])
