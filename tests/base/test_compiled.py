import os
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikiner_build import Corpus
from wikiner_build.base.columnar.arrays import places_of
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keysets import KeySet, contains, grouped
from wikiner_build.wiki.text.joining import joined_words
from wikiner_build.wiki.text.passages import _without_marks

seeded = settings(derandomize=True, deadline=None, max_examples=60)
numbers = st.lists(st.integers(-3, 9) | st.integers(-(2**63), 2**63 - 1), max_size=40)


@seeded
@given(numbers, numbers)
def test_a_key_set_agrees_with_a_list(have, wanted):
    keys, asked = np.array(have, np.int64), np.array(wanted, np.int64)
    assert KeySet(keys).find(asked).tolist() == [have.index(w) if w in have else -1 for w in wanted]
    assert contains(keys, asked).tolist() == [w in have for w in wanted]
    first, number = grouped(keys)
    assert keys[first].tolist() == list(dict.fromkeys(have))
    assert keys[first][number].tolist() == have


def test_numbers_of_any_width_are_the_same_key():
    assert contains(np.array([-1, 5], np.int32), np.array([5, -1, 2**32 - 1])).tolist() == [1, 1, 0]


@seeded
@given(st.lists(st.tuples(st.text("aé語", min_size=1, max_size=20), st.booleans()), min_size=1))
def test_joined_words_are_the_text(tokens):
    words, spaced = zip(*tokens, strict=True)
    starts = np.arange(len(words) + 1)
    ends = np.full(len(starts), len(words))
    texts = joined_words(pa.array(words), starts[:-1], np.array(spaced), starts, ends)
    pieces = [" " * space + word for word, space in tokens]
    assert texts.to_pylist() == ["".join(pieces[start:]).lstrip() for start in starts]


@seeded
@given(st.text("a \n\x01\x02\x07", max_size=30))
def test_a_loop_means_the_same_interpreted_and_compiled(text):
    codes = np.frombuffer(text.encode() + b"\n\n", np.uint8)
    _without_marks(np.tile(codes, 40_000 // len(codes)))  # from here on it is compiled
    np.testing.assert_equal(_without_marks(codes), _without_marks.__wrapped__(codes))


def test_a_compiled_loop_refuses_a_place_out_of_range():
    with pytest.raises(IndexError):
        places_of(np.ones(3, bool), np.arange(50_000))


def test_small_work_does_not_load_numba_and_large_work_is_cached(tmp_path):
    script = """
import sys
from wikiner_build.base.columnar.keys import string_keys
print(string_keys(["Oslo"])[0], "numba" in sys.modules, string_keys(["Oslo"] * 20_000)[-1])
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    key, stamps = str(string_keys(["Oslo"])[0]), []
    for _ in range(2):
        said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
        assert said.split() == [key, "False", key]
        stamps.append([file.stat().st_mtime_ns for file in tmp_path.rglob("*.nbc")])
    assert stamps[0] == stamps[1] != []
    without_compiler = f"{script}assert 'numba.np.linalg' not in sys.modules"
    subprocess.run([sys.executable, "-c", without_compiler], env=environment, check=True)

    for damaged in ("*.nbi", "*.nbc"):
        next(tmp_path.rglob(damaged)).write_bytes(b"")
        for _ in range(2):
            said = subprocess.check_output([sys.executable, "-c", script], env=environment)
            assert said.split()[-1].decode() == key
        assert all(file.stat().st_size for file in tmp_path.rglob("*.nb?"))


def test_the_demo_is_the_same_interpreted_and_compiled(tmp_path):
    script = """
import sys, wikiner_build
from wikiner_build.base.columnar import compiled, scanning
compiled._INTERPRETED_ELEMENTS = scanning._INTERPRETED_BYTES = int(sys.argv[1])
wikiner_build.demo(sys.argv[1], quiet=True)
"""
    limits = ["0", str(10**15)]
    for limit in limits:
        subprocess.run([sys.executable, "-c", script, limit], cwd=tmp_path, check=True)
    compiled, interpreted = (list(Corpus(tmp_path / limit).sentences()) for limit in limits)
    assert compiled == interpreted != []
