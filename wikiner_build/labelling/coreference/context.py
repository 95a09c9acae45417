"""What the features of names, noun phrases and pronouns share about a shard's subjects."""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, appended, is_in, to_numpy
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.labelling.coreference.classifier import Features
from wikiner_build.labelling.coreference.layout import ArticleLayout
from wikiner_build.labelling.coreference.lookup import last_before
from wikiner_build.labelling.coreference.words import (
    DETERMINER,
    PRONOUN,
    ReferenceWords,
    Role,
    TokenRoles,
    holds,
)
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.words.lexicon import Is

_WORKS = ("/art", "/music", "/play", "/broadcast_program", "/written_work", "/game")
_CLAUSE_REACH = 3


class SubjectContext:
    def __init__(self, grammar: ReferenceWords, shard: OpenShard) -> None:
        self.tokens, self.index, self.subjects = shard.tokens, shard.index, shard.subjects
        self.words = TokenRoles(grammar, self.tokens)
        self.layout = ArticleLayout(self.tokens.articles)
        self.coarse = self.index.coarse(self.subjects.type)
        self.is_person = self.coarse == Coarse.PER
        self.is_work = self.index.is_a(self.subjects.type, *_WORKS) & (self.coarse == Coarse.MISC)

    def subject_features(self, article: Ints) -> Features:
        coarse, is_work = self.coarse.take(article), self.is_work.take(article)
        return {
            "subject is a person": coarse == Coarse.PER,
            "subject is an organisation": coarse == Coarse.ORG,
            "subject is a place": coarse == Coarse.LOC,
            "subject is a work": is_work,
            "subject is another named thing": (coarse == Coarse.MISC) & ~is_work,
            "subject is a concept": is_in(coarse, NO_ENTITY),
            "subject has no type": coarse == Coarse.UNKNOWN,
        }

    @cached_property
    def titles(self) -> pa.Array:
        """Without a qualifier."""
        return self.tokens.lexicon.naming.names(self.subjects.title.cast(pa.string()))

    @cached_property
    def short_titles(self) -> pa.Array:
        """Also without a leading article, and without the region of "Paris, Texas"."""
        has_region = (self.coarse != Coarse.MISC) & (self.coarse != Coarse.CONCEPT)
        has_region &= self.tokens.lexicon.naming.comma_before_region
        cut = pc.replace_substring_regex(self.titles, ", .*", "")
        titles = pc.if_else(has_region, cut, self.titles)
        articles = "|".join(map(re.escape, self.words.grammar.having(Role.DEFINITE)))
        return pc.replace_substring_regex(titles, f"(?i)^({articles}) ", "")

    @cached_property
    def title_words(self) -> tuple[Ints, pa.Array]:
        """The words of the short titles, each with its article."""
        words = pc.split_pattern_regex(self.short_titles, r"[ ,:/–-]+")
        return to_numpy(pc.list_parent_indices(words)), words.flatten()

    @cached_property
    def title_keys(self) -> tuple[Ints, Keys]:
        """The same words as keys, in lower case."""
        article, words = self.title_words
        return article, string_keys(pc.utf8_lower(words))

    def word(self, at: Ints) -> Keys:
        """A key for each token's word together with its article."""
        keys = self.tokens.word_keys.take(self.tokens.words(at))
        return pair_keys(self.layout.article(at), keys)

    def lower_word(self, at: Ints) -> Keys:
        return pair_keys(self.layout.article(at), self.tokens.lower_key(at))

    def noun_type(self, at: Ints) -> Ints:
        """The type of what each token stands for if it is a known noun, or 0."""
        return self._noun_types.take(self.tokens.words(at))

    def is_person_noun(self, at: Ints) -> Bools:
        return np.equal(self.index.coarse(self.noun_type(at)), Coarse.PER)

    @cached_property
    def _noun_types(self) -> Ints:
        return self.index.noun_types(self.tokens.lower_keys)

    @cached_property
    def _marked(self) -> tuple[Ints, Ints]:
        at = self.words.where(PRONOUN | DETERMINER | Role.COMMA | Role.QUOTE)
        return at, self.words.roles(at)

    def marked(self, roles: Role) -> Ints:
        """The pronouns, determiners, commas or quotation marks: one pass finds them all."""
        at, own = self._marked
        return at.compress(holds(own, roles))

    def in_quotes(self, at: Ints) -> Bools:
        quote = last_before(self._quotes, at, self.layout.paragraph_start(at))
        spaced = self.tokens.has(quote, Is.SPACED | Is.FIRST)
        return (quote >= 0) & spaced & ~self.tokens.has(quote + 1, Is.SPACED)

    @cached_property
    def _quotes(self) -> Ints:
        return self.marked(Role.QUOTE)

    @cached_property
    def clause_starts(self) -> Ints:
        """Per sentence: where its main clause begins, after the likes of "In May 1990,"."""
        tokens, words = self.tokens, self.words
        starts, ends = tokens.articles.sentence_offsets[:-1], tokens.articles.sentence_offsets[1:]
        fronted = words.has(starts, Role.PREPOSITION | Role.SUBORDINATOR | Role.NAMING)
        like_verb = words.is_verb(starts) | words.ends_like(starts, "participle")
        fronted |= like_verb & tokens.has(starts, Is.SOMETIMES_LOWERCASE)
        first, end = starts[fronted], ends[fronted]
        commas = self.marked(Role.COMMA)
        commas = appended(commas[~tokens.has(commas + 1, Is.YEAR)], tokens.size)
        clause = commas[np.searchsorted(commas, first)] + 1
        for step in range(_CLAUSE_REACH + 1, 0, -1):  # "In 1990 he", with no comma
            at = first + step
            opens = tokens.has(at - 1, Is.YEAR) & tokens.has(at, Is.CAPITAL | Is.ARTICLE)
            opens |= words.has(at, Role.SUBJECT) & ~words.has(at - 1, Role.SUBORDINATOR)
            clause = np.where(opens & (at < clause), at, clause)
        clauses = starts.copy()
        clauses[fronted] = np.where(clause < end, clause, first)
        return clauses
