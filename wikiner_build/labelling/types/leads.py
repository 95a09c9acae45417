"""What the opening of each article shows: its first sentence, its pronouns, its own name."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, among, appended, expand, find, to_numpy
from wikiner_build.labelling.types.phrases import Grammar
from wikiner_build.wiki.text.articles import Articles

_OPENING_TOKENS = 300
_NAME_WITHIN_TOKENS = 40
_SENTENCE_TOKENS = 60


class Lead(NamedTuple):
    before: str  # the word before the name, in lower case
    name: str  # the first bold span, if it comes early
    opens_sentence: bool
    italic: bool
    rest: str  # of the name's sentence, or else the whole first one
    lower: int  # how often the name's last word is written in lower case
    capitalised: int  # and with a capital, inside a sentence
    male: int  # pronouns
    female: int


def read_leads(articles: Articles, titles: list[str], grammar: Grammar) -> Iterator[Lead]:
    """One for each article. A title, without its qualifier, stands in for a missing bold name."""
    sentences, offsets = articles.sentence_offsets, articles.token_offsets
    start, end = offsets[:-1], offsets[1:]
    bold = np.searchsorted(articles.bold_start, start)
    name_start = appended(articles.bold_start, offsets[-1])[bold]
    named = name_start < np.minimum(end, start + _NAME_WITHIN_TOKENS)
    name_start = np.where(named, name_start, start)
    name_end = np.where(named, appended(articles.bold_end, 0)[bold], start)
    following = np.searchsorted(sentences, name_start, "right")
    opens = sentences[following - 1] == name_start
    sentence_end = np.minimum(appended(sentences, offsets[-1])[following], end)
    rest_end = np.clip(sentence_end, name_end, name_end + _SENTENCE_TOKENS)

    names = articles.span_texts(name_start, name_end).to_pylist()
    keys = [(name or title).rpartition(" ")[2] for name, title in zip(names, titles, strict=True)]
    columns = (
        pc.utf8_lower(articles.span_texts(name_start - ~opens, name_start)).to_pylist(),
        names,
        opens.tolist(),
        (named & (find(articles.italic_start, name_start) >= 0)).tolist(),
        articles.span_texts(name_end, rest_end).to_pylist(),
        *_count_words(articles, start, np.minimum(end, start + _OPENING_TOKENS), keys, grammar),
    )
    return map(Lead._make, zip(*columns, strict=True))


def _count_words(
    articles: Articles, start: Ints, end: Ints, keys: list[str], grammar: Grammar
) -> list[list[int]]:
    lower = [key.lower() for key in keys]
    pronouns = [
        [form for word in grammar[role] for form in (word, word.capitalize())]
        for role in ("male pronoun", "female pronoun")
    ]
    sought = pa.array([*lower, *map(str.capitalize, lower), *pronouns[0], *pronouns[1]], "string")
    encoded = sought.dictionary_encode()
    code_of_word = pc.index_in(articles.vocabulary, encoded.dictionary).fill_null(-1)
    article, token = expand(start, end)
    code = to_numpy(code_of_word)[articles.words[token]]
    kept = np.flatnonzero(code >= 0)
    article, token, code = article[kept], token[kept], code[kept]
    own = to_numpy(encoded.indices)
    inside = find(articles.sentence_offsets, token) < 0
    found = (
        (code == own[article]) & inside,
        (code == own[article + len(keys)]) & inside,
        *(among(encoded.dictionary, words)[code] for words in pronouns),
    )
    return [np.bincount(article[hits], minlength=len(keys)).tolist() for hits in found]
