"""What a source of mentions is given."""

from dataclasses import dataclass

from wikiner_build.base.columnar.arrays import Bools
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.subjects import Subjects
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.wiki.text.articles import Articles


@dataclass
class OpenShard:
    index: Index
    tokens: ShardTokens
    subjects: Subjects
    is_date: Bools  # per token
    as_written: Articles | None = None  # if it has a user's documents, whose case may be mended
