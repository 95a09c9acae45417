"""Finds the sentences of a CoNLL file in a corpus, by their letters and digits."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import offsets_of, string_bytes, strings_from, to_numpy
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.gold.conll import Conll, tagged_spans
from wikiner_build.gold.passages import GoldMention, Passage

_FEWEST_BYTES = 16  # shorter sentences stand in many articles
_BRACKET = re.compile(r"-[LR][RSC]B-")  # as the Penn Treebank writes them
_KEPT = np.array([byte > 127 or chr(byte).isalnum() for byte in range(256)])
_PUNCTUATION = 0xE2  # the first of the three bytes of curly quotes and dashes


def passages_of(conll: Conll) -> list[Passage]:
    """One for each sentence, without a title."""
    passages = []
    for tokens, tags in conll:
        tokens = [_BRACKET.sub("-", token) for token in tokens]
        starts = offsets_of(np.array([len(token) + 1 for token in tokens])).tolist()
        mentions = [
            GoldMention(start=starts[start], end=starts[end] - 1, type=label)
            for start, end, label in tagged_spans(tags)
        ]
        passages.append(Passage(title="", text=" ".join(tokens), mentions=mentions))
    return passages


def locate(corpus: Corpus, passages: list[Passage]) -> Iterator[tuple[Passage, dict[str, Any]]]:
    """The passages that are sentences of the corpus, each with the first such row."""
    wanted, seen = _letters(pa.array([passage.text for passage in passages])), set()
    usable = to_numpy(pc.binary_length(wanted)) >= _FEWEST_BYTES
    for file in corpus.files:
        found = pc.index_in(_letters(read_shard(file, ["text"])["text"]), wanted)
        if found.null_count == len(found):
            continue
        rows = read_shard(file).filter(found.is_valid()).to_pylist()
        for number, row in zip(found.drop_null().to_pylist(), rows, strict=True):
            if usable[number] and number not in seen:
                seen.add(number)
                yield passages[number], row


def _letters(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    data, offsets = string_bytes(texts)
    kept = _KEPT[data]
    kept[np.flatnonzero(data == _PUNCTUATION)[:, None] + np.arange(3)] = False
    return strings_from(data[kept], offsets - np.searchsorted(np.flatnonzero(~kept), offsets))
