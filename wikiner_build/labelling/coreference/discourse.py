"""What has been mentioned so far, and what each sentence is about."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, appended, is_in, take_or
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.coreference.context import SubjectContext
from wikiner_build.labelling.coreference.words import PRONOUN, Role
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.words.lexicon import Is

_TOPIC_REACH = 4  # tokens from the start of a clause: "The American singer Jo Bell"


class Topic(IntEnum):
    """What stands where a sentence has its grammatical subject."""

    NOUN = 0
    PRONOUN = 1
    SUBJECT = 2
    PART = 3  # "Its roof", "Smith's first book"
    PERSON = 4
    PERSON_NOUN = 5
    UNTYPED = 6
    THING = 7
    ECHO = 8  # it has a word of the title: "The sandstone", in "Sydney sandstone"


class Discourse:
    def __init__(self, shard: SubjectContext, mentions: Mentions) -> None:
        self._shard = shard
        self.mentions = mentions
        subject = shard.subjects.entity.take(shard.layout.article(mentions.start))
        self.is_own = (mentions.entity == subject) & (subject >= 0)
        self.own = mentions.start[self.is_own]
        self.others = mentions[~self.is_own & (mentions.kind == MentionKind.NAME)]
        start = self.others.start
        self.is_set_off = shard.tokens.italic[start] | shard.tokens.has(start - 1, Is.QUOTE)

    @property
    def is_of_other_gender(self) -> Bools:
        """Which of `others` the knowledge base knows to differ from the subject in gender."""
        shard, gender = self._shard, self._shard.index.gender(self.others.entity)
        own = shard.subjects.gender.take(shard.layout.article(self.others.start))
        return np.asarray((gender > 0) & (own > 0) & (gender != own))

    def is_free(self, start: Ints, end: Ints) -> Bools:
        """Which spans overlap no mention, but for an unexplained name that is their last word."""
        mentions = self.mentions
        if not len(mentions):
            return np.ones(len(start), bool)
        last = np.searchsorted(mentions.start, end.astype(mentions.start.dtype)) - 1
        is_head = (mentions.start[last] == end - 1) & (mentions.end[last] == end)
        last -= is_head & (mentions.source[last] == MentionSource.UNEXPLAINED)
        return np.asarray(take_or(mentions.end, last, 0) <= start)

    @cached_property
    def topics(self) -> tuple[Ints, Ints]:
        """Per sentence: its topic, and the token at which that starts."""
        shard, mentions = self._shard, self.mentions
        tokens, words = shard.tokens, shard.words
        clause = shard.clause_starts
        ends = np.minimum(clause + _TOPIC_REACH, tokens.articles.sentence_offsets[1:])
        reach, is_open = clause.copy(), np.ones(len(clause), bool)
        person_noun, echo = np.zeros((2, len(clause)), bool)
        titled, title_words = shard.title_keys
        title = KeySet(pair_keys(titled, title_words)[~shard.is_person.take(titled)])
        in_some_title = KeySet(title_words).has(tokens.lower_keys) & words.open_words
        for step in range(_TOPIC_REACH):
            at = clause + step
            if step:
                is_open &= ~words.is_verb(at) | tokens.has(at, Is.CAPITAL)
                is_open &= ~words.has(at, Role.PREPOSITION | Role.COMMA) & (at < ends)
            reach += is_open
            maybe = np.flatnonzero(is_open & in_some_title.take(tokens.words(at)))
            echo[maybe] |= title.has(shard.lower_word(at[maybe]))
            person_noun |= is_open & shard.is_person_noun(at)

        row = np.searchsorted(mentions.start, clause)
        start, end = (appended(c, tokens.size)[row] for c in (mentions.start, mentions.end))
        is_own = appended(self.is_own, False)[row]
        coarse = shard.index.coarse(appended(mentions.type, 0)[row])
        named = start < reach
        owns = tokens.goes_on(end, Is.POSSESSIVE)
        pronoun = words.has(clause, PRONOUN)
        possessive = words.has(clause, Role.POSSESSIVE)
        cases = {
            Topic.PRONOUN: pronoun & ~possessive,
            Topic.SUBJECT: named & is_own & ~owns | shard.layout.in_first_sentence(clause),
            Topic.PERSON: named & ~is_own & (coarse == Coarse.PER),
            Topic.PERSON_NOUN: person_noun & ~(named & is_own),
            Topic.PART: possessive | named & is_own,
            Topic.ECHO: echo,
            Topic.UNTYPED: named & (coarse == Coarse.UNKNOWN),
            Topic.THING: named & ~is_in(coarse, NO_ENTITY),
        }
        return np.select(list(cases.values()), list(cases), Topic.NOUN), clause
