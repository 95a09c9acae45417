"""What the spelling of a name says of its class, in any language and script.

Names are borrowed between languages, so a model of English titles knows something of most, once
they are written in Latin letters. `scripts/spelling_model.py` makes its weights.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from wikiner_build.base.columnar.arrays import Floats, Ints
from wikiner_build.base.records import CLASSES
from wikiner_build.labelling.learning.gazetteer import gazetteer_key
from wikiner_build.labelling.learning.weights import Weights, slots_of, softmax
from wikiner_build.tables import shipped

WEIGHTS = shipped("mappings") / "spelling.npz"
CLASS_NAMES = [coarse.name for coarse in CLASSES]
_LETTERS = 26  # of a longer name, the middle is left out
_LONGEST_NGRAM = 5


def spelling_features(names: Sequence[str]) -> Ints:
    """A row of slots for each name: its romanised letter n-grams, and its shape."""
    spelt = (f"^{gazetteer_key(name)}$" for name in names)
    cut = [s if len(s) <= _LETTERS else s[: _LETTERS // 2] + s[-_LETTERS // 2 :] for s in spelt]
    letters = np.array(cut, f"S{_LETTERS}").view(np.uint8).reshape(len(cut), _LETTERS)
    ngrams, columns = letters.astype(np.uint64), []
    for last in range(1, _LONGEST_NGRAM):
        ngrams = ngrams[:, :-1] << np.uint64(8) | letters[:, last:]
        columns.append(slots_of("letters", ngrams, letters[:, last:] > 0))
    shapes = np.array([min(name.count(" "), 4) << 1 | name.isupper() for name in names], np.int64)
    return np.concatenate([*columns, slots_of("words", shapes)[:, None]], axis=1)


def class_by_spelling(names: Sequence[str]) -> Floats:
    """For each name the probabilities of PER, ORG, LOC and MISC, if it is a name at all."""
    return softmax(_weights().scores(spelling_features(names)))


@cache
def _weights() -> Weights:
    return Weights.load(WEIGHTS, CLASS_NAMES)
