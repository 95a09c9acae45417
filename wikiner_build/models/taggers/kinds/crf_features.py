"""What the CRF sees of a token: words, shapes and affixes in and around it.

Each property is worked out once for each distinct word, and each feature once for each distinct
value. Saved CRFs hold these numbers: changing them changes the model format.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    appended,
    matching,
    owners,
    run_bounds,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.corpus.splits import scrambled
from wikiner_build.models.training.data import Block

_BITS = 24  # features share this many numbers, which bounds a model's size

# A template joins properties, each of a place: a distance from the token, or an edge of its run
# of capitalised words. `near` is any of the places 2 to 4 on that side.
_EVERY_TOKEN = """
    bias@0 lower@0 shape@0 prefix3@0 suffix2@0 suffix3@0
    lower@-2 lower@-1 lower@1 lower@2 shape@-1+shape@0+shape@1
"""
# Four tokens in five are plain lower-case words or signs, and need no more than the above.
_NAME_LIKE = """
    word@0 outline@0 prefix2@0 prefix4@0 suffix1@0 suffix4@0 suffix5@0
    shape@-2+shape@-1 shape@1+shape@2 suffix3@-1 suffix3@1
    lower@-1+lower@0 lower@0+lower@1 lower@-1+shape@0 shape@0+lower@1
    lower@first lower@last suffix3@last lower@before lower@after
    lower@before+lower@after lower@before2+lower@before lower@after+lower@after2
"""
_NEAR = (2, 3, 4)


class Feature(NamedTuple):
    tokens: Ints | slice  # those that have it
    codes: Ints  # for each of them, a place in `numbers`
    numbers: Ints


def features(block: Block, prior: Keys | None = None) -> Iterator[Feature]:
    """`prior` is another model's opinion of each token."""
    properties = _properties(block.vocabulary)
    name_like = matching(block.vocabulary, r"[\p{Lu}\p{Lt}\p{Lo}]")[block.words]
    places = _Places(block, name_like)
    for templates, tokens in ((_EVERY_TOKEN, slice(None)), (_NAME_LIKE, np.flatnonzero(name_like))):
        for template in templates.split():
            parts = [part.split("@") for part in template.split("+")]
            columns = [(properties[name], places.words(place, tokens)) for name, place in parts]
            if len(columns) == 1:
                yield Feature(tokens, columns[0][1], _numbers(template, columns[0][0]))
            else:
                keys = np.zeros(len(columns[0][1]), np.uint64)
                for values, words in columns:
                    keys = pair_keys(keys, values[words])
                yield _of_keys(template, tokens, keys)
    tokens = np.flatnonzero(name_like)
    for side in (-1, 1):
        numbers = _numbers(f"near@{side}", properties["lower"])
        yield from (Feature(tokens, places.words(str(side * n), tokens), numbers) for n in _NEAR)
    if prior is not None:
        yield _of_keys("prior", slice(None), prior)
        yield _of_keys(
            "prior+shape", slice(None), pair_keys(prior, properties["shape"][block.words])
        )


def _numbers(template: str, keys: Keys) -> Ints:
    mixed = scrambled(pair_keys(string_keys([template]), keys))
    return (mixed >> np.uint64(64 - _BITS)).astype(np.int32)


def _of_keys(template: str, tokens: Ints | slice, keys: Keys) -> Feature:
    coded = pa.array(keys).dictionary_encode()
    return Feature(tokens, to_numpy(coded.indices), _numbers(template, to_numpy(coded.dictionary)))


def _properties(words: pa.Array) -> dict[str, Keys]:
    """One more than there are words: the last is for what lies outside the sentence."""
    words = pc.replace_substring_regex(words, r"\d", "0")
    words = pc.replace_substring_regex(words, "[“”„«»]|``|''", '"')
    words = pc.replace_substring_regex(words, "[‘’]", "'")
    lower, outline = pc.utf8_lower(words), words
    for letters, sign in ((r"\p{Ll}", "x"), (r"[\p{Lu}\p{Lt}]", "X"), (r"\p{Lo}", "o")):
        outline = pc.replace_substring_regex(outline, letters, sign)
    shape = outline
    for sign in "xXo0":
        shape = pc.replace_substring_regex(shape, f"{sign}+", sign)
    texts = {"word": words, "lower": lower, "shape": shape, "outline": outline}
    texts |= {f"prefix{n}": pc.utf8_slice_codeunits(lower, 0, n) for n in (2, 3, 4)}
    texts |= {f"suffix{n}": pc.utf8_slice_codeunits(lower, -n) for n in (1, 2, 3, 4, 5)}
    keys = {name: appended(scrambled(string_keys(text)), 1) for name, text in texts.items()}
    return keys | {"bias": np.zeros(len(words) + 1, np.uint64)}


class _Places:
    def __init__(self, block: Block, name_like: Bools) -> None:
        sentence = owners(block.offsets)
        self._block, self._at = block, np.arange(len(sentence))
        self._start, self._end = block.offsets[sentence], block.offsets[sentence + 1]
        named = np.flatnonzero(name_like)
        starts, ends = run_bounds(named, (np.diff(named) == 1) & (np.diff(sentence[named]) == 0))
        first, last = np.repeat(starts, ends - starts), np.repeat(ends - 1, ends - starts)
        self._of_runs = {"first": first, "before": first - 1, "before2": first - 2}
        self._of_runs |= {"last": last, "after": last + 1, "after2": last + 2}

    def words(self, place: str, tokens: Ints | slice) -> Ints:
        at = self._of_runs[place] if place in self._of_runs else self._at[tokens] + int(place)
        inside = (at >= self._start[tokens]) & (at < self._end[tokens])
        return np.where(
            inside, self._block.words.take(at, mode="clip"), len(self._block.vocabulary)
        )
