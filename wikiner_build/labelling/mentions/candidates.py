"""The spans that may be a name. None starts or ends inside a run of capitalised words, except
after a title, so a match inside a longer name is never proposed."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    count_in,
    covered,
    places_of,
    rows_of,
    run_starts,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.corpus.mentions import MentionKind
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.runs import Spans, after_last_title, chunks
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

MAX_NAME_TOKENS = 20
_MAX_JOINS = 3
_MAX_GAP = 3


class Form(IntEnum):
    """If a span has several, the first counts."""

    WORK = 0  # in italics or quotes, and capitalised like a title
    RUN = 1
    AFTER_TITLE = 2
    WIDENED = 3  # by a number, or by the sentence's first word
    JOINED = 4  # several runs, with small words or punctuation between
    WITH_NOUN = 5  # "Tang dynasty"
    FIRST_WORD = 6  # an ordinary word that starts a sentence
    BOLD = 7
    UNCAPITALISED = 8  # like a linked name that has no capital: "k.d. lang"


@dataclass
class Candidates:
    start: Ints
    end: Ints
    form: Ints
    key: Keys
    article: Ints

    @staticmethod
    def of(text: ShardTokens, start: Ints, end: Ints, form: Ints) -> "Candidates":
        return Candidates(start, end, form, text.keys(start, end), text.articles.article_at(start))

    @property
    def is_work(self) -> Bools:
        return np.equal(self.form, Form.WORK)

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Ints | Bools) -> "Candidates":
        return Candidates(**rows_of(vars(self), rows))


def find_candidates(text: ShardTokens, links: Mentions, works: bool) -> Candidates:
    """The spans outside the editors' links, sorted by start."""
    articles, linked = text.articles, links.tokens(text.size)
    titles = work_titles(text, linked) if works else (np.zeros(0, np.int64), np.zeros(0, np.int64))
    closed = np.concatenate([linked | covered(text.size, *titles), np.ones(2, bool)])
    start, end = chunks(text, -closed[: text.size].astype(np.int8))
    spans: list[tuple[Ints, Ints, Form]] = [
        (titles[0], titles[1], Form.WORK),
        (start, end, Form.RUN),
    ]
    after = after_last_title(text, start, end)
    spans.append((after[after > start], end[after > start], Form.AFTER_TITLE))

    capitals = text.where(Is.CAPITAL)
    ordinary = capitals[~text.name_like[capitals] & ~closed[capitals]]
    lone = ~text.has(ordinary, Is.FUNCTION | Is.MONTH | Is.WEEKDAY) | text.has(
        ordinary, Is.GIVEN_NAME
    )
    lone &= ~text.name_like[ordinary + 1] & ~text.goes_on(ordinary + 1, Is.NUMBER)
    spans.append((ordinary[lone], ordinary[lone] + 1, Form.FIRST_WORD))

    wider = text.follows(start, Is.CAPITAL | Is.NUMBER) & ~closed[start - 1]
    spans.append((start[wider] - 1, end[wider], Form.WIDENED))
    free = ~closed[end] & ~text.has(end, Is.FIRST)
    numbered = free & (text.has(end, Is.NUMBER | Is.EXCLAMATION | Is.MONTH | Is.WEEKDAY))
    spans.append((start[numbered], end[numbered] + 1, Form.WIDENED))
    hyphened = (
        free & text.attached(end, Is.HYPHEN) & text.attached(end + 1, Is.LOWERCASE | Is.NUMBER)
    )
    hyphened &= ~closed[end + 1]
    spans.append((start[hyphened], end[hyphened] + 2, Form.WIDENED))
    with_noun = free & text.has(end, Is.LOWERCASE) & ~text.has(end, Is.LINKER | Is.POSSESSIVE)
    spans.append((start[with_noun], end[with_noun] + 1, Form.WITH_NOUN))

    # "Battle of Kursk" may start a sentence, so ordinary first words join too.
    heads = ordinary[~text.name_like[ordinary + 1] & text.has(ordinary + 1, Is.LINKER)]
    order = np.argsort(np.concatenate([start, heads]), kind="stable")
    start, end, wider = (
        np.concatenate(pair)[order]
        for pair in ((start, heads), (end, heads + 1), (wider, np.zeros(len(heads), bool)))
    )
    joinable = np.concatenate([_only_glue(text, end[:-1], start[1:], closed), np.zeros(1, bool)])
    first = np.flatnonzero(joinable[: len(start)])
    for joins in range(1, _MAX_JOINS + 1):
        spans.append((start[first], end[first + joins], Form.JOINED))
        spans.append(
            (start[first[wider[first]]] - 1, end[first[wider[first]] + joins], Form.JOINED)
        )
        first = first[joinable[first + joins]]

    bold = _inside_one_sentence(text, articles.bold_start, articles.bold_end, linked)
    spans.append((*bold, Form.BOLD))
    spans.append((*_uncapitalised(text, links, linked), Form.UNCAPITALISED))
    form = np.repeat([form for *_, form in spans], [len(span[0]) for span in spans])
    start, end = (np.concatenate([span[side] for span in spans]) for side in (0, 1))
    short = end - start <= MAX_NAME_TOKENS
    packed = np.sort((start.astype(np.int64) << 9 | (end - start) << 4 | form)[short])
    packed = packed[run_starts(packed >> 4)]
    return Candidates.of(
        text, packed >> 9, (packed >> 9) + (packed >> 4 & 31), (packed & 15).astype(np.int8)
    )


def _uncapitalised(text: ShardTokens, links: Mentions, linked: Bools) -> Spans:
    names = links[
        (links.kind == MentionKind.NAME) & ~text.has(links.start, Is.CAPITAL | Is.PARTICLE)
    ]
    names = names[text.count(Is.CAPITAL, names.start, names.end) == 0]
    names = names[
        (text.count(Is.LOWERCASE, names.start, names.end) > 0)
        | ~text.has(names.start, Is.YEAR | Is.DAY | Is.PUNCTUATION)
    ]
    opens = np.zeros(len(text.articles.vocabulary), bool)
    opens[text.words(names.start)] = True
    starts = places_of(opens, text.articles.words)
    firsts, uses = (
        pair_keys(text.articles.article_at(at), text.words(at)) for at in (names.start, starts)
    )
    name = KeySet(firsts).find(uses)
    starts, name = starts[name >= 0], name[name >= 0]
    ends = np.minimum(starts + (names.end - names.start)[name], text.size)
    return _inside_one_sentence(text, starts, ends, linked)


def _only_glue(text: ShardTokens, starts: Ints, ends: Ints, closed: Bools) -> Bools:
    glue = Is.LINKER | Is.COMMA | Is.COLON | Is.POSSESSIVE | Is.NUMBER | Is.DASH | Is.AMPERSAND
    joinable = (ends - starts <= _MAX_GAP) & ~text.has(ends, Is.FIRST)
    for step in range(_MAX_GAP):
        at = np.minimum(starts + step, ends)
        joinable &= (at == ends) | text.goes_on(at, glue) & ~closed[at]
    return joinable


def _inside_one_sentence(text: ShardTokens, starts: Ints, ends: Ints, linked: Bools) -> Spans:
    fits = (starts < ends) & (ends - starts <= MAX_NAME_TOKENS)
    starts, ends = starts[fits], ends[fits]
    fits = (count_in(linked, starts, ends) == 0) & (text.count(Is.FIRST, starts + 1, ends) == 0)
    return starts[fits], ends[fits]


def work_titles(text: ShardTokens, linked: Bools) -> Spans:
    """Italic and quoted spans whose words have capitals as those of a title do."""
    quotes = text.where(Is.QUOTE)
    opens = (text.has(quotes, Is.SPACED) | text.has(quotes - 1, Is.OPEN)) & ~text.has(
        quotes + 1, Is.SPACED
    )
    paired = opens[:-1] & ~text.has(quotes[1:], Is.SPACED)
    opening, closing = quotes[:-1][paired], quotes[1:][paired]
    nickname = text.name_like[opening - 1] & text.name_like[closing + 1] & (closing - opening == 2)
    quoted = opening[~nickname] + 1, closing[~nickname]
    starts, ends = [], []
    taken = linked
    for start, end in ((text.articles.italic_start, text.articles.italic_end), quoted):
        start, end = _inside_one_sentence(text, start, end, taken)
        start = start + text.has(start, Is.QUOTE)
        for trailing in (Is.QUOTE, Is.COMMA | Is.STOP | Is.COLON):
            end = end - text.has(end - 1, trailing)
        end = end - text.attached(end - 1, Is.POSSESSIVE) * text.goes_on(end, Is.LOWERCASE)
        start, end = start[start < end], end[start < end]
        capitals = text.count(Is.CAPITAL, start, end)
        # A foreign title has small words too, but not this language's.
        unless = Is.CAPITAL | Is.LINKER | Is.PARTICLE | Is.POSSESSIVE | Is.CLITIC
        small = text.count(Is.FREQUENT, start, end, unless)
        titled = text.has(start, Is.CAPITAL | Is.NUMBER | Is.OPEN) & (
            capitals > 2 * small
        ) | text.has(start, Is.CAPITAL) & text.italic[start] & (capitals > small)
        titled &= ~text.has(end - 1, Is.LINKER) & (text.count(Is.QUOTE, start, end) == 0)
        titled &= (
            (end - start > 1)
            | text.name_like[start] & ~text.has(start, Is.NO_NAME)
            | ~text.has(start, Is.FUNCTION | Is.NO_NAME) & ~text.has(start - 2, Is.COMMA | Is.COLON)
        )
        start, end = start[titled], end[titled]
        apart = np.concatenate([np.ones(min(len(start), 1), bool), start[1:] >= end[:-1]])
        starts.append(start[apart])
        ends.append(end[apart])
        taken = taken | covered(text.size, starts[-1], ends[-1])
    return np.concatenate(starts), np.concatenate(ends)
