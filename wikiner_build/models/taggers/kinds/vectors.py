"""Reads word vectors that were learnt elsewhere."""

import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikiner_build.base.compression import read_chunks
from wikiner_build.base.errors import InputError
from wikiner_build.models.features.space import TypeSpace
from wikiner_build.models.features.subwords import Subwords, fasttext

MOST_WORDS = 500_000  # the files list the most frequent words first
_DECIMAL = re.compile(rb"-?\d*\.\d+")
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)


class Vectors(NamedTuple):
    words: Sequence[str]
    table: NDArray[np.float32]  # a row for each word, and then one for each bucket of n-grams
    subwords: Subwords | None = None


def read_text(path: Path) -> Vectors:
    """GloVe, word2vec or fastText text, with or without its header. It may be compressed."""
    if _is_fasttext(path):
        raise InputError(f"cannot read {path}", "it is a fastText model", "use --vectors fasttext")
    layout = "give GloVe or word2vec text: a word and its numbers on each line"
    rows: dict[str, NDArray[np.float32]] = {}
    width = 0
    for number, line in enumerate(_lines(path), 1):
        cells = line.removeprefix(b"\xef\xbb\xbf").split()
        if not cells or (not rows and len(cells) == 2 and b"".join(cells).isdigit()):
            continue
        width = width or len(cells) - 1
        try:
            row = np.array(cells[-width:], np.float32)
        except ValueError:
            row = np.array([np.nan], np.float32)
        too_wide = len(cells) > width + 1 and _DECIMAL.fullmatch(cells[-width - 1])
        if not 0 < width < len(cells) or too_wide or not np.isfinite(row).all():
            cause = f"it is not a word and {f'{width} ' if rows else 'its '}numbers"
            raise InputError(f"bad line in {path}, line {number}", cause, layout)
        # A few of GloVe's words hold spaces, and word2vec cuts long words in mid-letter.
        rows.setdefault(b" ".join(cells[:-width]).decode(errors="replace"), row)
        if len(rows) == MOST_WORDS:
            break
    if not rows:
        raise InputError(f"cannot read {path}", "it has no vectors", layout)
    return Vectors(list(rows), np.stack(list(rows.values())))


def read_fasttext(path: Path) -> Vectors:
    """fastText's .bin file, or the output of `pretrain ls`. They give any word a vector."""
    if path.is_dir():
        space = TypeSpace.load(path)
        rows = np.concatenate([space.known[:], space.ngrams[:]])
        return Vectors(space.words, rows, space.subwords)
    problem, fix = f"cannot read {path}", "give fastText's .bin file, unpacked"
    if not _is_fasttext(path):
        raise InputError(
            problem, "it is no fastText model", f"{fix}; for text, --vectors pretrained"
        )
    try:
        model = fasttext().load_facebook_vectors(str(path.resolve()))
    except (AssertionError, NotImplementedError, ValueError, EOFError, struct.error):
        raise InputError(problem, "it is cut short, or is a classifier", fix) from None
    table = np.concatenate([model.vectors[:MOST_WORDS], model.vectors_ngrams])
    subwords = Subwords(model.min_n, model.max_n, model.bucket) if model.bucket else None
    return Vectors(model.index_to_key[:MOST_WORDS], table, subwords)


def _is_fasttext(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) == _FASTTEXT_MAGIC
    except OSError as error:
        raise InputError(f"cannot read {path}", str(error.strerror), "check the path") from None


def _lines(path: Path) -> Iterator[bytes]:
    rest = b""
    for _, chunk in read_chunks(path):
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
    yield rest
