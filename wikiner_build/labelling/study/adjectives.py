"""Tells the adjectives of nation from the case forms of countries' names."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import among, to_numpy
from wikiner_build.labelling.learning.gazetteer import cldr_locale
from wikiner_build.labelling.study.forms import Change, Forms

_LEAST_COUNTRIES = 3
_COMMON_WORDS, _CASE_SHARE = 1500, 0.03  # of them take a case ending too
_PREPOSITIONS, _LEAST_SHARE = 2, 0.15  # of the uses of countries follow them
_LEAST_EXPECTED = 2.5  # uses after them, were the word a place
_LIKE_A_PLACE = 0.35  # times as often after a preposition as a country is


class Adjectives:
    """A case ending is found on common nouns too, and another spelling stands where places do."""

    def __init__(self, forms: Forms, language: str) -> None:
        self._forms = forms
        self.countries: dict[str, str] = {}  # by their adjectives
        self.changes: list[Change] = []
        if not (locale := cldr_locale(language)):
            return
        countries = {name for name in locale.territories.values() if name[:1].isupper()}
        small = np.flatnonzero(to_numpy(pc.utf8_is_lower(forms.vocabulary)))
        small = small[np.argsort(-forms.uses[small], kind="stable")]
        lowercase = forms.vocabulary.take(small).tolist()
        self._lowercase = set(lowercase)
        self._common = [word for word in lowercase if len(word) > 3][:_COMMON_WORDS]

        derived: dict[Change, dict[str, str]] = defaultdict(dict)
        for change, pairs in (*forms.unlinked.items(), *forms.linked.items()):
            if change.where == "end" and change.written.isalpha():
                derived[change] |= {f: base for f, base in pairs.items() if base in countries}
        anchors = {
            anchor: title
            for anchor, title in forms.links
            if title in countries and anchor.isalpha() and anchor.istitle()
            if anchor[:2] == title[:2] and anchor not in title.replace("-", " ").split()
        }
        self._before = self._words_before(countries.union(anchors, *derived.values()))
        before = sum((self._before[name] for name in sorted(countries)), Counter[str]())
        prepositions = [word for word, _ in before.most_common() if word.islower()]
        self._prepositions = prepositions[:_PREPOSITIONS]
        self._usual = self._after_prepositions(countries)
        if self._usual < _LEAST_SHARE:
            return

        for change, pairs in derived.items():
            regular = len(pairs) >= _LEAST_COUNTRIES and not self._is_case(change)
            if regular and self._is_no_place(pairs):
                self.changes.append(change)
                self.countries |= {f: c for f, c in pairs.items() if self._is_no_place([f], 0)}
        cases = tuple(c.written for c in forms.inflections if c.written and self._is_case(c))
        for anchor, title in anchors.items():
            if not anchor.endswith(cases) and self._is_no_place([anchor]):
                self.countries[anchor] = title
        # One that a table's endings join to a country would make an adjective of that too.
        stems = set(forms.stemmer.stems(pa.array(countries, pa.string())).tolist())
        found = forms.stemmer.stems(pa.array(list(self.countries), pa.string())).tolist()
        pairs_found = zip(self.countries.items(), found, strict=True)
        self.countries = dict(pair for pair, stem in pairs_found if stem not in stems)

    def _words_before(self, words: set[str]) -> dict[str, Counter[str]]:
        tokens, vocabulary = self._forms.articles.words, self._forms.vocabulary
        at = np.flatnonzero(among(vocabulary, words)[tokens])
        before: dict[str, Counter[str]] = defaultdict(Counter)
        pairs = (vocabulary.take(tokens[places]).tolist() for places in (at, at - 1))
        for word, previous in zip(*pairs, strict=True):
            before[word][previous] += 1
        return before

    def _after_prepositions(self, words: Iterable[str]) -> float:
        contexts = [self._before[word] for word in words]
        after = sum(before[word] for before in contexts for word in self._prepositions)
        return after / max(sum(before.total() for before in contexts), 1)

    def _is_no_place(self, words: Iterable[str], least_expected: float = _LEAST_EXPECTED) -> bool:
        used = sum(self._before[word].total() for word in words) * self._usual >= least_expected
        return used and self._after_prepositions(words) < self._usual * _LIKE_A_PLACE

    def _is_case(self, change: Change) -> bool:
        roots = [w.removesuffix(change.base) for w in self._common if w.endswith(change.base)]
        inflected = sum(root + change.written in self._lowercase for root in roots)
        return change.where == "end" and inflected > max(len(roots) * _CASE_SHARE, 1)
