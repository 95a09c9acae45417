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
