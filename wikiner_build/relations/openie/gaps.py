"""The words between two neighbouring names, in a normal form that needs no tagger."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    count_in,
    distinct,
    expand,
    matching,
    offsets_of,
    to_numpy,
)
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, string_keys
from wikiner_build.corpus.flat import codes_of
from wikiner_build.relations.names import class_codes
from wikiner_build.relations.openie.units import HYPHENS, Units
from wikiner_build.relations.openie.words import FunctionWords
from wikiner_build.selection.lines import joined_runs

MOST_WORDS = 8
_MOST_FIT_WORDS = 5  # a longer pattern says more than one thing
_STRAY = ("pronoun", "possessive", "subordinator", "unreal", "hearsay")
FUNCTION_ROLES = ("article", "preposition", "be", "have", "conjunction", "relative", "pronoun")


def find_gaps(rows: pa.Table, words: FunctionWords) -> pa.Table:
    """One row per pair of entities with a pattern between them.

    The columns are `row` (the sentence), `left` and `right` (titles), `left_class` and
    `right_class`, `listed` (whether `right` only goes on a list), `key` (the same for all forms of
    the pattern), `wording`, and `is_fit`.
    """
    # A concept is part of the pattern in "X, a [[novel]] by Y", but not in "[[jazz]] star X".
    gaps = (_gaps(Units(rows, words, attributes=attributes)) for attributes in (False, True))
    return pa.concat_tables(gaps).unify_dictionaries()


def _gaps(units: Units) -> pa.Table:
    words = _Kinds(units)
    left, start, opener, right = _neighbours(units, words)
    # A possessive pronoun is shown as a clitic, and the modifiers of a noun as one ellipsis.
    omitted = words.modifier & ~units.after(words.modifier)
    shown = np.flatnonzero(np.where(words.name, units.is_possessive, ~words.dropped | omitted))
    starts, ends = np.searchsorted(shown, start), np.searchsorted(shown, opener)
    fits = np.flatnonzero((ends > starts) & (ends - starts <= 2 * MOST_WORDS))
    left, opener, right = left[fits], opener[fits], right[fits]
    starts, ends = starts[fits], ends[fits]

    pair, places = expand(starts, ends)
    at, offsets = shown[places], offsets_of(ends - starts)
    first, last = at[offsets[:-1]], at[offsets[1:] - 1]
    # "X, who founded Y" is "X founded Y", and "X's wife, Y" is "X's wife Y".
    comma, is_first = units.spelt([","])[at], at == first[pair]
    keyed = ~(units.role("article") | omitted)[at] & ~(comma & is_first)
    keyed &= ~(units.role("relative")[at] & (is_first | np.roll(comma & is_first, 1)))
    keyed &= ~(comma & (at == last[pair]) & np.roll((words.plain & ~words.verb)[at], 1))
    key_offsets = offsets_of(keyed)[offsets]

    stand_ins = pa.array(["DATE", [*units.words.of("clitic"), ""][0], "…"])
    codes = np.where(omitted[at], len(units.lower) + 2, units.word[at])
    codes[words.name[at]] = len(units.lower) + 1
    used = distinct(codes)
    vocabulary = pa.concat_arrays([units.lower, stand_ins]).take(used)
    codes = np.searchsorted(used, codes)
    stems = string_keys(units.words.stems(vocabulary))
    keys = JoinedKeys(stems, np.ones(len(used), np.int64), codes[keyed])

    def holds(chosen: Bools) -> Bools:
        return count_in(chosen[at] & keyed, offsets[:-1], offsets[1:]) > 0

    length = np.diff(key_offsets)
    # "A French singer from Lyon" is about neither France nor Lyon.
    third = words.modifies[left] & holds(units.role("preposition") & ~units.role("equating"))
    is_fit = holds(words.content) & ~holds(words.stray) & ~third & (length <= _MOST_FIT_WORDS)
    is_fit &= ~_opens_clause(units, words, right, last) & ~_is_not_about_left(units, left, first)
    table = pa.table(
        {
            "row": units.sentence[left],
            "left": units.field("entity", left),
            "right": units.field("entity", right),
            "left_class": class_codes(units.field("coarse", left)),
            "right_class": class_codes(units.field("coarse", right)),
            "listed": right != opener,
            "key": keys.of(key_offsets[:-1], key_offsets[1:]),
            "wording": joined_runs(offsets, vocabulary.take(codes), " "),
            "is_fit": is_fit,
        }
    )
    apart = _has_other_subject(units, words, left, first)
    return table.filter((length > 0) & (length <= MOST_WORDS) & ~apart)


def sides(backward: bool) -> tuple[str, str]:
    """The columns of X and of Y."""
    return ("right", "left") if backward else ("left", "right")


def title_keys(titles: pa.ChunkedArray) -> Keys:
    coded = titles.combine_chunks()
    return string_keys(coded.dictionary)[codes_of(coded)]


class _Kinds:
    """What each unit is to a pattern."""

    def __init__(self, units: Units) -> None:
        lettered = units.of_words(matching(units.lower, r"[\pL\pN]"))
        date, hyphen = units.has("kind", "date"), units.spelt(HYPHENS)
        self.verb = units.of_words(units.words.are_verbs(units.lower))
        function_word = units.role(*FUNCTION_ROLES, "possessive", "clitic")
        adverb = units.role("adverb")
        self.plain: Bools = lettered & ~function_word & ~units.is_pronoun | date | hyphen

        determiner = units.role("article", "clitic") | units.is_possessive
        is_misc_name = units.has("kind", "name") & units.has("coarse", "MISC")
        adjective = units.has("source", "adjective") | (
            is_misc_name
            & units.after(units.role("article") | date)
            & units.before(self.plain & ~self.verb & ~date)
        )
        self.attribute: Bools = adjective | units.has("kind", "concept")
        adjective &= not units.attributes
        self.plain |= adjective
        self.name: Bools = (units.mention >= 0) & ~date & ~adjective

        # A noun phrase keeps its last word: "a 1975 American film" is "a film".
        opens = self.plain & (units.after(determiner) | adjective)
        joined = units.after(hyphen) | units.before(self.plain & ~adverb & ~date)
        stops = ~self.plain | adverb | self.verb & ~opens & ~joined
        places = np.arange(len(opens), dtype=np.int32)
        inside = np.maximum.accumulate(np.where(opens, places, -1)) > np.maximum.accumulate(
            np.where(stops, places, -1)
        )
        self.modifier: Bools = inside & units.before(inside) & ~units.role("essential") | adjective
        preposition = units.role("preposition")
        when = date & units.after(preposition) | preposition & units.before(date)
        self.dropped: Bools = self.modifier | adverb | when
        wordy = units.of_words(matching(units.lower, r"\pL"))
        self.content: Bools = self.plain & wordy
        self.modifies: Bools = self.attribute & units.before(self.content & ~self.verb | self.name)
        # Signs that the two names are in different clauses, or that the pattern is about one case.
        self.stray: Bools = ~(wordy | hyphen | units.role("clitic")) | units.role(*_STRAY)
        self.stray &= ~self.name


def _opens_clause(units: Units, words: _Kinds, right: Ints, last: Ints) -> Bools:
    """As Y does in "X stated that Y was big" and "After X's tour, Y left"."""
    verbal = words.verb | units.role("be", "have", "unreal")
    has_verb = units.before(verbal | units.role("adverb") & units.before(verbal))[right]
    return units.role("relative")[last] | has_verb & (units.spelt([","]) | words.verb)[last]


def _is_not_about_left(units: Units, left: Ints, first: Ints) -> Bools:
    """In "moved to X to attend Y" and "Z, X, a suburb of Y", the words are not about X."""
    comma, place = units.spelt([","]), units.has("coarse", "LOC")
    in_address = (units.after(comma & units.after(place)) & place)[left] & comma[first]
    return in_address | units.is_governed[left] & units.role("infinitive")[first]


def _has_other_subject(units: Units, words: _Kinds, left: Ints, first: Ints) -> Bools:
    """In "The mayor of X was born in Y" and "met X and married Y", the verb is not about X."""
    verbal = words.verb | units.role("be", "have")
    return units.is_governed[left] & verbal[first] | units.role("conjunction")[first]


def _neighbours(units: Units, words: _Kinds) -> tuple[Ints, Ints, Ints, Ints]:
    """A name, where its pattern starts, the next name, and each name of that one's list."""
    names = np.flatnonzero(words.name)
    previous, number = np.roll(names, 1), np.arange(len(names))
    same_sentence = (units.sentence[previous] == units.sentence[names]) & (number > 0)
    listing = units.spelt([","]) | units.role("conjunction", "article")
    classes = to_numpy(pc.fill_null(units.field("coarse", names).indices, -1))
    unlisted = offsets_of(~listing)
    listed = same_sentence & (unlisted[names] == unlisted[previous + 1]) & (names > previous + 1)
    listed &= (classes == np.roll(classes, 1)) & ~units.is_pronoun[names]
    listed &= ~units.before(units.role("be", "have") | words.verb)[names]  # it opens a clause
    opener = np.maximum.accumulate(np.where(listed, 0, number))
    left, entity = previous[opener], units.entity
    # In "X was born in Z and died in Y", the second verb has the subject of the sentence.
    subject = names[np.maximum.accumulate(np.where(same_sentence, 0, number))]
    is_subject = ~units.is_governed & units.before(units.role("be", "have", "adverb") | words.verb)
    conjunction = np.minimum(left + 1 + units.before(units.spelt([","]))[left], len(entity) - 1)
    goes_on = (units.role("conjunction") & units.before(words.verb | units.role("be", "have")))[
        conjunction
    ]
    goes_on &= is_subject[subject] & (subject < left)
    start, left = np.where(goes_on, conjunction + 1, left), np.where(goes_on, subject, left)
    owner = units.is_possessive | units.before(units.role("clitic"))
    kept = same_sentence[opener] & ~units.is_doubted[left] & ~owner[names]
    kept &= (entity[left] >= 0) & (entity[names] >= 0) & (entity[left] != entity[names])
    if units.attributes:  # the other pairs are known already
        kept &= (words.attribute[left] | words.attribute[names]) & ~words.modifies[names]
    return left[kept], start[kept], names[opener][kept], names[kept]
