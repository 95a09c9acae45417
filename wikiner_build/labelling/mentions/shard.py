"""What a source of mentions is given."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints
from wikiner_build.labelling.index.aliases import Aliases
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.subjects import Subjects
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.wiki.text.articles import Articles

Usage = Callable[[Mentions, Ints], Floats]  # the scores of names, from their features


class Recased(IntEnum):
    NONE = 0
    LOWERED = 1  # in a headline or an address
    SHOUTED = 2  # it was all capitals
    RAISED = 3  # it was lowercase
    GUESSED = 4  # the same, on less evidence


@dataclass
class Written:
    """A user's documents as they were before their case was mended."""

    articles: Articles
    recased: Ints  # per token
    is_careless: Bools  # per document: its writer does without capitals
    in_doubt: Bools  # per sentence: its case may hide a name


@dataclass
class Documents:
    """What takes the place of links in a user's text."""

    written: Written
    name_words: Aliases
    usage: Usage | None  # None in a language that has no such model


@dataclass
class OpenShard:
    index: Index
    tokens: ShardTokens
    subjects: Subjects
    is_date: Bools  # per token
    documents: Documents | None = None  # None for articles
