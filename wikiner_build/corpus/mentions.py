"""The values of a mention's `kind`, `form` and `source`."""

from enum import IntEnum


class MentionKind(IntEnum):
    NAME = 0
    NOMINAL = 1
    PRONOUN = 2
    DATE = 3
    CONCEPT = 4
    NUMBER = 5


class MentionForm(IntEnum):
    """What a mention's own words show it to be. Amounts and dates are as in OntoNotes."""

    NONE = 0
    ADJECTIVE = 1  # or noun, of a nation, people, faith or party
    DATE = 2
    TIME = 3
    MONEY = 4
    PERCENT = 5
    QUANTITY = 6
    ORDINAL = 7
    CARDINAL = 8


class MentionSource(IntEnum):
    """The steps that find mentions. An earlier one wins an overlap."""

    meaning: str  # in plain words, for reports

    def __new__(cls, value: int, meaning: str) -> "MentionSource":
        source = int.__new__(cls, value)
        source._value_, source.meaning = value, meaning
        return source

    LINK = 0, "linked by an editor"
    SUBJECT = 1, "refers to the article's subject"
    ANCHOR = 2, "linked elsewhere in the article"
    OUT_LINK = 3, "names a page that the article links to"
    TWO_HOP_TITLE = 4, "title of a page two links away"
    TWO_HOP_ALIAS = 5, "alias of a page two links away"
    UNAMBIGUOUS = 6, "means one thing across the wiki"
    ADJECTIVE = 7, "adjective of a nation, people, faith or party"
    WORK = 8, "title in italics or quotes"
    SHORT_FORM = 9, "short for a name in the article"
    MODEL = 10, "typed by the name model"
    NOUN_PHRASE = 11, "describes an entity named just before"
    DATE = 12, "reads as a date"
    UNEXPLAINED = 13, "looks like a name, but nothing explains it"
    REFINE = 14, "typed by a tagger that learnt from the corpus"
    NUMBER = 15, "reads as a number or an amount"
    TERM = 16, "the usual term for a concept"
    LINKER = 17, "the likeliest entity of that name in this document"


# The article itself gives the name: as a link, as its subject, or as the repeat of a link's text.
NAMED_IN_ARTICLE = (MentionSource.LINK, MentionSource.SUBJECT, MentionSource.ANCHOR)
BACKED_BY_ARTICLE = (*NAMED_IN_ARTICLE, MentionSource.OUT_LINK)  # or it links to the entity
# Matched with an entity that the article does not link to.
FROM_AFAR = (MentionSource.TWO_HOP_TITLE, MentionSource.TWO_HOP_ALIAS, MentionSource.UNAMBIGUOUS)
# A full name in the same article overrules these.
UNSETTLED = (*FROM_AFAR, MentionSource.UNEXPLAINED)
