"""A shard's tokens with all that is known of them, for the steps that look for names."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    appended,
    count_codes,
    covered,
    matching,
    places_of,
    to_numpy,
)
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.columnar.keys import NOT_A_CAPITAL, JoinedKeys, Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import contains, grouped
from wikiner_build.labelling.words.casing import Casing
from wikiner_build.labelling.words.extents import common_nouns, lowercase_words_of_names
from wikiner_build.labelling.words.lexicon import Is, Lexicon
from wikiner_build.wiki.text.articles import MARGIN_TOKENS, Articles

_NOTHING = Is(0)
_PLACES = np.array([0, Is.SPACED, Is.FIRST, Is.SPACED | Is.FIRST], np.uint64)


class ShardTokens:
    def __init__(
        self, articles: Articles, lexicon: Lexicon, casing: Casing, word_flags: Keys | None = None
    ) -> None:
        """`word_flags`, from an earlier reading of the same shard, spare the look-ups."""
        self.articles, self.lexicon, self.size = articles, lexicon, len(articles.words)
        self._spellings = lexicon.naming.spelt(articles.vocabulary)
        self.word_keys = string_keys(self._spellings)  # the same for all forms of a word
        self.lower_keys = string_keys(pc.utf8_lower(articles.vocabulary))
        if word_flags is None:
            word_flags = lexicon.flags(articles.vocabulary)
            is_word = word_flags & np.uint64(Is.ACRONYM | Is.CASELESS) == 0  # "US" is not "us"
            word_flags |= casing.flags(self.lower_keys) * is_word
        self.word_flags = word_flags
        # Few combinations of facts occur, so a token holds only the number of its own.
        first, of_word = grouped(word_flags)
        self._flags = (appended(word_flags[first], 0)[:, None] | _PLACES).ravel()
        self._meanings: dict[tuple[Is, Is], Bools] = {}
        narrow = np.uint16 if len(self._flags) <= 1 << 16 else np.uint32
        self._profile: NDArray[Any] = np.full(
            self.size + MARGIN_TOKENS, len(self._flags) - len(_PLACES), narrow
        )
        (of_word * len(_PLACES)).astype(narrow).take(
            articles.words, out=self._profile[: self.size], mode="clip"
        )
        self._profile[: self.size] |= articles.spaced
        self._profile[articles.sentence_offsets] |= 2
        if self.size:  # a look past either end of the shard finds a margin too
            self._profile[self.size :] = self._profile[self.size - MARGIN_TOKENS : self.size]
        self._words = np.concatenate([articles.words, articles.words[-MARGIN_TOKENS:]])
        if lexicon.naming.nouns_have_capitals:
            self.name_like[common_nouns(self, self.name_like)] = False
        if lexicon.naming.grammar["name head"] or lexicon.naming.grammar["name tail"]:
            at = lowercase_words_of_names(self, self.name_like)
            self.rewrite(at[self.has(at, Is.NAME_HEAD | Is.NAME_TAIL)], Is.HEAD_NOUN)
            self.rewrite(at, Is.CAPITAL, Is.LOWERCASE)
            self.name_like[at] = True

    def rewrite(self, at: Ints, added: Is, removed: Is = _NOTHING) -> None:
        """Changes what holds of some tokens, though not of their words."""
        first, number = grouped(self._profile[at].astype(np.int64))
        flags = self._flags[self._profile[at[first]]] & ~np.uint64(removed) | np.uint64(added)
        if len(self._flags) + len(flags) > np.iinfo(self._profile.dtype).max:
            self._profile = self._profile.astype(np.uint32)
        self._profile[at] = len(self._flags) + number
        self._flags, self._meanings = np.concatenate([self._flags, flags]), {}

    def _meaning(self, facts: Is, unless: Is = _NOTHING) -> Bools:
        """Which profiles have any of the facts, and none of `unless`."""
        if (facts, unless) not in self._meanings:
            holds = (self._flags & np.uint64(facts) != 0) & (self._flags & np.uint64(unless) == 0)
            self._meanings[facts, unless] = holds
        return self._meanings[facts, unless]

    def has(self, at: Ints, facts: Is, unless: Is = _NOTHING) -> Bools:
        """Whether any of the facts holds of each token, and none of `unless`."""
        return _take(self._meaning(facts, unless), self._profile, at)

    def facts(self, at: Ints, among: Sequence[Is]) -> Keys:
        """Which of the facts hold of each token, as bits in the order of `among`."""
        bits = np.zeros(len(self._flags), np.uint64)
        for fact in among:
            bits = bits << np.uint64(1) | self._meaning(fact)
        return bits.take(self._profile.take(at))

    def flags(self, at: Ints) -> Keys:
        """All that holds of each token, as the bits of `Is`."""
        return np.asarray(self._flags.take(self._profile.take(at)))

    def follows(self, at: Ints, facts: Is) -> Bools:
        """Whether the token before, in the same sentence, has any of the facts."""
        return self.has(at - 1, facts) & ~self.has(at, Is.FIRST)

    def goes_on(self, at: Ints, facts: Is) -> Bools:
        """As `has`, but false for a token that starts the next sentence."""
        return self.has(at, facts, Is.FIRST)

    def attached(self, at: Ints, facts: Is) -> Bools:
        """As `goes_on`, but only with no space before the token."""
        return self.has(at, facts, Is.FIRST | Is.SPACED)

    def where(self, facts: Is) -> Ints:
        return places_of(self._meaning(facts), self._profile[: self.size])

    def words(self, at: Ints) -> Ints:
        return self._words.take(at)

    def lower_key(self, at: Ints) -> Keys:
        return self.lower_keys.take(self.words(at))

    def keys(self, starts: Ints, ends: Ints) -> Keys:
        return self._span_keys.of(starts, ends)

    def head(self, starts: Ints, ends: Ints) -> Ints:
        """The word of each name that may say what it names."""
        first = self.has(starts + 1, Is.OF) & (ends - starts > 2)
        if self.lexicon.naming.head_first:
            first |= self.has(starts, Is.HEAD_NOUN)
        return np.where(first, starts, ends - 1)

    def is_adjective(self, starts: Ints, ends: Ints) -> Bools:
        return contains(self.lexicon.adjective_keys, self.keys(starts, ends))

    def count(self, facts: Is, starts: Ints, ends: Ints, unless: Is = _NOTHING) -> Ints:
        """The tokens of each span that have any of the facts."""
        return count_codes(self._meaning(facts, unless), self._profile, starts, ends)

    def any_in(self, facts: Is, starts: Ints, ends: Ints, unless: Is = _NOTHING) -> Bools:
        return self.count(facts, starts, ends, unless) > 0

    @cached_property
    def _span_keys(self) -> JoinedKeys:
        """Gives any span of tokens the key that `Naming.keys` gives its text."""
        vocabulary, words = self._spellings, self.articles.words
        keys, lengths = self.word_keys.copy(), to_numpy(pc.binary_length(vocabulary)).copy()
        curly = to_numpy(pc.match_substring(vocabulary, "’"))
        straight = pc.replace_substring(vocabulary.filter(curly), "’", "'")
        keys[curly], lengths[curly] = string_keys(straight), to_numpy(pc.binary_length(straight))
        letters = pc.utf8_slice_codeunits(vocabulary, 0, 1).dictionary_encode()
        small = matching(letters.dictionary, NOT_A_CAPITAL).take(to_numpy(letters.indices))
        gaps = small.take(words) & self.articles.spaced
        return JoinedKeys(keys, lengths, words, gaps)

    @cached_property
    def italic(self) -> Bools:
        return covered(len(self._profile), self.articles.italic_start, self.articles.italic_end)

    def is_set_off(self, starts: Ints, ends: Ints) -> Bools:
        """Whether each span is in italics or quotes."""
        closes = self.has(ends, Is.QUOTE) | self.has(ends, Is.COMMA | Is.STOP) & self.has(
            ends + 1, Is.QUOTE
        )
        return np.asarray(self.italic[starts] | self.has(starts - 1, Is.QUOTE) & closes)

    def opens_clause(self, at: Ints) -> Bools:
        """Whether any word would have a capital here."""
        quoted = self.has(at - 1, Is.QUOTE | Is.OPEN) & ~self.has(at, Is.SPACED)
        quoted |= self.has(at - 1, Is.QUOTE) & self.has(at - 1, Is.SPACED)  # as « is
        after_pause = self.has(at - 1, Is.FIRST) | self.has(at - 2, Is.COMMA | Is.COLON)
        return self.has(at, Is.FIRST) | self.has(at - 1, Is.COLON) | quoted & after_pause

    @cached_property
    def name_like(self) -> Bools:
        """The tokens whose capital is not explained by their place, or by their being a date."""
        at = self.where(Is.CAPITAL)
        opening = self.opens_clause(at)
        function = self.has(at, Is.FUNCTION) & (opening | self.has(at - 1, Is.QUOTE))
        ordinary = self.has(at, Is.COMMON) | self.has(at, Is.INFLECTED) & self.has(
            at, Is.SOMETIMES_LOWERCASE
        )
        # "Young met him": a word that is often a name, where a name would stand.
        ordinary &= self.has(at, Is.VERY_COMMON | Is.INFLECTED) | ~self.has(
            at + 1, Is.POSSESSIVE | Is.VERB
        )
        ordinary &= opening & ~self.has(at, Is.ACRONYM | Is.INITIAL | Is.PERSON_TITLE)
        # "Young moved" is a name in an article that says "with Young" too.
        alone = ~opening & ~self.has(at - 1, Is.CAPITAL | Is.QUOTE) & ~self.has(at + 1, Is.CAPITAL)
        alone &= self.has(at, Is.COMMON) & ~self.has(at - 1, Is.DETERMINER)
        uses = [
            pair_keys(self.articles.article_at(a), self.words(a)) for a in (at[alone], at[ordinary])
        ]
        ordinary[ordinary] = ~contains(*uses)
        name_like = np.zeros(len(self._profile), bool)
        name_like[at[~function & ~ordinary]] = True

        dates = self.where(Is.MONTH | Is.WEEKDAY | Is.ERA)
        numbered = self.goes_on(dates + 1, Is.NUMBER) | self.follows(dates, Is.NUMBER)
        in_name = name_like[dates - 1] & ~self.has(dates - 1, Is.MONTH | Is.WEEKDAY | Is.FIRST)
        in_name |= name_like[dates + 1] & ~self.has(dates + 1, Is.MONTH | Is.WEEKDAY | Is.FIRST)
        in_name |= self.has(dates, Is.GIVEN_NAME) & ~self.follows(
            dates, Is.BEFORE_DATE | Is.ARTICLE | Is.COMMA
        )
        name_like[dates[numbered | ~in_name]] = False
        return name_like


@compiled()
def _take(meaning: Bools, profile: Ints, at: Ints) -> Bools:
    found = np.empty(len(at), np.bool_)
    for row in range(len(at)):
        found[row] = meaning[profile[at[row]]]
    return found
