"""Links that spell a Chinese title in the other script, simplified or traditional."""

import numpy as np
import pyarrow as pa
from opencc import OpenCC

from wikiner_build.base.columnar.arrays import Bools, Ints, matching
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.labelling.index.titles import Titles

_BATCH = 1 << 16


def variant_redirects(titles: Titles, exists: Bools, wanted: Bools) -> tuple[Ints, Ints]:
    """The `wanted` titles that differ only in script from one that exists, and that one."""
    pages, page_keys = _simplified(titles, exists)
    missing, missing_keys = _simplified(titles, wanted & ~exists)
    order = np.argsort(page_keys, kind="stable")
    found = first_rows(page_keys[order], missing_keys)
    return missing[found >= 0], pages[order[found[found >= 0]]]


def _simplified(titles: Titles, chosen: Bools) -> tuple[Ints, Keys]:
    """The chosen titles that have Han characters, and the keys of their simplified forms."""
    simplify = OpenCC("t2s").convert
    numbers, keys = [], []
    for batch in np.array_split(np.flatnonzero(chosen), len(chosen) // _BATCH + 1):
        texts = titles.texts(batch)
        is_han = matching(texts, r"\p{Han}")
        numbers.append(batch[is_han])
        simplified = map(simplify, texts.filter(is_han).to_pylist())
        keys.append(string_keys(pa.array(simplified, pa.string())))
    return np.concatenate(numbers), np.concatenate(keys)
