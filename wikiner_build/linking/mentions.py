"""The mentions of a shard, as columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from wikiner_build.arrays import Bools, Floats, Ints, covered, rows_of
from wikiner_build.records import Coarse


class Kind(IntEnum):
    NAME = 0
    NOMINAL = 1
    PRONOUN = 2
    DATE = 3
    CONCEPT = 4


class Source(IntEnum):
    """The steps that find mentions. An earlier one wins an overlap."""

    LINK = 0
    SUBJECT = 1
    ANCHOR = 2
    OUT_LINK = 3
    TWO_HOP_TITLE = 4
    TWO_HOP_ALIAS = 5
    UNAMBIGUOUS = 6
    ADJECTIVE = 7
    WORK = 8
    SHORT_FORM = 9
    MODEL = 10
    NOUN_PHRASE = 11
    DATE = 12
    UNEXPLAINED = 13
    REFINE = 14


@dataclass
class Mentions:
    start: Ints  # tokens of the shard
    end: Ints
    entity: Ints  # -1 if unknown
    type: Ints  # in the build's TypeTable
    kind: Ints
    source: Ints
    confidence: Floats

    @staticmethod
    def at(
        start: Ints,
        end: Ints,
        source: ArrayLike,
        *,
        entity: ArrayLike = -1,
        type: ArrayLike = Coarse.UNKNOWN,
        kind: ArrayLike = Kind.NAME,
        confidence: ArrayLike = 0.0,
    ) -> "Mentions":
        """Each value is a column, or one value for all."""
        size = len(start)
        return Mentions(
            start.astype(np.int32),
            end.astype(np.int32),
            np.full(size, entity, np.int32),
            np.full(size, type, np.int32),
            np.full(size, kind, np.int8),
            np.full(size, source, np.int8),
            np.full(size, confidence, np.float32),
        )

    @staticmethod
    def merged(parts: Sequence["Mentions"]) -> "Mentions":
        columns = {name: np.concatenate([vars(p)[name] for p in parts]) for name in vars(parts[0])}
        return Mentions(**columns)[np.argsort(columns["start"], kind="stable")]

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Ints | Bools) -> "Mentions":
        return Mentions(**rows_of(vars(self), rows))

    def tokens(self, size: int) -> Bools:
        """True at the tokens that lie in a mention."""
        return covered(size, self.start, self.end)
