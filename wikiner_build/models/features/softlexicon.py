"""Finds a lexicon's names in sentences, and makes SoftLexicon features of them (Ma et al.)."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, expand, to_numpy
from wikiner_build.base.columnar.keys import JoinedKeys, string_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.models.features.folder import Files, table_of
from wikiner_build.models.features.space import Matrix
from wikiner_build.models.training.data import Block

NAMES = "names.parquet"
LONGEST_NAME = 16  # tokens
# The columns that count a name's uses as no name, and whether each ignores letter case.
OTHER_USES = {"other_uses": False, "other_uses_in_any_case": True}
_BEGIN, _MIDDLE, _END, _WHOLE = _PLACES = range(4)
_SET_WIDTH = len(CLASSES) + 1


class LexiconMatcher:
    """Spaces are ignored, so that `Jean-Paul` as one token matches it as three."""

    def __init__(self, spaced_names: pa.Array, any_case: bool) -> None:
        self._any_case = any_case
        names = Block.of(pc.split_pattern(spaced_names, " "))
        keys, starts, ends = self._keys(names), names.offsets[:-1], names.offsets[1:]
        self._names = KeySet(keys.of(starts, ends))
        name, cut = expand(starts + 1, ends)
        self._beginnings = KeySet(keys.of(starts[name], cut))
        self.first = self._names.first  # for each name, the first that it cannot be told from

    def find(self, text: Block) -> tuple[Ints, Ints, Ints]:
        """The start, end and name of every match. They may overlap."""
        keys, limits = self._keys(text), np.repeat(text.offsets[1:], np.diff(text.offsets))
        starts, found = np.arange(len(text.words)), []
        for length in range(1, LONGEST_NAME + 1):
            runs = keys.of(starts, starts + length)
            names = self._names.find(runs)
            found.append((starts[names >= 0], starts[names >= 0] + length, names[names >= 0]))
            starts = starts[self._beginnings.has(runs) & (starts + length < limits[starts])]
            if not len(starts):
                break
        all_starts, all_ends, all_names = map(np.concatenate, zip(*found, strict=True))
        return all_starts, all_ends, all_names

    def _keys(self, text: Block) -> JoinedKeys:
        words = pc.replace_substring(text.vocabulary, "’", "'")
        words = pc.utf8_lower(words) if self._any_case else words
        return JoinedKeys(string_keys(words), to_numpy(pc.binary_length(words)), text.words)


class SoftLexicon:
    """Four sets for each token: the names that it begins, lies inside, ends, and is.

    A name stands for the share of its uses in which it has each class. A set is the mean of its
    names, weighted by their frequency, and the logarithm of that frequency. All this is done for
    the exact spelling, and again for any letter case.
    """

    width = len(OTHER_USES) * len(_PLACES) * _SET_WIDTH

    def __init__(self, files: Files) -> None:
        table = table_of(files[NAMES])
        by_class = np.stack([to_numpy(table[name]) for name in CLASSES], 1)
        self._views: list[tuple[LexiconMatcher, Matrix]] = []
        for column, any_case in OTHER_USES.items():
            matcher = LexiconMatcher(table["tokens"].chunk(0), any_case)
            counts = np.zeros(by_class.shape, np.int64)
            np.add.at(counts, matcher.first, by_class)
            total = counts.sum(1, keepdims=True)
            shares = counts / (total + to_numpy(table[column])[:, None] + 1)
            self._views.append((matcher, np.hstack([shares * total, total]).astype(np.float32)))

    def features(self, text: Block) -> Matrix:
        """A row for each token."""
        sets = np.zeros((len(text.words), len(self._views), len(_PLACES), _SET_WIDTH), np.float32)
        for view, (matcher, weighted) in enumerate(self._views):
            starts, ends, names = matcher.find(text)
            match, token = expand(starts, ends)
            first, last = token == starts[match], token == ends[match] - 1
            place = np.select([first & last, first, last], [_WHOLE, _BEGIN, _END], _MIDDLE)
            np.add.at(sets[:, view], (token, place), weighted[names[match]])
        sets[..., :-1] /= np.maximum(sets[..., -1:], 1)
        sets[..., -1] = np.log1p(sets[..., -1]) / 10
        return sets.reshape(len(text.words), self.width)
