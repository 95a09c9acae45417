"""Plain records that several packages share."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple


@dataclass(frozen=True)
class Site:
    """What a dump says about its wiki."""

    wiki: str  # the database name, such as "enwiki"
    language: str
    base_url: str  # such as "https://en.wikipedia.org"
    capitalises_titles: bool
    namespaces: dict[str, int]  # by case-folded name or alias, with spaces for underscores
    has_dotted_i: bool = False  # as in Turkish, where the capital of i is İ


class Page(NamedTuple):
    """The latest revision of a page of the article namespace."""

    id: int
    revision_id: int
    title: str
    redirect: str | None  # the target as written, not yet normalised
    wikitext: str


class Coarse(IntEnum):
    """What a page is about."""

    UNKNOWN = 0
    PER = 1
    ORG = 2
    LOC = 3
    MISC = 4
    CONCEPT = 5  # known to be no named entity
    DATE = 6


THINGS = (Coarse.ORG, Coarse.LOC, Coarse.MISC)
CLASSES = (Coarse.PER, *THINGS)  # those of CoNLL
NO_ENTITY = (Coarse.CONCEPT, Coarse.DATE)


class Mark:
    """Control characters that carry spans through plain prose. XML cannot hold them."""

    LINK_OPEN = "\x01"
    LINK_CLOSE = "\x02"
    BOLD_OPEN = "\x03"
    BOLD_CLOSE = "\x04"
    ITALIC_OPEN = "\x05"
    ITALIC_CLOSE = "\x06"
    HOLE = "\x07"  # text that a reader sees is missing here, or markup is left over
