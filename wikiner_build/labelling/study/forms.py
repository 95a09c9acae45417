"""The words of a sample's titles, and the other forms that anchors and text give them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import matching, to_numpy
from wikiner_build.labelling.study.sample import Sample
from wikiner_build.labelling.words.inflections import LEAST_STEM, Stemmer, load_inflections
from wikiner_build.labelling.words.naming import Naming

_NAME = r"[\p{Lu}\p{Lo}\x{10D0}-\x{10FF}][\pL\pM]*"  # Unicode calls Georgian lowercase
_FORM = rf"^\p{{Ll}}{{0,2}}{_NAME}$"
_MOST_WORDS = 40_000
_LONGEST_ENDING, _LONGEST_START, _LONGEST_DROPPED = 7, 3, 3
_LEAST_ROOT, _LEAST_TAIL = 4, 5  # letters in common; shorter words are often alike by chance

# What makes a change an inflection: its distinct forms in anchors, or else in the text, and the
# share of them that titles have too, as they have "Anna" beside "Ann".
_LEAST_LINKED, _LINKED_SHARE, _NAMES_IF_LINKED = 5, 0.15, 0.3
_LEAST_UNLINKED, _UNLINKED_PER_WORD, _NAMES_IF_UNLINKED = 12, 1 / 1500, 0.1


class Change(NamedTuple):
    """The letters that a form has in place of those of its base."""

    where: str
    written: str
    base: str


Pairs = dict[Change, dict[str, str]]  # each form, with its base


class Forms:
    def __init__(self, sample: Sample) -> None:
        self.articles, language = sample.articles, sample.site.language
        self.stemmer = Stemmer(load_inflections(language, sample.mappings))
        self._plain, self._names = self.stemmer.plain, Naming(language, sample.mappings).names
        self._pages, self._redirects = sample.titles, sample.redirects
        self.vocabulary = self._plain(self.articles.vocabulary.cast(pa.string()))
        self.uses = np.bincount(self.articles.words, minlength=len(self.vocabulary))

    @cached_property
    def words(self) -> Counter[str]:
        """The uses of the most frequent words that may be in names."""
        ordinary = pc.is_in(pc.utf8_lower(self.vocabulary), self.vocabulary.filter(self.uses > 1))
        ordinary = to_numpy(ordinary) & matching(self.vocabulary, r"^\p{Lu}")
        at = np.flatnonzero(matching(self.vocabulary, _FORM) & ~ordinary)
        at = at[np.argsort(-self.uses[at], kind="stable")[:_MOST_WORDS]]
        counts: Counter[str] = Counter()
        words = self.vocabulary.take(at).tolist()
        for word, uses in zip(words, self.uses[at].tolist(), strict=True):
            counts[word] += uses
        return counts

    @cached_property
    def titles(self) -> Counter[str]:
        """The titles of one or two words of names, by their links. A page counts as many."""
        articles = self.articles
        linked = np.append(articles.link_target, articles.out_link_target)
        counts = np.bincount(linked, minlength=len(articles.targets))
        counts = np.append(counts, np.full(len(self._pages), 1000))
        names = self._as_names(articles.targets.tolist() + self._pages)
        short = matching(names, rf"^{_NAME}( {_NAME})?$")
        titles: Counter[str] = Counter()
        for name, count in zip(names.filter(short).tolist(), counts[short].tolist(), strict=True):
            if name not in self._redirects:
                titles[name] += count
        return titles

    @cached_property
    def bases(self) -> set[str]:
        return {word for title in self.titles for word in title.split()}

    @cached_property
    def links(self) -> list[tuple[str, str]]:
        """Each distinct anchor that may start a name, with the other title that it leads to."""
        articles = self.articles
        anchors = self._plain(articles.span_texts(articles.link_start, articles.link_end))
        targets = [self._redirects.get(title, title) for title in articles.targets.tolist()]
        titles = self._as_names(targets).take(articles.link_target)
        piped = to_numpy(pc.not_equal(anchors, titles)) & matching(anchors, rf"^\pL?\pL?{_NAME}")
        pairs = zip(anchors.filter(piped).tolist(), titles.filter(piped).tolist(), strict=True)
        return list(dict.fromkeys(pairs))

    @cached_property
    def linked(self) -> Pairs:
        """How the words of anchors differ from those of their titles."""
        pairs: Pairs = defaultdict(dict)
        for anchor, title in self.links:
            forms, bases = anchor.split(), title.replace(",", "").split()
            if len(forms) == len(bases) or len(forms) == 1:
                for form, base in zip(reversed(forms), reversed(bases), strict=False):
                    known = form in self.words and (base in self.bases or base in self.words)
                    if known and (change := change_between(form, base)):
                        pairs[change][form] = base
        return dict(pairs)

    @cached_property
    def unlinked(self) -> Pairs:
        """How words of the text extend those of titles, or start otherwise."""
        tails = defaultdict(list)
        for base in sorted(self.bases):
            for size in range(min(_LONGEST_START, len(base) - _LEAST_TAIL) + 1):
                tails[base[size:]].append(base)
        replaced = defaultdict(list)
        for change, forms in self.linked.items():
            if change.where == "end" and change.written and change.base and len(forms) > 2:
                replaced[change.written].append(change.base)

        def alike(form: str) -> Iterator[tuple[Change, str]]:
            for size in range(1, min(_LONGEST_ENDING, len(form) - _LEAST_ROOT) + 1):
                root, ending = form[:-size], form[-size:]
                for dropped in ("", *replaced.get(ending, ())):
                    if root + dropped in self.bases:
                        yield Change("end", ending, dropped), root + dropped
            for size in range(_LONGEST_START + 1):
                for base in tails.get(form[size:], ()):
                    if base[0] != form[0] and (change := change_between(form, base)):
                        yield change, base

        pairs: Pairs = defaultdict(dict)
        for form in self.words:
            for change, base in alike(form):
                pairs[change][form] = base
        return dict(pairs)

    @cached_property
    def inflections(self) -> list[Change]:
        """The changes that make forms of names, and seldom other names; the commonest first."""
        linked, unlinked = self.linked, self.unlinked
        sizes = {c: (len(linked.get(c, ())), len(unlinked.get(c, ()))) for c in linked | unlinked}
        commonest = sorted(sizes, key=lambda change: -sum(sizes[change]))
        in_links, in_text = np.sum([(0, 1), *(sizes[c] for c in commonest[:10])], axis=0)
        enough = max(_LEAST_UNLINKED, len(self.words) * _UNLINKED_PER_WORD)

        def inflects(change: Change) -> bool:
            links, words = sizes[change]
            names = len(self.bases.intersection(unlinked.get(change, ())))
            if links >= max(_LEAST_LINKED, words * _LINKED_SHARE):
                return names <= words * _NAMES_IF_LINKED
            # Where editors pipe inflected names, they do not pipe what is derived from a name.
            piped = links + 2 >= words * in_links / in_text * _LINKED_SHARE
            return bool(piped and words >= enough and names + 1 <= words * _NAMES_IF_UNLINKED)

        return list(filter(inflects, commonest))

    def _as_names(self, titles: list[str]) -> pa.Array:
        return self._plain(self._names(pa.array(titles, pa.string())))


def same_letters(*words: str) -> int:
    """How many the words start with."""
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))))


def change_between(form: str, base: str) -> Change | None:
    """None if the words are the same, or too different for forms of one word."""
    root = same_letters(form, base)
    if root >= LEAST_STEM:
        ending, dropped = form[root:], base[root:]
        fits = len(ending) <= _LONGEST_ENDING and len(dropped) <= min(_LONGEST_DROPPED, root - 1)
        return Change("end", ending, dropped) if fits and (ending + dropped) else None
    tail = same_letters(form[::-1], base[::-1])
    starts = form[: len(form) - tail], base[: len(base) - tail]
    # Longer ones on both sides derive other words, as those for a country and for its people.
    shorter, longer = sorted(map(len, starts))
    fits = tail >= LEAST_STEM and shorter <= 1 and 0 < longer <= _LONGEST_START
    return Change("start", *starts) if fits else None
