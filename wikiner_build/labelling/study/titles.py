"""Learns how titles differ from names in the text: commas, and marks of stress or vowels."""

import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import matching
from wikiner_build.base.titles import without_qualifier
from wikiner_build.labelling.study.sample import Sample, Tables
from wikiner_build.labelling.types.phrases import load_grammar
from wikiner_build.labelling.words.inflections import TABLE
from wikiner_build.labelling.words.naming import SURNAME_FIRST

_SURNAME_SHARE = 0.25  # of the titles with a comma; the setting makes a person of each
_LEAST_REGIONS = 5


def learn_title_forms(sample: Sample) -> Tables:
    marks = _optional_marks(sample)
    settings = _comma_settings(sample, str.maketrans(dict.fromkeys(marks)))
    return {
        TABLE: [{"written": mark, "stem": "", "where": "anywhere"} for mark in marks],
        "types/grammar.tsv": [{"role": "setting", "words": setting} for setting in settings],
    }


def _optional_marks(sample: Sample) -> list[str]:
    """The combining marks that the text puts on words of titles, more than titles have them."""
    vocabulary, titles = sample.articles.vocabulary, " ".join(sample.titles)
    words = set(titles.replace(",", " ").split())
    added: Counter[str] = Counter()
    for word in vocabulary.filter(matching(vocabulary, r"\p{Mn}")).tolist():
        marks = dict.fromkeys(sign for sign in word if unicodedata.combining(sign))
        if word not in words and word.translate(str.maketrans(marks)) in words:
            added.update(list(marks))
    return sorted(mark for mark, count in added.items() if count > 2 * titles.count(mark))


def _comma_settings(sample: Sample, unmarked: dict[int, None]) -> list[str]:
    """Compares titles with a comma with the bold names of their pages and with their anchors."""
    if load_grammar(sample.site.language, replace(sample.mappings, learnt_folder=None))["setting"]:
        return []
    articles = sample.articles
    pages = pa.array(sample.titles, pa.string()).take(articles.article_at(articles.bold_start))
    targets = articles.targets.cast(pa.string()).take(articles.link_target)
    titles = without_qualifier(pa.concat_arrays([pages, targets]))
    comma = matching(titles, SURNAME_FIRST)
    starts = np.append(articles.bold_start, articles.link_start)[comma]
    ends = np.append(articles.bold_end, articles.link_end)[comma]
    names = articles.span_texts(starts, ends).tolist()
    turned, shortened = set(), set()
    for title, name in zip(titles.filter(comma).tolist(), names, strict=True):
        (first, second), name = title.split(", "), name.translate(unmarked)
        if name.endswith(f" {first}") and name[0] == second[0]:
            turned.add(title)
        elif name == first:
            shortened.add(title)
    shortened -= turned
    if len(turned) > max(2 * len(shortened), len(titles.filter(comma).unique()) * _SURNAME_SHARE):
        return ["surname first"]
    regions = len(shortened) >= max(_LEAST_REGIONS, 2 * len(turned))
    return ["comma before region"] if regions else []
