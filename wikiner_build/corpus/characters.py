"""Where tokens lie in the text of their sentences, in code points."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, offsets_of, string_bytes, to_numpy


def token_starts(texts: pa.Array | pa.ChunkedArray, lengths: Ints, offsets: Ints) -> Ints:
    """`lengths` are those of all tokens, and `offsets` says which of them each text has.

    A text is its tokens with or without spaces between them, so lengths are enough.
    """
    data = string_bytes(texts)[0]
    visible = np.flatnonzero(data[data & 0xC0 != 0x80] != ord(" "))
    text_starts = offsets_of(to_numpy(pc.utf8_length(texts)))[:-1]
    starts: Ints = visible[offsets_of(lengths)[:-1]] - np.repeat(text_starts, np.diff(offsets))
    return starts


def with_spans(rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Rows of the corpus with `spans`, the start and end of each token."""
    lengths = np.array([len(token) for row in rows for token in row["tokens"]], np.int64)
    offsets = offsets_of(np.array([len(row["tokens"]) for row in rows], np.int64))
    starts = token_starts(pa.array([row["text"] for row in rows], pa.string()), lengths, offsets)
    spans = list(zip(starts.tolist(), (starts + lengths).tolist(), strict=True))
    return [
        {**row, "spans": spans[first:end]}
        for row, (first, end) in zip(rows, pairwise(offsets.tolist()), strict=True)
    ]


def mention_span(row: Mapping[str, Any], mention: Mapping[str, Any]) -> tuple[int, int]:
    """The row is one from `with_spans`."""
    return row["spans"][mention["start"]][0], row["spans"][mention["end"] - 1][1]
