"""Where a shard's articles, paragraphs and sentences begin."""

from functools import cached_property

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, appended, run_starts
from wikiner_build.wiki.text.articles import Articles


class ArticleLayout:
    def __init__(self, articles: Articles) -> None:
        self._articles = articles
        count = len(articles.paragraph_offsets)
        # Per article, and one more.
        self.first_sentence = np.searchsorted(articles.sentence_article, np.arange(count))
        self.first_token = articles.token_offsets
        in_lead = articles.paragraph_section.take(articles.sentence_paragraph) == 0
        lead = np.bincount(articles.sentence_article[in_lead], minlength=count)
        self.lead_end = articles.sentence_offsets[self.first_sentence + lead]

    def sentence(self, at: Ints) -> Ints:
        return self._articles.token_sentence.take(at)

    def article(self, at: Ints) -> Ints:
        return self._articles.sentence_article.take(self.sentence(at))

    def sentence_start(self, at: Ints) -> Ints:
        return self._articles.sentence_offsets.take(self.sentence(at))

    def paragraph(self, at: Ints) -> Ints:
        return self._articles.sentence_paragraph.take(self.sentence(at))

    def paragraph_start(self, at: Ints) -> Ints:
        return self._paragraph_starts.take(self.paragraph(at))

    def in_lead(self, at: Ints) -> Bools:
        return np.asarray(at < self.lead_end.take(self.article(at)))

    def in_first_sentence(self, at: Ints) -> Bools:
        return np.asarray(self.sentence(at) == self.first_sentence.take(self.article(at)))

    def in_first_paragraph(self, at: Ints) -> Bools:
        first = self.first_token.take(self.article(at))
        return np.asarray(self.paragraph_start(at) == first)

    @cached_property
    def _paragraph_starts(self) -> Ints:
        articles = self._articles
        opens = appended(run_starts(articles.sentence_paragraph), True)
        return articles.sentence_offsets.compress(opens)
