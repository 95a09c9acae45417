import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from wikiner_build.base.columnar.arrays import string_bytes
from wikiner_build.base.columnar.keys import JoinedKeys, name_keys, phrase_keys, string_keys
from wikiner_build.base.titles import follow_redirects, normalise_titles


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=8), min_size=1, max_size=8), st.data())
def test_the_key_of_a_run_is_the_key_of_its_text(parts, data):
    start = data.draw(st.integers(0, len(parts)))
    end = data.draw(st.integers(start, len(parts)))
    joined = JoinedKeys(string_keys(parts), np.diff(string_bytes(pa.array(parts))[1]))
    assert joined.of(np.array([start]), np.array([end])) == string_keys(["".join(parts[start:end])])


def test_keys_never_change_since_stores_hold_them():
    assert string_keys(["a"]).tolist() == [17511437125486707701]


def test_phrase_keys_count_a_space_unless_a_capital_follows():
    pairs = ["De Witt", "DeWitt", "Iraq is", "Iraqis", "Мир ный", "Мирный"]
    keys = phrase_keys(pa.array(pairs))
    assert (keys[::2] == keys[1::2]).tolist() == [True, False, False]


def test_name_keys_ignore_spacing_but_not_case():
    keys = name_keys(["St. John's", "St . John ’s", "st. John's"])
    assert keys[0] == keys[1] != keys[2]


def test_titles_are_normalised():
    written = pa.array([" new_York\u00a0 City#Food", "éclair", "ß", "iPod\u200e"])
    assert normalise_titles(written).to_pylist() == ["New York City", "Éclair", "ß", "IPod"]
    assert normalise_titles(written, capitalise=False)[1].as_py() == "éclair"


def test_chains_are_followed_and_loops_are_not():
    assert follow_redirects(np.array([1, 2, 2, 4, 3, 3, 7, 8, 6])).tolist() == [
        2,
        2,
        2,
        *range(3, 9),
    ]
