"""The space that words and types share, and the LS vectors that it gives (Ghaddar and Langlais)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from wikiner_build.base.columnar.arrays import Ints, to_numpy
from wikiner_build.base.files import naming
from wikiner_build.models.features.folder import Files, read_features, table_of
from wikiner_build.models.features.subwords import Subwords, fasttext

WORDS, NGRAMS, TYPES = "words.parquet", "ngrams.parquet", "types.parquet"
SHORTEST_NGRAM, LONGEST_NGRAM = 3, 5

Matrix = NDArray[np.float32]


def write_vectors(path: Path, vectors: Matrix, **columns: object) -> None:
    """A byte for each number, and a scale for each row."""
    scales = np.abs(vectors).max(1) / 127 + np.float32(1e-30)
    codes = (vectors / scales[:, None]).round().astype(np.int8)
    rows = pa.Array.from_buffers(pa.binary(codes.shape[1]), len(codes), [None, pa.py_buffer(codes)])
    table = pa.table({**columns, "scale": scales, "vector": rows})
    with naming(path):
        pq.write_table(table, path, compression="zstd", use_dictionary=False)


class StoredVectors:
    """What `write_vectors` wrote."""

    def __init__(self, content: bytes) -> None:
        self.table = table_of(content)
        rows = self.table["vector"].chunk(0)
        self.width: int = rows.type.byte_width
        codes = np.frombuffer(rows.buffers()[1], np.int8, len(rows) * self.width)
        self._codes, self._scales = codes.reshape(-1, self.width), to_numpy(self.table["scale"])

    def __getitem__(self, rows: Ints | list[int] | slice) -> Matrix:
        vectors: Matrix = self._codes[rows] * self._scales[rows][:, None]
        return vectors


class TypeSpace:
    """Words are read in lowercase. One that was not seen is known by its n-grams."""

    def __init__(self, files: Files) -> None:
        fasttext()
        self.known, self.ngrams, types = (StoredVectors(files[n]) for n in (WORDS, NGRAMS, TYPES))
        self.words: list[str] = self.known.table["word"].to_pylist()  # the most frequent first
        self.types: list[str] = types.table["type"].to_pylist()
        self.type_vectors = unit(types[:])
        self.subwords = Subwords(SHORTEST_NGRAM, LONGEST_NGRAM, len(self.ngrams.table), lower=True)
        self._rows = {word: row for row, word in enumerate(self.words)}

    @staticmethod
    def load(folder: str | Path) -> "TypeSpace":
        """From the output of `pretrain ls`."""
        return TypeSpace(read_features(Path(folder), ["ls", "ghawi"])[1])

    def rows(self, words: Sequence[str]) -> Ints:
        """Places in `self.words`, or -1."""
        return np.array([self._rows.get(word.lower(), -1) for word in words], np.int64)

    def fasttext_vectors(self, words: Sequence[str]) -> Matrix:
        rows = self.rows(words)
        vectors = self.known[rows]
        for place in np.flatnonzero(rows < 0).tolist():
            ngrams = self.subwords.rows(words[place].lower())
            vectors[place] = self.ngrams[ngrams].mean(0) if ngrams else 0
        return vectors

    def cosines(self, words: Sequence[str]) -> Matrix:
        """A row for each word, and a column for each of `self.types`."""
        return unit(self.fasttext_vectors(words)) @ self.type_vectors.T

    def vectors(self, words: Sequence[str]) -> Matrix:
        """The LS vectors: each word's cosines, scaled to run from -1 to 1."""
        cosines = self.cosines(words)
        low, high = cosines.min(1, keepdims=True), cosines.max(1, keepdims=True)
        scaled: Matrix = (2 * cosines - low - high) / np.where(high > low, high - low, 1)
        return scaled

    def nearest(self, word: str, count: int = 5) -> list[tuple[str, float]]:
        """Types, with their cosines."""
        cosines = self.cosines([word])[0]
        return [(self.types[at], float(cosines[at])) for at in np.argsort(-cosines)[:count]]


def unit(vectors: Matrix) -> Matrix:
    scaled: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return scaled
