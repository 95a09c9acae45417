"""Where an article repeats its title, whether or not that is a run of capitalised words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, expand, places_of, to_numpy
from wikiner_build.base.columnar.keys import pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.records import Coarse
from wikiner_build.labelling.coreference.context import SubjectContext
from wikiner_build.labelling.coreference.lookup import overlaps
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is

_LONGEST = 14  # tokens
_NEVER_NAMED = ("/living_thing", "/chemistry", "/biology")


class TitleRepeats:
    """The spans that repeat the title.

    For a subject that may have no name, the title also counts in lowercase and in the plural, and
    so do the bold words of the first sentence.
    """

    def __init__(self, shard: SubjectContext) -> None:
        tokens, articles, layout = shard.tokens, shard.tokens.articles, shard.layout
        named = np.flatnonzero(has_class(shard.coarse) & ~shard.is_person)
        unnamed = np.flatnonzero(~has_class(shard.coarse))
        start, end = articles.bold_start, articles.bold_end
        start, end = start[start < end], end[start < end]
        defining = layout.in_first_sentence(start) & np.isin(layout.article(start), unnamed)
        start, end = start[defining], end[defining]
        bold = articles.span_texts(start, end)
        terms = pa.concat_arrays([shard.short_titles.take(unnamed), bold])
        forms = _forms(terms, shard.words.grammar.endings["plural ending"])
        owner = np.resize(np.append(unnamed, layout.article(start)), len(forms))
        phrases = pa.concat_arrays([forms, shard.short_titles.take(named)])
        start, end = _find(shard, np.append(owner, named), phrases)
        alone = ~overlaps(start, end, articles.link_start, articles.link_end)
        alone &= ~(tokens.name_like[start - 1] & ~tokens.has(start, Is.FIRST))
        alone &= ~tokens.goes_on(end, Is.CAPITAL)
        self.start, self.end = start[alone], end[alone]
        self.has_a_name = self._have_names(shard)

    def _have_names(self, shard: SubjectContext) -> Bools:
        """Per article: whether its subject is written as a name is."""
        tokens, article = shard.tokens, shard.layout.article(self.start)
        free = ~tokens.opens_clause(self.end - 1)
        capital = tokens.has(self.start, Is.CAPITAL)
        capital &= tokens.has(self.end - 1, Is.CAPITAL | Is.NUMBER)
        capitals, others, lowercase = (
            np.bincount(article[free & holds], minlength=len(shard.coarse))
            for holds in (capital, ~capital, tokens.has(self.start, Is.LOWERCASE))
        )
        plainly = (capitals > 2 * others) & ~shard.index.is_a(shard.subjects.type, *_NEVER_NAMED)
        plainly &= shard.coarse != Coarse.DATE
        if tokens.lexicon.naming.nouns_have_capitals:
            plainly &= shard.coarse == Coarse.UNKNOWN
        unknown = (shard.coarse == Coarse.UNKNOWN) & (capitals >= lowercase)
        return np.asarray(has_class(shard.coarse) | plainly | unknown)


def _forms(terms: pa.Array, endings: list[str]) -> pa.Array:
    first, rest = pc.utf8_slice_codeunits(terms, 0, 1), pc.utf8_slice_codeunits(terms, 1)
    capital = pc.utf8_upper(first)
    lower = pc.if_else(pc.utf8_is_upper(terms), first, pc.utf8_lower(first))  # "AS" is not "as"
    suffixes = pa.array(["", *endings], pa.string())
    return pa.concat_arrays(
        [
            pc.binary_join_element_wise(*parts, ending, suffixes[0])
            for parts in ((capital, rest), (lower, rest), (lower, pc.utf8_lower(rest)))
            for ending in suffixes
        ]
    )


def _find(shard: SubjectContext, article: Ints, phrases: pa.Array) -> tuple[Ints, Ints]:
    """Each phrase in its own article. Only the places of its first word are looked at."""
    tokens, layout = shard.tokens, shard.layout
    naming = tokens.lexicon.naming
    first_words = pc.replace_substring_regex(phrases, r"(.)[ ,:/–'’-].*", r"\1")
    openers = string_keys(naming.spelt(first_words))
    at = places_of(KeySet(openers).has(tokens.word_keys), tokens.articles.words)
    at = at[KeySet(pair_keys(article, openers)).has(shard.word(at))]

    pieces = to_numpy(pc.count_substring_regex(phrases, r"[\pL\pN]+|\S"))
    longest = np.zeros(len(shard.coarse), np.int64)
    np.maximum.at(longest, article, np.minimum(pieces, _LONGEST))
    sentence_end = tokens.articles.sentence_offsets.take(layout.sentence(at) + 1)
    row, end = expand(at + 1, np.minimum(at + longest.take(layout.article(at)), sentence_end) + 1)
    start = at[row]
    wanted = pair_keys(layout.article(start), tokens.keys(start, end))
    found = KeySet(pair_keys(article, naming.keys(phrases))).has(wanted)
    return start[found], end[found]
