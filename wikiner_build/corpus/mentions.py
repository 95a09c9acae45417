"""The values of a mention's `kind` and `source`."""

from enum import IntEnum


class MentionKind(IntEnum):
    NAME = 0
    NOMINAL = 1
    PRONOUN = 2
    DATE = 3
    CONCEPT = 4


class MentionSource(IntEnum):
    """The steps that find mentions. An earlier one wins an overlap."""

    LINK = 0
    SUBJECT = 1
    ANCHOR = 2
    OUT_LINK = 3
    TWO_HOP_TITLE = 4
    TWO_HOP_ALIAS = 5
    UNAMBIGUOUS = 6
    ADJECTIVE = 7
    WORK = 8
    SHORT_FORM = 9
    MODEL = 10
    NOUN_PHRASE = 11
    DATE = 12
    UNEXPLAINED = 13
    REFINE = 14


# The article itself gives the name: as a link, as its subject, or as the repeat of a link's text.
NAMED_IN_ARTICLE = (MentionSource.LINK, MentionSource.SUBJECT, MentionSource.ANCHOR)
BACKED_BY_ARTICLE = (*NAMED_IN_ARTICLE, MentionSource.OUT_LINK)  # or it links to the entity
THROUGH_LINKS = (MentionSource.LINK, MentionSource.ANCHOR, MentionSource.OUT_LINK)
# Matched with an entity that the article does not link to.
FROM_AFAR = (MentionSource.TWO_HOP_TITLE, MentionSource.TWO_HOP_ALIAS, MentionSource.UNAMBIGUOUS)
# A full name in the same article overrules these.
UNSETTLED = (*FROM_AFAR, MentionSource.MODEL, MentionSource.UNEXPLAINED)
# The steps that match or guess. The others are right more often than a tagger is.
GUESSED = (MentionSource.OUT_LINK, *FROM_AFAR, MentionSource.WORK, MentionSource.MODEL)
