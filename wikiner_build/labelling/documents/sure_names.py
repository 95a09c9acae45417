"""A document has no links, so the entities that it surely names stand in for them."""

from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.index.link_graph import OutLinks
from wikiner_build.labelling.mentions.candidates import Candidates
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.overlaps import without_overlaps
from wikiner_build.labelling.mentions.shard import OpenShard


def sure_names(shard: OpenShard, match: Matcher, spans: Candidates) -> OutLinks:
    """`match` knows no out-links, and so finds only names that mean one thing across the wiki."""
    found = match(spans)
    found = without_overlaps(found[found.source != MentionSource.UNEXPLAINED], shard.tokens.size)
    found = found[(found.entity >= 0) & (found.kind == MentionKind.NAME)]
    documents = shard.tokens.articles.article_at(found.start)
    return OutLinks.of(shard.subjects.entity, documents, found.entity)
