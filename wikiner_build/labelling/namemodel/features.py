"""The features of a name, as slots in a table of weights. Slot 0 means "absent".

Stored weights hold these slots: a changed feature needs a new family name, and new weights.
"""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, is_in, take_or
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.base.titles import without_qualifier, without_region
from wikiner_build.corpus.mentions import BACKED_BY_ARTICLE, MentionKind
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.learning.weights import slots_of
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_SHAPE = (
    Is.NUMBER,
    Is.YEAR,
    Is.ACRONYM,
    Is.INITIAL,
    Is.COMMON,
    Is.SOMETIMES_LOWERCASE,
    Is.LOWERCASE,
    Is.NUMERAL,
    Is.PUNCTUATION,
)
# What a name may hold besides capitalised words, as (facts, unless).
_INNER_WORDS = (
    (Is.OF, Is(0)),
    (Is.PARTICLE, Is(0)),
    (Is.LINKER | Is.CLITIC | Is.POSSESSIVE, Is.OF),
    (Is.HYPHEN, Is(0)),
)


def _noun_subtype(index: Index, words: Keys) -> Ints:
    return index.subtype(index.noun_types(words))


def _letters(tokens: ShardTokens, at: Ints, *cuts: tuple[int, int | None]) -> list[Keys]:
    """The keys of prefixes and suffixes, cut once per distinct word."""
    words = tokens.words(at)
    first, place = grouped(words)
    strings = tokens.articles.vocabulary.take(words[first])
    return [string_keys(pc.utf8_slice_codeunits(strings, *cut))[place] for cut in cuts]


def name_features(tokens: ShardTokens, index: Index, start: Ints, end: Ints) -> list[Ints]:
    size = end - start
    start = start + (tokens.has(start, Is.ARTICLE) & (size > 1))
    last, several = end - 1, end - start > 1
    first_key, last_key, second_key, inner_key = (
        tokens.word_keys[tokens.words(at)] for at in (start, last, start + 1, last - 1)
    )
    head = tokens.head(start, end)
    inner_words = 16 * (size > end - start)  # the article that was left out
    for bit, (facts, unless) in enumerate(_INNER_WORDS):
        inner_words += (tokens.count(facts, start, end, unless) > 0) << bit
    last_two, last_three, last_four, last_start = _letters(
        tokens, last, (-2, None), (-3, None), (-4, None), (0, 3)
    )
    (first_end,) = _letters(tokens, start, (-3, None))
    length = np.minimum(end - start, 5)
    shapes = pair_keys(tokens.facts(start, _SHAPE), tokens.facts(last, _SHAPE))
    return [
        slots_of("word", first_key),
        slots_of("word", last_key, several),
        slots_of("word", second_key, end - start > 2),
        slots_of("word", inner_key, end - start > 3),
        np.where(several, slots_of("first", first_key), slots_of("only", first_key)),
        slots_of("last", last_key, several),
        slots_of("head", tokens.lower_key(head), end - start > 2),
        slots_of("end2", last_two),
        slots_of("end3", last_three),
        slots_of("end4", last_four),
        slots_of("start3", last_start),
        slots_of("first end3", first_end, several),
        slots_of("shape", pair_keys(length, shapes)),
        slots_of("small words", pair_keys(length, inner_words)),
        slots_of("head noun", pair_keys(several, _noun_subtype(index, tokens.lower_key(head)))),
        slots_of("first noun", _noun_subtype(index, tokens.lower_key(start)), several),
        slots_of("adjective", tokens.is_adjective(start, start + 1).astype(np.int8)),
    ]


def title_only_features(tokens: ShardTokens, index: Index, start: Ints, end: Ints) -> Ints:
    """For names that come with no context, such as a knowledge base's titles."""
    no_context = slots_of("no context", np.zeros(len(start), np.int8))
    return np.stack([*name_features(tokens, index, start, end), no_context], 1)


def features(
    tokens: ShardTokens, index: Index, names: Mentions, known: Mentions, subject_types: Ints
) -> Ints:
    """A row of slots for each name. The `known` mentions, with their types, are context."""
    start, end = names.start, names.end
    quoted = tokens.has(end, Is.QUOTE) | tokens.has(end + 1, Is.QUOTE)
    quoted &= tokens.has(start - 1, Is.QUOTE)
    italic = tokens.italic[start] & tokens.italic[end - 1] & ~tokens.italic[start - 1]
    setting = pair_keys(quoted + 2 * italic, end - start == 1)
    sentence = tokens.articles.token_sentence.take(start)
    opening, closing = (tokens.articles.sentence_offsets.take(sentence + n) for n in (0, 1))
    keys, flags = tokens.lower_keys.copy(), tokens.word_flags
    numbers = np.flatnonzero(flags & np.uint64(Is.NUMBER))
    keys[numbers] = 1 + (flags[numbers] & np.uint64(Is.YEAR) != 0)
    nouns = _noun_subtype(index, keys)

    def of_word(values: Ints, at: Ints) -> Ints:
        """0 outside the name's sentence."""
        return np.asarray(values.take(tokens.words(at)) * ((at >= opening) & (at < closing)))

    word, noun = partial(of_word, keys), partial(of_word, nouns)

    left, right = start - 1 - quoted, end + quoted
    before, after = [word(left - n) for n in range(3)], [word(right + n) for n in range(3)]
    subject = index.subtype(subject_types[tokens.articles.article_at(start)])
    apposed = tokens.has(right, Is.COMMA) & tokens.has(right + 1, Is.DETERMINER)
    apposition = np.where((last := noun(right + 3)) > 0, last, noun(right + 2))
    columns = [
        *name_features(tokens, index, start, end),
        slots_of("setting", setting),
        slots_of("subject", pair_keys(setting, subject)),
        slots_of("-1", before[0]),
        slots_of("-2", before[1]),
        slots_of("-2 -1", pair_keys(before[1], before[0])),
        slots_of("-3 -2 -1", pair_keys(pair_keys(before[2], before[1]), before[0])),
        slots_of("+1", after[0]),
        slots_of("+2", after[1]),
        slots_of("+1 +2", pair_keys(after[0], after[1])),
        slots_of("-1 +1", pair_keys(before[0], after[0])),
        slots_of("noun -1", noun(left - tokens.has(left, Is.COMMA))),
        slots_of("noun -2", pair_keys(noun(left - 1), before[0] * tokens.has(left, Is.LINKER))),
        slots_of("noun +1", noun(right)),
        slots_of("apposition", apposition, apposed),
        *_neighbours(tokens, index, names, known),
        *_target_title(tokens, index, names),
    ]
    return np.stack(columns, 1)


def _neighbours(tokens: ShardTokens, index: Index, names: Mentions, known: Mentions) -> list[Ints]:
    """The class of a name just before or after, with the word between: "X, Y and Z"."""
    columns, (before, after) = [], known.around(names)
    for family, other, end, start in (
        ("previous", before, known.end[before], names.start),
        ("next", after, names.end, known.start[after]),
    ):
        gap = start - end
        subtype = index.subtype(known.type[other]) * (known.kind[other] == MentionKind.NAME)
        near = (gap >= 0) & (gap <= 3) & (subtype > 0) & ~tokens.has(start, Is.FIRST)
        between = pair_keys(gap, tokens.lower_key(start - 1) * (gap > 0))
        columns.append(slots_of(family, pair_keys(index.coarse(subtype), between), near))
        listed = near & tokens.has(end, Is.COMMA | Is.CONJUNCTION | Is.QUOTE)
        columns.append(slots_of(f"{family} sort", subtype, listed))
    return columns


def _target_title(tokens: ShardTokens, index: Index, names: Mentions) -> list[Ints]:
    """What a link's target adds to its anchor: "[[Hull City A.F.C.|Hull]]"."""
    linked = np.flatnonzero((names.entity >= 0) & is_in(names.source, BACKED_BY_ARTICLE))
    first, title = grouped(names.entity[linked])
    titles, keys = index.titles.texts(names.entity[linked[first]]), tokens.lexicon.naming.keys
    differs = keys(titles).take(title) != tokens.keys(names.start[linked], names.end[linked])
    place = np.full(len(names), -1)
    first, place[linked[differs]] = grouped(title[differs])
    titles = titles.take(title[differs][first])
    bare = without_region(without_qualifier(titles))

    def part(family: str, strings: pa.Array, pattern: str) -> Ints:
        found = pc.extract_regex(strings, pattern)
        keys = string_keys(pc.struct_field(found, "part").fill_null(""))
        return take_or(slots_of(family, keys, keys != 0), place, 0)

    return [
        part("first", bare, r"^(?P<part>[^ ]+) "),
        part("last", bare, r" (?P<part>[^ ]+)$"),
        part("qualifier", titles, r"[( ](?P<part>[^ (]+)\)$"),
        part("region", titles, r"(?P<part>,) [^(]*$"),
    ]
