import re
from itertools import pairwise

import numpy as np
import pytest

from wikiner_build.kb.scanning import cut_encoded, occurrences, places

# The small sizes are interpreted, and the last is compiled.
sizes = pytest.mark.parametrize("size", [0, 1, 7, 8, 63, 64, 513, 1030, 400_000])


def text_of(size):
    parts = np.random.default_rng(size).choice(['"P279"', '"P2x9"', "P2", '"'], size)
    return "".join(parts).encode()[:size]


@sizes
def test_places_are_those_of_numpy(size):
    mask = np.frombuffer(text_of(size), np.uint8) == ord('"')
    assert np.array_equal(places(mask), np.flatnonzero(mask))


@sizes
def test_a_word_is_found_wherever_it_stands(size):
    text = text_of(size)
    expected = [found.start() for found in re.finditer(b'(?="P279")', text)]
    assert list(occurrences(text, b'"P279"')) == expected


def test_a_lone_word_is_found_across_the_edge_of_a_block():
    for at in range(500, 520):
        for after in 0, 600:
            assert list(occurrences(bytes(at) + b'"enwiki"' + bytes(after), b'"enwiki"')) == [at]


@sizes
def test_encoded_strings_are_the_ranges_and_each_is_kept_once(size):
    text = text_of(size)
    edges = np.sort(np.random.default_rng(0).integers(size + 1, size=size // 9 + 2))
    strings = cut_encoded(np.frombuffer(text, np.uint8), edges[:-1], edges[1:])
    expected = [text[start:end].decode() for start, end in pairwise(edges)]
    assert strings.to_pylist() == expected
    assert strings.dictionary.to_pylist() == list(dict.fromkeys(expected))
