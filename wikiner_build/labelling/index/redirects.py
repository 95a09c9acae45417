"""Whether a redirect is another name of its target.

Many are not: a musician's name leads to her band, a song's to its album, a victim's to the crime.
So a redirect counts as a name of its target only where spelling, the target's lead or the
knowledge base shows it to be one.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from wikiner_build.base.columnar.arrays import Bools, Ints, matching, offsets_of, to_numpy
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.titles import without_qualifier, without_region
from wikiner_build.kb.names import same_name

_LEAST_SIMILARITY = 65  # percent: "Jamaica" and "Jamayka" have 71, "North" and "South" 60
_SHORT_WORD = 3  # letters: "The", "Inc" and "FC" add nothing to a name


class _Words:
    """The words of several names, without accents."""

    def __init__(self, names: pa.Array) -> None:
        plain = pc.replace_substring_regex(pc.utf8_normalize(names, "NFKD"), r"\p{Mn}", "")
        lists = pc.split_pattern_regex(plain.cast(pa.string()), r"[^\pL\pM\pN]+")
        filled = to_numpy(pc.binary_length(lists.flatten())) > 0
        self._count, self.words = len(names), lists.flatten().filter(filled)
        self.name: Ints = to_numpy(pc.list_parent_indices(lists))[filled]
        self.keys: Keys = pair_keys(self.name, string_keys(pc.utf8_lower(self.words)))
        self.is_lowercase: Bools = to_numpy(pc.utf8_is_lower(self.words))
        self.is_long: Bools = to_numpy(pc.utf8_length(self.words)) > _SHORT_WORD

    def any(self, words: Bools) -> Bools:
        return np.bincount(self.name[words], minlength=self._count) > 0

    def joined(self, words: Bools, letters: int | None = None) -> pa.Array:
        """For each name the chosen words, or their first letters, as one lowercase string."""
        offsets = offsets_of(np.bincount(self.name[words], minlength=self._count))
        parts = pc.utf8_slice_codeunits(pc.utf8_lower(self.words.filter(words)), 0, letters)
        return pc.binary_join(pa.ListArray.from_arrays(offsets.astype(np.int32), parts), "")


def are_synonyms(
    redirects: pa.Array, targets: pa.Array, bold: pa.Array, is_person: Bools, to_section: Bools
) -> Bools:
    """`bold` has, for each target, the bold words of its first paragraph."""
    same = same_name(redirects, targets)
    rest = np.flatnonzero(~same & ~to_section)
    name, title = (
        _Words(without_region(without_qualifier(titles.take(rest))))
        for titles in (redirects, targets)
    )
    extra = ~contains(np.concatenate([title.keys, _Words(bold.take(rest)).keys]), name.keys)
    missing = ~contains(name.keys, title.keys)
    # "Beethoven" is "Ludwig van Beethoven". But "Abel" is not "Cain and Abel", and "Ada Lund" is
    # neither the "Ada Lund Trio" nor "Ida Lund".
    person, several = is_person[rest], np.bincount(name.name, minlength=len(rest)) > 1
    of_topic = title.any(missing & title.is_lowercase) | several & title.any(
        missing & title.is_long
    )
    shortens = ~name.any(extra) & (person | ~of_topic)
    respells = _are_alike(name.joined(extra), title.joined(missing)) & ~(person & several)
    abbreviates = pc.equal(name.joined(~name.is_lowercase), title.joined(~title.is_lowercase, 1))
    same[rest] = shortens | respells | to_numpy(abbreviates) & title.any(missing)
    return same


def _are_alike(words: pa.Array, others: pa.Array) -> Bools:
    """Another number makes another thing, however small the difference."""
    similarity = process.cpdist(words.to_pylist(), others.to_pylist(), scorer=fuzz.ratio)
    return np.asarray((similarity >= _LEAST_SIMILARITY) & ~matching(words, r"^[ivx]*$|\pN"))
