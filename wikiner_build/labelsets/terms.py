"""Finds the terms of labelled concepts where the build has made no mention of them.

The build restores "rock" only where it is sure. Elsewhere the word may still be the genre, and must
not teach `O`.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Ints,
    count_in,
    covered,
    expand,
    owners,
    places_of,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, name_keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, contains
from wikiner_build.base.titles import without_qualifier
from wikiner_build.corpus.flat import Flat, codes_of, list_offsets
from wikiner_build.labelsets.verdicts import NO_LABEL

_LONGEST = 5  # tokens


def _signs(label: Ints, entities: Keys) -> Keys:
    return np.where(label >= 0, (label + 1).astype(np.uint64), entities)


class Terms:
    """A term counts in the articles that have its sign: its label, or else its doubtful entity."""

    def __init__(self, parts: Iterable[tuple[pa.Table, Ints]]) -> None:
        """Each part has concepts, with their `title` and `terms`, and the verdict on each."""
        texts, signs = [pa.array([], pa.string())], [np.zeros(0, np.uint64)]
        for rows, label in parts:
            rows, label = rows.filter(label != NO_LABEL), label[label != NO_LABEL]
            titles, terms = (rows[name].combine_chunks() for name in ("title", "terms"))
            own, bare = _signs(label, string_keys(titles)), without_qualifier(titles)
            # Wikipedia gives the bare title to a word's main sense, which any article may have.
            is_main = to_numpy(pc.equal(titles, bare)) & (label >= 0)
            texts += [pc.utf8_lower(bare), terms.flatten().cast(pa.string())]
            signs += [own * ~is_main, own[owners(list_offsets(terms))]]
        self._signs = np.concatenate(signs)
        order = np.argsort(self._signs, kind="stable")  # so that a main sense is found first
        terms, self._signs = pa.concat_arrays(texts).take(order), self._signs[order]
        self._keys = KeySet(name_keys(terms))
        self._first_words = KeySet(string_keys(pc.replace_substring_regex(terms, "[ -].*", "")))

    def strays(self, flat: Flat, label: Ints) -> Ints:
        """Their tokens. `label` is the verdict on each mention."""
        if not len(self._signs):
            return np.zeros(0, np.int64)
        words = pc.utf8_lower(flat.vocabulary)
        spans = JoinedKeys(name_keys(words), to_numpy(pc.binary_length(words)), flat.words)
        at = places_of(self._first_words.has(string_keys(words)), flat.words)
        taken = covered(len(flat.words), flat.start, flat.end)
        at = at[~taken[at]]
        sentence = np.searchsorted(flat.offsets, at, "right") - 1
        use, end = expand(at + 1, np.minimum(at + _LONGEST, flat.offsets[sentence + 1]) + 1)
        term = self._keys.find(spans.of(at[use], end))
        use, end, term = use[term >= 0], end[term >= 0], term[term >= 0]
        article = to_numpy(flat.rows["article_id"])
        entity, judged = flat.field("entity"), label != NO_LABEL
        signs = _signs(label, take_or(string_keys(entity.dictionary), codes_of(entity), 0))
        present = pair_keys(article[flat.sentence[judged]], signs[judged])
        stray = contains(present, pair_keys(article[sentence[use]], self._signs[term]))
        stray |= self._signs[term] == 0
        stray &= count_in(taken, at[use], end) == 0
        return expand(at[use[stray]], end[stray])[1]
