"""Finds where sentences start, and what is wrong with them."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    among,
    count_codes,
    covered,
    matching,
    places_of,
    to_numpy,
)
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.wiki.text.rules import CASELESS_LETTER, SHORT_WORD, TextRules
from wikiner_build.wiki.text.tokens import MAX_TOKEN_BYTES, Tokens

MAX_SENTENCE_TOKENS = 400
_MAX_ASIDE_TOKENS = 40
_MAX_CLOSERS = 3
# These are lowercase, yet they start sentences.
_GEORGIAN = [chr(code) for code in range(ord("ა"), ord("ჿ") + 1)]
Spans = tuple[Ints, Ints]


class Flaw(IntEnum):
    NONE = 0
    UNFINISHED = 1
    LOST_TEXT = 2
    NO_WORDS = 3
    TOO_LONG = 4
    SUPERSEDED = 5  # the dump has its article again


KEPT_FLAWS = (Flaw.NONE, Flaw.UNFINISHED, Flaw.LOST_TEXT)  # any other leaves the sentence out


class Punctuation:
    """What each word of a vocabulary means for the end of a sentence."""

    def __init__(self, vocabulary: pa.Array, rules: TextRules) -> None:
        marks = "".join(rules.sentence_marks) + "…"
        self.terminal = to_numpy(pc.binary_length(pc.utf8_trim(vocabulary, marks))) == 0
        self.full_stop = among(vocabulary, ["."])
        own_marks = [mark for mark in rules.sentence_marks if not mark.isascii()]
        self.needs_no_space = among(vocabulary, own_marks)
        self.abbreviation = to_numpy(pc.ends_with(vocabulary, ".")) & ~self.terminal
        self.final = self.terminal | self.abbreviation
        if rules.final_letters:
            self.final |= matching(vocabulary, f"[{rules.final_letters}]$")
        self.never_final = among(vocabulary, rules.never_final)
        self.opener = among(vocabulary, rules.openers)
        self.closer = among(vocabulary, "\"'’”“»«)]」』）")
        self.guillemet = among(vocabulary, "»")
        self.open_bracket, self.close_bracket = among(vocabulary, "(["), among(vocabulary, ")]")
        first = pc.utf8_slice_codeunits(vocabulary, 0, 1)
        self.exclamation = among(vocabulary, "!")
        self.capitalised = to_numpy(pc.utf8_is_upper(first))
        lowercase = to_numpy(pc.utf8_is_lower(first)) & ~among(first, _GEORGIAN)
        self.continues = lowercase | among(first, ",;:.!?)]–—-&/%") | self.needs_no_space
        self.closers = rules.closers


def detach_final_stops(tokens: Tokens, rules: TextRules, paragraph_ends: Ints) -> Tokens:
    """spaCy takes the "I." of "World War I. It" for an initial, and some numbers for ordinals.

    `paragraph_ends` are bytes.
    """
    vocabulary, words = tokens.vocabulary, tokens.words
    is_initial = to_numpy(pc.ends_with(vocabulary, "."))
    dotted = vocabulary.filter(is_initial)
    is_initial[is_initial] = matching(dotted, r"^(\pL|.*\p{No}|\d+)\.$") & ~among(
        dotted, rules.never_final
    )
    initials = places_of(is_initial, words)
    following = vocabulary.take(words.take(initials + 1, mode="clip"))
    is_year = matching(vocabulary.take(words[initials]), r"^\d{4,}\.$")
    final = among(following, rules.openers) | is_year & matching(following, r"^\p{Lu}")
    final |= contains(paragraph_ends, tokens.byte_ends[initials])
    at = initials[final]
    letters = pc.utf8_slice_codeunits(vocabulary.take(words[at]), 0, -1)
    added = pa.concat_arrays([letters, pa.array(["."])])
    vocabulary = pa.concat_arrays(
        [vocabulary, pc.unique(added.filter(pc.invert(pc.is_in(added, vocabulary))))]
    )
    ids = to_numpy(pc.index_in(added, vocabulary))
    words[at] = ids[:-1]
    return Tokens(
        vocabulary,
        np.insert(words, at + 1, ids[-1]),
        np.insert(tokens.spaced, at + 1, False),
        np.insert(tokens.byte_ends, at, tokens.byte_ends[at] - 1),
    )


def sentence_starts(
    tokens: Tokens, marks: Punctuation, links: Spans, styled: Sequence[Spans], document_starts: Ints
) -> tuple[Ints, Ints]:
    """The tokens that follow the end of a sentence, and those for which that is a guess.

    `styled` are bold or italic spans.
    """
    words, size = tokens.words, len(tokens.words)
    stops = places_of(marks.terminal | marks.abbreviation & ~marks.never_final, words)
    after = stops + 1
    for _ in range(_MAX_CLOSERS):
        word, spaced = words.take(after, mode="clip"), tokens.spaced.take(after, mode="clip")
        # French sets » between spaces; where it opens a quotation, no space follows it.
        closes = ~spaced | marks.guillemet[word] & tokens.spaced.take(after + 1, mode="clip")
        after += marks.closer[word] & closes
    stops, after = stops[after < size], after[after < size]
    stop, following = words[stops], words[after]

    # "Jr.", "..." and the "!" of a name or a title often stand in mid-sentence.
    names = [links, *(_short(*spans) for spans in styled)]
    in_name = np.any([covered(size, *spans)[stops] for spans in names], axis=0)
    after_name = marks.capitalised[words[stops - 1]] & ~contains(links[1], stops)
    in_name |= marks.exclamation[stop] & after_name & (after == stops + 1)
    doubtful = marks.abbreviation[stop]
    doubtful |= ~marks.full_stop[stop] & (in_name | marks.open_bracket[following])
    doubtful |= matching(tokens.vocabulary.take(stop), r"^(\.\.|…)")
    ends = np.where(doubtful, marks.opener[following], ~marks.continues[following])
    ends &= tokens.spaced[after] | marks.needs_no_space[stop]

    # What a link or a style holds together in one place is one name throughout the document.
    inside = np.any([_inside(size, *spans)[after] for spans in names], axis=0)
    document = np.searchsorted(document_starts, stops, "right")
    joints = pair_keys(pair_keys(pair_keys(document, words[stops - 1]), stop), following)
    repeated = contains(joints[inside], joints) & ~marks.full_stop[stop]
    in_brackets = _inside(size, *_short(*_brackets(words, marks)))[after]
    ends &= ~inside & ~repeated & ~in_brackets
    if marks.closers is None:
        return after.compress(ends), after[:0]

    before = tokens.vocabulary.take(words[stops - 1])
    unknown = marks.full_stop[stop] & (after == stops + 1) & matching(before, SHORT_WORD)
    unknown &= ~among(pc.replace_substring_regex(before, r"\d", "0"), marks.closers)
    # Without capitals, initials show only by standing in a row.
    initials = stops[unknown & matching(before, CASELESS_LETTER)]
    ends &= ~(np.isin(stops, initials) & np.isin(stops, [initials - 2, initials + 2]))
    return after.compress(ends), after.compress(ends & unknown & ~marks.opener[following])


def _inside(size: int, starts: Ints, ends: Ints) -> Bools:
    """True at the tokens of each span but its first."""
    return covered(size, starts + 1, np.maximum(ends, starts + 1))


def _short(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    short = ends - starts <= _MAX_ASIDE_TOKENS
    return starts[short], ends[short]


def _brackets(words: Ints, marks: Punctuation) -> tuple[Ints, Ints]:
    """The innermost pairs."""
    at = places_of(marks.open_bracket | marks.close_bracket, words)
    paired = marks.open_bracket[words[at[:-1]]] & marks.close_bracket[words[at[1:]]]
    return at[:-1][paired], at[1:][paired] + 1


def sentence_flaws(
    tokens: Tokens, marks: Punctuation, offsets: Ints, lost_text: Ints, guessed: Ints
) -> Ints:
    """A Flaw for each sentence. `lost_text` have a hole; `guessed` may go on the one before."""

    def has(kind_of_word: Bools) -> Bools:
        return count_codes(kind_of_word, tokens.words, offsets[:-1], offsets[1:]) > 0

    last = offsets[1:] - 1
    for _ in range(_MAX_CLOSERS):
        last -= marks.closer[tokens.words[last]] & (last > offsets[:-1])
    flaws = np.zeros(len(last), np.int8)
    flaws[~marks.final[tokens.words[last]]] = Flaw.UNFINISHED
    flaws[guessed] = flaws[guessed - 1] = Flaw.UNFINISHED
    flaws[lost_text] = Flaw.LOST_TEXT
    flaws[~has(matching(tokens.vocabulary, r"\pL"))] = Flaw.NO_WORDS
    flaws[has(to_numpy(pc.binary_length(tokens.vocabulary)) > MAX_TOKEN_BYTES)] = Flaw.TOO_LONG
    flaws[np.diff(offsets) > MAX_SENTENCE_TOKENS] = Flaw.TOO_LONG
    return flaws
