"""What each article calls its subject in its title and where it introduces it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    among,
    expand,
    matching,
    offsets_of,
    run_starts,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.corpus.flat import as_lists
from wikiner_build.labelling.coreference.context import SubjectContext
from wikiner_build.labelling.coreference.words import Role
from wikiner_build.labelling.mentions.candidates import Candidates, Form
from wikiner_build.labelling.words.lexicon import Is

_FIRST_SENTENCE_REACH = 120  # tokens in which its verb is looked for
_IS_WHOLE = np.isin(list(Form), (Form.WORK, Form.RUN, Form.AFTER_TITLE, Form.FIRST_WORD))
_KNOWN_REACH = 4  # "known by her stage name"


def is_whole(spans: Candidates) -> Bools:
    """Whether a span is a name as it stands, rather than one more way to cut the text."""
    return _IS_WHOLE.take(spans.form)


class SubjectTitles:
    """Its sets, like those of `Introductions`, hold pairs of an article and a key."""

    def __init__(self, shard: SubjectContext) -> None:
        everyone, naming = np.arange(len(shard.coarse)), shard.tokens.lexicon.naming

        def sets(*forms: pa.Array) -> KeySet:
            return KeySet(*(pair_keys(everyone, naming.keys(form)) for form in forms))

        self.names = sets(shard.titles, shard.short_titles)
        # "Kehl" in "Siege of Kehl", and "Marbury" in "St Michael's Church, Marbury".
        self.tails = sets(pc.replace_substring_regex(shard.titles, r"^.*(,| \p{Ll}+) ", ""))
        article, words = shard.title_words
        lowercase, number = to_numpy(pc.utf8_is_lower(words)), matching(words, r"^\d")
        suffix = among(pc.utf8_lower(words), shard.words.grammar.having(Role.SUFFIX))
        self.has_lowercase_word = np.isin(everyone, article[lowercase & ~number])
        particle = shard.tokens.lexicon.flags(words) & np.uint64(Is.PARTICLE) != 0
        particle &= shard.is_person.take(article)
        self.particles = KeySet(pair_keys(article[particle], string_keys(words.filter(particle))))
        self.has_number = np.isin(everyone, article[number])
        self.has_possessive = matching(shard.short_titles, r"['’]s? ")

        counted = ~lowercase & ~number & ~suffix & matching(words, r"[\pL\pN]")
        article, words = article[counted], words.filter(counted)
        self.size = np.bincount(article, minlength=len(everyone))
        spellings = naming.spelt(shard.tokens.lexicon.without_possessive(words))
        self.words = pair_keys(article, string_keys(spellings))
        first = run_starts(article)
        self.first, self.last = self.words[first], self.words[np.roll(first, -1)]
        nouns = shard.index.noun_types(string_keys(pc.utf8_lower(words))) > 0
        self.nouns = np.bincount(article[nouns], minlength=len(everyone))
        initials = as_lists(offsets_of(self.size), pc.utf8_slice_codeunits(words, 0, 1))
        nothing, dot = pa.array(["", "."], pa.string())
        dotted = pc.binary_join_element_wise(pc.binary_join(initials, dot), nothing, dot)
        self.acronyms = sets(pc.binary_join(initials, nothing), dotted)


class Introductions:
    """The names that a lead sets in bold, or announces with words such as "born"."""

    def __init__(self, shard: SubjectContext, titles: SubjectTitles, spans: Candidates) -> None:
        self._shard, tokens, layout = shard, shard.tokens, shard.layout
        self._verbs = self._first_verbs()
        spans = spans[np.flatnonzero(spans.start < layout.lead_end.take(spans.article))]
        start, end, name = spans.start, spans.end, pair_keys(spans.article, spans.key)
        bold, early = self.is_bold(start, end), self.before_verb(start)
        whole_bold = bold & ~self.is_bold(start - 1, end) & ~self.is_bold(start, end + 1)
        cued = self.is_announced(start) | early & self._is_apposed(start)
        cued &= layout.in_first_paragraph(start) & ~tokens.is_adjective(start, end)
        cued &= ~tokens.goes_on(end, Is.COLON)  # the language of "Danish: København"
        cued &= ~shard.words.has(start, Role.NAMING)
        listed = tokens.count(Is.CONJUNCTION | Is.COMMA | Is.NUMBER | Is.COLON, start, end) > 0
        numbered = (end - start == 2) & tokens.has(end - 1, Is.NUMBER, unless=Is.YEAR)
        plain = ~listed & (spans.form != Form.WIDENED)
        closed = tokens.has(end, Is.PUNCTUATION) & (plain | numbered)
        cued &= is_whole(spans) | closed | whole_bold
        bold &= whole_bold | is_whole(spans)
        sure = bold & (cued | early)
        self.bold, self.announced = KeySet(name[bold]), KeySet(name[cued])
        self.sure, self.early = KeySet(name[sure]), KeySet(name[early])
        self.whole_bold = KeySet(name[whole_bold])
        self.in_italics = np.zeros(len(shard.coarse), bool)
        self.in_italics[spans.article[sure & tokens.italic[start]]] = True

        own = sure | cued & early & shard.words.has(start - 1, Role.NAMING)
        start, end = start[own], end[own]
        at = expand(start, end)[1]
        self.words = KeySet(titles.words, shard.word(at[tokens.has(at, Is.CAPITAL)]))
        self.firsts = KeySet(titles.first, self.first_word(start, end))
        self.lasts = KeySet(titles.last, self.last_word(start, end))
        # "Mo" in Maureen "Mo" Butcher.
        self.nicknames = KeySet(shard.word(at[tokens.has(at - 1, Is.QUOTE)]))

    def first_word(self, start: Ints, end: Ints) -> Keys:
        has_article = self._shard.tokens.has(start, Is.ARTICLE) & (end > start + 1)
        return self._shard.word(start + has_article)

    def last_word(self, start: Ints, end: Ints) -> Keys:
        """But for the likes of "Jr." and "Inc."."""
        last = end - 1
        last -= self._shard.words.has(last, Role.SUFFIX) & (last > start)
        return self._shard.word(last - (self._shard.tokens.has(last, Is.COMMA) & (last > start)))

    def _first_verbs(self) -> Ints:
        """Per article: its first sentence's verb, or else that sentence's end."""
        layout, offsets = self._shard.layout, self._shard.tokens.articles.sentence_offsets
        first = layout.first_token[:-1]
        verbs = offsets[np.minimum(layout.first_sentence[:-1] + 1, layout.first_sentence[1:])]
        article, at = expand(first, np.minimum(verbs, first + _FIRST_SENTENCE_REACH))
        is_verb = self._shard.words.has(at, Role.COPULA | Role.VERB)
        is_verb &= self._shard.tokens.has(at, Is.LOWERCASE)
        np.minimum.at(verbs, article[is_verb], at[is_verb])
        return np.asarray(verbs)

    def before_verb(self, at: Ints) -> Bools:
        return np.asarray(at < self._verbs.take(self._shard.layout.article(at)))

    def is_bold(self, start: Ints, end: Ints) -> Bools:
        articles = self._shard.tokens.articles
        last = np.searchsorted(articles.bold_start, start, "right") - 1
        return np.asarray(take_or(articles.bold_end, last, 0) >= end)

    def _cue(self, start: Ints) -> Ints:
        cue = start - 1
        for skipped in (Is.ARTICLE, Is.QUOTE, Is.ARTICLE):
            cue = cue - self._shard.tokens.has(cue, skipped)
        return cue

    def is_announced(self, start: Ints) -> Bools:
        """After the likes of "born" and "known professionally as"."""
        words, cue = self._shard.words, self._cue(start)
        known = np.zeros(len(start), bool)
        for step in range(1, _KNOWN_REACH + 1):
            known |= words.has(cue - step, Role.KNOWN)
        return np.asarray(words.has(cue, Role.NAMING) | words.has(cue, Role.WEAK_NAMING) & known)

    def _is_apposed(self, start: Ints) -> Bools:
        """After the likes of "or" and "Danish:"."""
        return self._shard.words.has(self._cue(start), Role.WEAK_NAMING)
