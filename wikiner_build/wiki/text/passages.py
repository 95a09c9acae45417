"""Many paragraphs of marked prose, as columns of tokens, sentences and spans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import (
    Bools,
    Bytes,
    Ints,
    appended,
    distinct,
    run_starts,
)
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.records import Mark
from wikiner_build.wiki.text.joining import joined_words
from wikiner_build.wiki.text.rules import TextRules
from wikiner_build.wiki.text.sentences import (
    KEPT_FLAWS,
    Punctuation,
    detach_final_stops,
    sentence_flaws,
    sentence_starts,
)
from wikiner_build.wiki.text.tokens import Tokenizer
from wikiner_build.wiki.wikitext.prose import utf8_lines


@dataclass
class Passages:
    """Tokens are numbered through all the paragraphs; ends are exclusive."""

    vocabulary: pa.Array
    words: Ints  # per token: its place in the vocabulary
    spaced: Bools  # per token: whether a space precedes it
    sentence_offsets: Ints
    sentence_paragraph: Ints
    sentence_flaw: Ints
    link_start: Ints
    link_end: Ints
    bold_start: Ints
    bold_end: Ints
    italic_start: Ints
    italic_end: Ints

    @property
    def sentence_kept(self) -> Bools:
        return np.isin(self.sentence_flaw, KEPT_FLAWS)

    def sentence_texts(self) -> pa.Array:
        return self.span_texts(self.sentence_offsets[:-1], self.sentence_offsets[1:])

    def span_texts(self, starts: Ints, ends: Ints) -> pa.Array:
        """The text of token spans, spaced as it was written."""
        return joined_words(self.vocabulary, self.words, self.spaced, starts, ends)


class Segmenter:
    def __init__(self, rules: TextRules) -> None:
        self.rules, self._tokenize = rules, Tokenizer(rules)

    def __call__(self, paragraphs: Sequence[str], documents: Ints | None = None) -> Passages:
        """Each paragraph has some text, no white space but spaces, and balanced Marks.

        `documents` numbers the document of each; without it, each stands by itself.
        """
        marked = np.frombuffer(b"\n" + utf8_lines(paragraphs), np.uint8)[:-1]
        text, at, kind = _without_marks(marked)
        is_mark = kind != ord("\n")

        def places(mark: str) -> Ints:
            return at.compress(kind == ord(mark))

        tokens = self._tokenize(text, np.append(places(Mark.LINK_OPEN), places(Mark.LINK_CLOSE)))
        tokens = detach_final_stops(tokens, self.rules, appended(places("\n"), len(text)))
        byte_ends = tokens.byte_ends

        def token_after(mark: str) -> Ints:
            return np.searchsorted(byte_ends, places(mark), "right").astype(np.int32)

        def spans(opening: str, closing: str) -> tuple[Ints, Ints]:
            closes = places(closing)
            last = np.searchsorted(byte_ends, closes - (text[closes - 1] == ord(" ")), "left")
            return token_after(opening), last.astype(np.int32) + 1

        links = spans(Mark.LINK_OPEN, Mark.LINK_CLOSE)
        italics = spans(Mark.ITALIC_OPEN, Mark.ITALIC_CLOSE)
        bold = spans(Mark.BOLD_OPEN, Mark.BOLD_CLOSE)
        marks = Punctuation(tokens.vocabulary, self.rules)
        paragraph_starts = token_after("\n")
        document_starts = paragraph_starts[... if documents is None else run_starts(documents)]
        found, guessed = sentence_starts(tokens, marks, links, (italics, bold), document_starts)
        starts = distinct(np.append(paragraph_starts, found))
        offsets = appended(starts, len(tokens.words)).astype(np.int32)

        # A hole between two sentences of a paragraph may belong to either.
        hole_paragraph = (np.cumsum(~is_mark) - 1)[kind == ord(Mark.HOLE)]
        paragraph_offsets = appended(paragraph_starts, len(tokens.words))
        beside_hole = np.clip(
            token_after(Mark.HOLE) - np.array([[0], [1]]),
            paragraph_offsets[hole_paragraph],
            paragraph_offsets[hole_paragraph + 1] - 1,
        )
        lost_text = np.searchsorted(offsets, beside_hole.ravel(), "right") - 1
        guessed = np.searchsorted(offsets, guessed[~np.isin(guessed, paragraph_starts)])
        return Passages(
            tokens.vocabulary,
            tokens.words,
            tokens.spaced,
            offsets,
            np.searchsorted(paragraph_starts, starts, "right").astype(np.int32) - 1,
            sentence_flaws(tokens, marks, offsets, lost_text, guessed),
            *links,
            *bold,
            *italics,
        )


@compiled()
def _without_marks(marked: Bytes) -> tuple[Bytes, Ints, Bytes]:
    """The text with single spaces, and the places and codes of its Marks and line feeds."""
    count = 0
    for code in marked:
        count += int(code <= 10)
    text = np.empty(len(marked), np.uint8)
    places, kinds = np.empty(count, np.int64), np.empty(count, np.uint8)
    size = count = 0
    after_space = False
    for code in marked:
        is_space = (code == 32) | (code == 10)
        if is_space & after_space:  # as around a hole; the marks between go before the one space
            size -= 1
            for mark in range(count - 1, -1, -1):
                if places[mark] <= size:
                    break
                places[mark] = size
        if code <= 10:
            places[count], kinds[count] = size, code
            count += 1
            if code != 10:
                continue
            code = np.uint8(32)
        text[size], after_space = code, is_space
        size += 1
    size -= int(after_space)
    return text[:size], np.minimum(places, size), kinds
