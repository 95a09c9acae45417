"""Makes a user's few annotated sentences count beside the many of a build."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    count_in,
    covered,
    distinct,
    matching,
    owners,
    run_bounds,
    to_numpy,
)
from wikiner_build.models.training.data import Block, Sentences

_RAREST = 500_000  # an ordinary word comes once in this many tokens


def adapted(documents: Sentences, others: Sentences, size: int) -> Sentences:
    """Every sentence of the documents, and copies until there are `size`."""
    ordinary = pa.array([*_lower_case_words(documents), *_lower_case_words(others)], pa.string())
    written = [_settled(block, ordinary) for block in documents.blocks()]
    rounds = (written + list(map(_lowered, written))) * (size // len(documents) + 1)
    copies = Sentences(lambda: rounds, documents.tags, documents.language)
    return copies.where(np.arange(len(copies)) < size)


def _lowered(block: Block) -> Block:
    """The sentences that have names, as people write who use no capitals."""
    named = block.take(distinct(owners(block.offsets)[(block.tags > 0) & ~block.doubtful]))
    return replace(named, vocabulary=pc.utf8_lower(named.vocabulary))


def _lower_case_words(data: Sentences) -> list[str]:
    """Those that are often used outside names. A suspected name is no witness for itself."""
    counts = Counter[str]()
    for block in data.blocks():
        is_lower = matching(block.vocabulary, r"^\p{Ll}")[block.words]
        plain = is_lower & (block.tags == 0) & ~block.doubtful
        words, uses = np.unique(block.words[plain], return_counts=True)
        counts.update(dict(zip(block.vocabulary.take(words).to_pylist(), uses, strict=True)))
    return [word for word, uses in counts.items() if uses * _RAREST >= data.token_count]


def _settled(block: Block, ordinary: pa.Array) -> Block:
    """A suspected name of ordinary words, such as "Closing Date", is learnt as no name.

    If all suspects were masked, every capital that the tagger saw would be a name.
    """
    is_common = to_numpy(pc.is_in(pc.utf8_lower(block.vocabulary), ordinary))
    may_name = (~is_common & matching(block.vocabulary, r"\pL"))[block.words] | (block.tags > 0)
    at = np.flatnonzero(block.doubtful)
    start, end = run_bounds(at, (np.diff(at) == 1) & (np.diff(owners(block.offsets)[at]) == 0))
    stays = count_in(may_name, start, end) > 0
    return replace(block, doubtful=covered(len(block.words), start[stays], end[stays]))
