"""Cuts text into tokens, showing spaCy as little of it as possible.

spaCy's rules look at one space-separated chunk at a time, and at its letters only to learn their
case, unless a rule names the word. So each distinct chunk is reduced to a shape ("Lisbon)," to
"Qqqqqq),"), spaCy cuts each shape once, and the cuts are applied to the whole text in NumPy.
"""

import re
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Bytes,
    Ints,
    among,
    appended,
    expand,
    offsets_of,
    run_starts,
    string_bytes,
    strings_from,
    to_numpy,
)
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.wiki.text.alphabets import Alphabets
from wikiner_build.wiki.text.rules import TextRules
from wikiner_build.wiki.text.unspaced import cut_characters

MAX_TOKEN_BYTES = 200
_MAX_SEGMENTED_BYTES = 30_000
_MAX_CACHED_SHAPES = 500_000
_SPACE = ord(" ")
# Brackets, dashes and quotes always stand alone; so does a hyphen or slash beside a link's edge.
_STANDS_ALONE = re.compile(
    r'[()\[\]{}–—"“”«»;]|^[-/](?=[^\W\d])|(?<=[^\W\d])[-/]$|(?<=[.\d])-(?=[^\W\d])'
)
_MASK = np.arange(256, dtype=np.uint8)
_MASK[ord("a") : ord("z") + 1] = ord("q")
_MASK[ord("A") : ord("Z") + 1] = ord("Q")
_MASK[ord("0") : ord("9") + 1] = ord("0")


@dataclass
class Tokens:
    vocabulary: pa.Array
    words: Ints  # each token's place in the vocabulary
    spaced: Bools  # whether a space precedes it
    byte_ends: Ints  # where it ends in the text


class Tokenizer:
    def __init__(self, rules: TextRules) -> None:
        self._rules = rules
        self._lengths_by_shape = rules.known_cuts
        self._alphabets = Alphabets(rules.special_letter_runs, rules.letter_classes)

    def __call__(self, text: Bytes, breaks: Ints) -> Tokens:
        """`text` has single spaces, none at its end. Tokens also break at the bytes `breaks`."""
        is_cut = appended(text == _SPACE, True)
        is_cut[breaks[text[breaks - 1] != _SPACE]] = True
        is_cut[0] = True
        if self._rules.cuts_characters:
            cut_characters(is_cut, text)
        encoded = strings_from(text, np.flatnonzero(is_cut)).dictionary_encode()
        chunks = pc.ascii_ltrim(encoded.dictionary, " ")
        chunk_spaced = to_numpy(pc.starts_with(encoded.dictionary, " "))

        piece_offsets, piece_lengths = self._cut(chunks)
        pieces = strings_from(string_bytes(chunks)[0], offsets_of(piece_lengths))
        pieces = pieces.dictionary_encode()
        columns = _spelt_out(
            to_numpy(encoded.indices),
            chunk_spaced,
            piece_offsets,
            to_numpy(pieces.indices),
            piece_lengths,
        )
        return Tokens(pieces.dictionary, *columns)

    def _cut(self, chunks: pa.Array) -> tuple[Ints, Ints]:
        """The byte lengths of all chunks' pieces, and where each chunk's pieces start."""
        shapes = self._shapes(chunks) if self._rules.spaces_between_words else chunks
        shapes = shapes.dictionary_encode()
        if len(self._lengths_by_shape) > _MAX_CACHED_SHAPES:
            self._lengths_by_shape.clear()
        known = self._lengths_by_shape
        lengths = [known.get(s) or self._cut_shape(s) for s in shapes.dictionary.to_pylist()]
        offsets = offsets_of(np.fromiter(map(len, lengths), np.int64, len(lengths)))
        shape = to_numpy(shapes.indices)
        starts, ends = offsets[shape], offsets[shape + 1]
        flat = np.fromiter(chain.from_iterable(lengths), np.int64, offsets[-1])
        return offsets_of(ends - starts), flat[expand(starts, ends)[1]]

    def _cut_shape(self, shape: str) -> list[int]:
        size = len(shape.encode())
        if size > (MAX_TOKEN_BYTES if self._rules.spaces_between_words else _MAX_SEGMENTED_BYTES):
            return [size]  # spaCy's time is quadratic in a chunk's length
        known = self._lengths_by_shape
        if self._rules.spaces_between_words and (plain := self._alphabets.shape(shape)) != shape:
            return known.get(plain) or self._cut_shape(plain)
        parts = [part for part in _STANDS_ALONE.sub(r" \g<0> ", shape).split(" ") if part]
        if parts == [shape]:
            known[shape] = [len(token.encode()) for token in self._rules.cut(shape)]
        else:  # a part is cut as a shape, or the result would depend on which came first
            known[shape] = [n for part in parts for n in known.get(part) or self._cut_shape(part)]
        return known[shape]

    def _shapes(self, chunks: pa.Array) -> pa.Array:
        data, offsets = string_bytes(chunks)
        masked = _MASK.take(data)
        is_start = run_starts((masked | 0x20) == ord("q"))
        is_start[offsets[:-1]] = True
        runs = appended(np.flatnonzero(is_start), len(data))
        named = among(strings_from(data, runs), self._rules.special_letter_runs)
        kept = np.repeat(named, np.diff(runs)) & (masked != ord("0"))
        one_word = np.repeat(to_numpy(pc.utf8_is_alpha(chunks)), np.diff(offsets))
        shapes = np.where(one_word, np.uint8(ord("q")), np.where(kept, data, masked))
        return strings_from(shapes, offsets)


@compiled()
def _spelt_out(
    chunks: Ints, chunk_spaced: Bools, piece_offsets: Ints, piece_words: Ints, piece_lengths: Ints
) -> tuple[Ints, Bools, Ints]:
    """The columns of `Tokens`, for a text of these chunks."""
    size = 0
    for chunk in chunks:
        size += piece_offsets[chunk + 1] - piece_offsets[chunk]
    words, ends = np.empty(size, np.int32), np.empty(size, np.int64)
    spaced = np.empty(size, np.bool_)
    token = end = 0
    for chunk in chunks:
        space = chunk_spaced[chunk]
        for piece in range(piece_offsets[chunk], piece_offsets[chunk + 1]):
            end += piece_lengths[piece] + int(space)
            words[token], spaced[token], ends[token] = piece_words[piece], space, end
            token, space = token + 1, False
    return words, spaced, ends
