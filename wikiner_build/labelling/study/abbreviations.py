"""Learns which full stops end a sentence, after Kiss and Strunk (2006).

A word is an abbreviation if it seldom lacks its stop and the sentence tends to go on after it.
The second sign matters where verbs come last, and so have a stop nearly every time.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, matching, to_numpy
from wikiner_build.base.records import Mark
from wikiner_build.labelling.study.sample import Sample, Tables
from wikiner_build.wiki.sentence_ends import is_tuned
from wikiner_build.wiki.text.rules import CASELESS_LETTER, SHORT_WORD

_MARKS = bytes(range(10))
_OPENING, _CLOSING = "([\"“„«'‘", ")]\"”“»'’"
_PAUSES = ",;:"
_NUMBER = r"^0{1,3}$"
_CANDIDATE = r"^(\pL\pM*){1,6}$"
_DOTTED = r"^((\pL\pM*){1,3}\.-?)+(\pL\pM*){1,3}$"
_INITIALS = r"^\p{Lu}(\.\p{Lu})*$"
_MOST_OPENERS = 500
_LEAST_MISSING_ENDS = 4  # so many expected ends are hardly all absent by chance
_SUFFIX_MARK = re.compile(rf"{Mark.LINK_CLOSE}(['’:])[^\W\d_]")
_LEAST_SUFFIXED_LINKS = 0.03


class _Chunks(NamedTuple):
    """The text as cut at spaces."""

    words: pa.Array  # distinct, without the punctuation around them; a digit is "0"
    word: Ints
    has_stop: Bools
    has_pause: Bools  # a comma or the like, after the stop if there is one
    is_last: Bools  # of its paragraph

    def by_word(self, where: Bools) -> Ints:
        return np.bincount(self.word[where], minlength=len(self.words))


def learn_stops(sample: Sample) -> Tables:
    paragraphs = [paragraph for prose in sample.prose for paragraph in prose.paragraphs]
    if not paragraphs or is_tuned(sample.site.language, sample.mappings):
        return {}
    chunks = _chunks(paragraphs)
    openers = _openers(chunks)
    abbreviations, closers = _stopped_words(chunks, openers)
    return {
        "abbreviations.tsv": [
            {"abbreviation": f"{word}.", "can_end_sentence": "yes" if can_end else "no"}
            for word, can_end in sorted(abbreviations.items())
        ],
        "sentence_openers.tsv": [{"word": w} for w in sorted(chunks.words.take(openers).tolist())],
        "sentence_closers.tsv": [{"word": word} for word in sorted(closers)],
        "suffix_marks.tsv": [{"mark": mark} for mark in _suffix_marks("\n".join(paragraphs))],
    }


def _chunks(paragraphs: list[str]) -> _Chunks:
    zeroed = bytes.maketrans(b"123456789", b"0" * 9)
    plain = pa.array([p.encode().translate(zeroed, _MARKS).strip() for p in paragraphs])
    split = pc.ascii_split_whitespace(plain.cast(pa.string()))
    encoded = split.flatten().dictionary_encode()
    written = pc.utf8_rtrim(pc.utf8_ltrim(encoded.dictionary, _OPENING), _CLOSING)
    bare = pc.utf8_rtrim(written, _CLOSING + _PAUSES)
    words, chunk = pc.utf8_rtrim(bare, ".").dictionary_encode(), to_numpy(encoded.indices)
    is_last = np.zeros(len(chunk), bool)
    is_last[to_numpy(split.offsets)[1:] - 1] = True
    return _Chunks(
        words.dictionary,
        to_numpy(words.indices)[chunk],
        to_numpy(pc.ends_with(bare, "."))[chunk],
        to_numpy(pc.not_equal(bare, written))[chunk],
        is_last,
    )


def _openers(chunks: _Chunks) -> Ints:
    """The words that follow the stop of a long word, and are seldom written so elsewhere."""
    is_long = to_numpy(pc.utf8_length(chunks.words)) > 4
    ended = chunks.has_stop & ~chunks.has_pause & ~chunks.is_last & is_long[chunks.word]
    first = chunks.by_word(np.roll(ended, 1) & ~chunks.has_stop)
    inside = chunks.by_word(~np.roll(chunks.has_stop | chunks.is_last, 1))
    at = np.flatnonzero((first >= 3) & (first >= 2 * inside))
    words = chunks.words.take(at)
    # A page's subject opens many sentences too, but is never written in lower case.
    is_common = to_numpy(pc.is_in(pc.utf8_lower(words), chunks.words))
    is_word = matching(words, rf"^(\p{{Lu}}|{CASELESS_LETTER})[\pL\pM'’]*$")
    at = at[is_common & is_word]
    return np.asarray(at[np.argsort(-first[at], kind="stable")[:_MOST_OPENERS]])


def _stopped_words(chunks: _Chunks, openers: Ints) -> tuple[dict[str, bool], list[str]]:
    """The abbreviations, with whether each can end a sentence; and the short words that do."""
    first = pc.utf8_slice_codeunits(chunks.words, 0, 1).dictionary_encode()
    is_lower = matching(first.dictionary, r"\p{Ll}") & ~matching(first.dictionary, CASELESS_LETTER)
    is_opener = np.zeros(len(chunks.words), bool)
    is_opener[openers] = True
    following = np.roll(chunks.word, -1)
    sure_end = chunks.has_stop & (chunks.is_last | is_opener[following] & ~chunks.has_pause)
    goes_on = chunks.has_pause | is_lower[to_numpy(first.indices)][following]
    all_stops, bare = chunks.by_word(chunks.has_stop), chunks.by_word(~chunks.has_stop)
    at = np.flatnonzero((all_stops > 0) | (bare >= 3))
    words, stops, bare = chunks.words.take(at), all_stops[at], bare[at]
    ends, inner = (chunks.by_word(c)[at] for c in (sure_end, chunks.has_stop & goes_on & ~sure_end))
    expected_ends = stops * sure_end.sum() / max(chunks.has_stop.sum(), 1)

    is_short, is_number = matching(words, SHORT_WORD), matching(words, _NUMBER)
    continues = (inner >= np.where(is_short, 2, 3)) & (inner >= 0.25 * stops)
    seldom_ends = (expected_ends >= _LEAST_MISSING_ENDS) & (ends <= 0.25 * expected_ends)
    is_abbreviation = continues & (stops >= 0.5 * bare) & matching(words, _CANDIDATE)
    is_abbreviation |= seldom_ends & (stops >= 4 * bare) & is_short
    is_abbreviation |= (stops >= np.maximum(bare, 2)) & matching(words, _DOTTED)
    is_abbreviation |= (continues | seldom_ends) & is_number  # an ordinal
    is_abbreviation &= ~matching(words, _INITIALS)
    can_end = (ends > 0.02 * stops) | (expected_ends < _LEAST_MISSING_ENDS) | is_number
    often_ends = (ends >= 2) & (ends >= 0.5 * expected_ends)
    is_closer = is_short & ~is_abbreviation & (often_ends | (bare >= 3 * stops) & ~is_number)
    found = zip(words.filter(is_abbreviation).tolist(), can_end[is_abbreviation], strict=True)
    return dict(found), words.filter(is_closer).tolist()


def _suffix_marks(text: str) -> list[str]:
    """The signs that often stand between a link and its ending."""
    counts = Counter(_SUFFIX_MARK.findall(text))
    least = _LEAST_SUFFIXED_LINKS * text.count(Mark.LINK_CLOSE)
    apostrophes = ["'", "’"] if counts["'"] + counts["’"] > least else []
    return [*apostrophes, *[":"] * (counts[":"] > least)]
