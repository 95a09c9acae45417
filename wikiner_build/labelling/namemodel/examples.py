"""A shard's typed links, as examples for the model to learn from."""

from dataclasses import dataclass

import numpy as np

from wikiner_build.base.columnar.arrays import Ints, run_starts
from wikiner_build.base.columnar.keys import Keys, pair_keys, scrambled, string_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.namemodel.features import features
from wikiner_build.labelling.words.lexicon import Is

_USES_PER_NAME = 3  # "United States" has little to teach about new names
_LINKS_PER_EXAMPLE = 3  # the others are untyped, or repeat a name
_LEAST_CONFIDENCE = 0.85
_UNLINKED_SHARE = 0.6
_TITLE_COLUMNS = 4


@dataclass
class NameExamples:
    features: Ints  # flat on disk
    subtype: Ints
    name: Keys
    lot: Keys  # random, but drawn from the mention's place, so that shards have no bearing on it

    @staticmethod
    def joined(parts: list["NameExamples"]) -> "NameExamples":
        """With a row of features per example."""
        features, *rest = (
            np.concatenate([vars(p)[name] for p in parts]) for name in vars(parts[0])
        )
        count = len(rest[0])
        return NameExamples(features.reshape(count, len(features) // max(count, 1)), *rest)

    def drawn(self, most: int) -> "NameExamples":
        """Those with the lowest lots, in that order, and few of any one name."""
        order = np.lexsort((self.lot, self.name))
        position = np.arange(len(order))
        use = position - np.maximum.accumulate(position * run_starts(self.name[order]))
        rows = order[use < _USES_PER_NAME]
        rows = rows[np.argsort(self.lot[rows])[:most]]
        return NameExamples(*(column[rows] for column in vars(self).values()))


def sample_examples(shard: OpenShard, mentions: Mentions, most: int) -> NameExamples:
    """The shard's share of a sample from which the wiki can draw about `most`."""
    tokens, index, subjects = shard.tokens, shard.index, shard.subjects
    coarse = index.coarse(mentions.type)
    named = (mentions.kind == MentionKind.NAME) & (coarse != Coarse.UNKNOWN)
    named &= mentions.confidence >= _LEAST_CONFIDENCE
    common = (coarse == Coarse.CONCEPT) & tokens.name_like[mentions.start]
    common &= ~tokens.has(mentions.start, Is.PERSON_TITLE | Is.TITLE_PART | Is.FIRST)
    rows = np.flatnonzero(named | common)
    start = mentions.start[rows]
    article, names = tokens.articles.article_at(start), tokens.keys(start, mentions.end[rows])
    place = start - tokens.articles.token_offsets[article]
    lots = scrambled(pair_keys(place, string_keys(subjects.title)[article]))
    # One use of a name in each article, or the subjects' names would crowd out the rest.
    order = np.argsort(lots)
    chosen = np.sort(order[grouped(pair_keys(article, names)[order])[0]])
    share = _LINKS_PER_EXAMPLE * most / max(index.link_count, 1)
    chosen = chosen[lots[chosen] < share * 2.0**64]
    rows, names, lots = rows[chosen], names[chosen], lots[chosen]
    slots = features(tokens, index, mentions, rows, subjects.type)
    # Most names to be typed have no link, and so no title to go by.
    unlinked = (mentions.source[rows] != MentionSource.LINK) | (lots % 100 < 100 * _UNLINKED_SHARE)
    slots[unlinked, -_TITLE_COLUMNS:] = 0
    return NameExamples(slots.ravel(), index.subtype(mentions.type[rows]), names, lots)
