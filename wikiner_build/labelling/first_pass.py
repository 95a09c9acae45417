"""What a shard shows by itself: its subjects' names, its out-links and its aliases."""

import numpy as np

from wikiner_build.base.columnar.arrays import Ints, count_in, owners
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.coreference.resolver import Coreference
from wikiner_build.labelling.index.aliases import Aliases, Origin
from wikiner_build.labelling.index.link_graph import OutLinks
from wikiner_build.labelling.mentions.candidates import Candidates
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.overlaps import without_overlaps
from wikiner_build.labelling.mentions.runs import is_namesake
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.mentions.spans import is_several_names
from wikiner_build.labelling.words.tokens import ShardTokens


def with_subject_names(
    shard: OpenShard, coreference: Coreference, links: Mentions, spans: Candidates
) -> Mentions:
    tokens, names = shard.tokens, coreference.names(shard, links, spans)
    coarse, start, end = shard.index.coarse(names.type), names.start, names.end
    kept = ~is_several_names(tokens, coarse, start, end) & ~is_namesake(tokens, coarse, start, end)
    kept &= count_in(links.tokens(tokens.size), start, end) == 0  # its "the" may be in a link
    return Mentions.merged([links, without_overlaps(names[kept], tokens.size)])


def out_links(shard: OpenShard, target_entity: Ints) -> OutLinks:
    """The links in each article's prose, and those outside it."""
    articles = shard.tokens.articles
    owner = np.append(articles.article_at(articles.link_start), owners(articles.out_link_offsets))
    target = np.append(articles.link_target, articles.out_link_target)
    return OutLinks.of(shard.subjects.entity, owner, target_entity[target])


def aliases_in(tokens: ShardTokens, mentions: Mentions) -> Aliases:
    names = mentions[(mentions.kind == MentionKind.NAME) & (mentions.entity >= 0)]
    names = names[~tokens.is_adjective(names.start, names.end)]
    keys, is_link = tokens.keys(names.start, names.end), names.source == MentionSource.LINK
    return Aliases.merged(
        Aliases.of(keys[rows], names.entity[rows], origin)
        for rows, origin in ((is_link, Origin.ANCHOR), (~is_link, Origin.OWN_PAGE))
    )
