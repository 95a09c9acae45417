"""A check that needs no gold: some links are hidden, and their names must come back."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, count_in, owners
from wikiner_build.base.columnar.keys import pair_keys, scrambled, string_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.corpus.trust import Fate
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.labels.verdicts import Doubt
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.types.table import has_class
from wikiner_build.wiki.text.articles import Articles

_MOST_ARTICLES = 0.25  # as a share
_MOST_LINKS = 40_000  # about so many are in the sample of a large wiki


@dataclass
class HiddenLinks:
    chosen: Bools  # per article of the shard
    articles: Articles  # the chosen ones, without the hidden links
    names: Mentions  # what those links gave, among the tokens of `articles`

    @staticmethod
    def of(shard: OpenShard, known: Mentions) -> "HiddenLinks":
        """Titles draw the lots, so shards have no bearing. An article loses half its targets."""
        whole, titles = shard.tokens.articles, string_keys(shard.subjects.title)
        share = min(_MOST_ARTICLES, _MOST_LINKS / max(shard.index.link_count, 1))
        chosen = scrambled(titles) < share * 2.0**64
        article = whole.article_at(whole.link_start)
        lots = scrambled(pair_keys(titles[article], string_keys(whole.targets)[whole.link_target]))
        hidden = chosen[article] & (lots < 2.0**63)

        links = known[(known.source == MentionSource.LINK) & _are_classed(known, shard.index)]
        link = np.searchsorted(whole.link_start, links.end - 1, side="right") - 1
        links = links[hidden[link] & whole.sentence_kept[whole.token_sentence[links.start]]]
        tokens = np.flatnonzero(chosen[owners(whole.token_offsets)])
        links.start, links.end = (np.searchsorted(tokens, at) for at in (links.start, links.end))
        return HiddenLinks(chosen, whole.only(chosen, ~hidden), links)

    def fates(self, found: Mentions, doubts: Ints, index: Index) -> Counter[str]:
        """`found` and `doubts` come from labelling `articles`."""
        names, found = self.names, found[_are_classed(found, index)]
        spans = [pair_keys(m.start, m.end.astype(np.uint64)) for m in (found, names)]
        classed = map(pair_keys, (index.coarse(found.type), index.coarse(names.type)), spans)
        tagged = found.tokens(len(self.articles.words))
        tests = {
            Fate.LEFT_OUT: doubts[self.articles.token_sentence[names.start]] != Doubt.NONE,
            Fate.SAME: contains(*classed),
            Fate.OTHER_CLASS: contains(*spans),
            Fate.OTHER_SPAN: count_in(tagged, names.start, names.end) > 0,
        }
        fates = np.select(list(tests.values()), [fate.value for fate in tests], Fate.MISSED.value)
        return Counter(fates.tolist())


def _are_classed(mentions: Mentions, index: Index) -> Bools:
    return np.asarray((mentions.kind == MentionKind.NAME) & has_class(index.coarse(mentions.type)))
