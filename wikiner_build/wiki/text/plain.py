"""Cuts plain documents as articles are cut, and keeps each token's place in the original."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_high
from unicodedata import category

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, expand, matching, offsets_of, to_numpy
from wikiner_build.wiki.text.articles import MARGIN, Articles, articles_from
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.sentences import KEPT_FLAWS, MAX_SENTENCE_TOKENS, Flaw
from wikiner_build.wiki.wikitext import Prose
from wikiner_build.wiki.wikitext.characters import with_plain_spaces

_LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # those of `str.splitlines`
_BLANKS = [*range(33), *range(0x7F, 0xA1), 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029]
_BLANKS += [0x202F, 0x205F, 0x3000, 0xFEFF]
_ODD_SPACE = re.compile(f"[{''.join(chr(c) for c in _BLANKS if chr(c) not in _LINE_ENDS + ' ')}]")
# Soft hyphens, direction marks and the like: what an article loses even inside a word.
_SIGNS = "a".join(map(chr, range(0xA1, 0x2070)))
_KEPT = with_plain_spaces(f"\n{_SIGNS}\n".encode()).decode()
_UNSEEN = {ord(sign) for sign in set(_SIGNS) - set(_KEPT)} - set(_BLANKS)
_UNSEEN |= {0xFE0E, 0xFE0F}  # an emoji's style, which would become the next word's first letter
_UNSEEN_SIGN = re.compile(f"[{''.join(map(chr, _UNSEEN))}]")
_IS_VISIBLE = ~np.isin(np.arange(max(_BLANKS) + 2), [*_BLANKS, *_UNSEEN])
_LIGATURE = "[\ufb00-\ufb06]"  # in text that was copied from a PDF
_WRAP_WIDTHS = range(40, 133)
_FULL_LINE = 0.8  # of the width, with the next word
_TOO_LONG = 0.1  # of the lines of a wrapped document may be


@dataclass
class CutDocuments:
    articles: Articles  # every sentence is kept but the margin after each document
    starts: Ints  # per token: code points of its document
    ends: Ints


def cut_documents(texts: Sequence[str], segment: Segmenter) -> CutDocuments:
    """Tokens are spelt as in articles, so one may differ in length from its place."""
    paragraphs = (_paragraphs(text, segment.rules.spaces_between_words) for text in texts)
    prose = [Prose(own, [0] * len(own)) for own in paragraphs]
    articles = _with_all_sentences(articles_from(prose, segment, capitalise_titles=False))
    whole = "".join(text + MARGIN for text in texts).encode("utf-32-le")
    visible = np.flatnonzero(_IS_VISIBLE.take(np.frombuffer(whole, np.uint32), mode="clip"))
    bounds = offsets_of(to_numpy(pc.utf8_length(articles.vocabulary)).take(articles.words))
    sizes = np.array([len(text) + len(MARGIN) for text in texts], np.int64)
    first = np.repeat(offsets_of(sizes)[:-1], np.diff(articles.token_offsets))
    spellings = (pc.utf8_normalize(articles.vocabulary, form) for form in ("NFKC", "NFC"))
    composed = articles.respelt(pc.if_else(matching(articles.vocabulary, _LIGATURE), *spellings))
    return CutDocuments(composed, visible[bounds[:-1]] - first, visible[bounds[1:] - 1] + 1 - first)


def _paragraphs(text: str, spaced: bool) -> list[str]:
    """A line is a paragraph, unless the document is wrapped at a fixed width."""
    if not text.isascii():
        text = _UNSEEN_SIGN.sub("", text)
    text = _ODD_SPACE.sub(" ", text)
    lines = [line.strip(" ") for line in text.splitlines()]
    # How long each line would be with the next word; 0 at the end of a paragraph.
    reach = [len(a) + len(b.partition(" ")[0]) if a and b else 0 for a, b in pairwise(lines)]
    if width := _wrap_width(lines, reach, spaced):
        ends = [" " if own >= _FULL_LINE * width else "\n" for own in reach]
        lines = "".join(map(str.__add__, lines, [*ends, ""])).split("\n")
    return [line for line in lines if line]


def _wrap_width(lines: list[str], reach: list[int], spaced: bool) -> int:
    """0 unless most lines are full, and many of those end in mid-sentence."""
    if not any(reach):
        return 0
    usual = median_high(filter(None, reach))
    width = max(size for size in map(len, lines) if _FULL_LINE * size <= usual)
    too_long = sum(len(line) > width for line in lines)  # addresses, or rows of a table
    if width not in _WRAP_WIDTHS or too_long > 1 + _TOO_LONG * len(lines):
        return 0
    fitting = [n for n, own in enumerate(reach) if own and len(lines[n]) <= width]
    full = [n for n in fitting if reach[n] >= _FULL_LINE * width]
    goes_on = sum(_goes_on(lines[n][-1], lines[n + 1][0], spaced) for n in full)
    return min(width, usual) if 4 * goes_on > len(full) >= len(fitting) / 2 else 0


def _goes_on(last: str, first: str, spaced: bool) -> bool:
    """Without capitals, only the want of punctuation tells that a sentence does not end."""
    return first.islower() or (spaced and category(first) == "Lo" and category(last)[0] in "LM")


def _with_all_sentences(articles: Articles) -> Articles:
    """A user's text is never dropped: what is no sentence counts as an unfinished one."""
    offsets, flaws = articles.sentence_offsets, articles.sentence_flaw.copy()
    is_text = articles.paragraph_section[articles.sentence_paragraph] >= 0
    flaws[is_text & ~np.isin(flaws, KEPT_FLAWS)] = Flaw.UNFINISHED
    pieces = -(-np.diff(offsets) // MAX_SENTENCE_TOKENS)
    sentence, piece = expand(np.zeros_like(pieces), pieces)
    starts = offsets[sentence] + piece * MAX_SENTENCE_TOKENS
    return replace(
        articles,
        sentence_offsets=np.append(starts, offsets[-1]).astype(offsets.dtype),
        sentence_paragraph=articles.sentence_paragraph[sentence],
        sentence_flaw=flaws[sentence],
    )
