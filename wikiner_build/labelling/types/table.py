"""The distinct typings of a build, numbered, as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, expand, is_in, offsets_of
from wikiner_build.base.records import CLASSES, Coarse
from wikiner_build.inventories import Inventories, Typing
from wikiner_build.labelling.types.nouns import typing_of
from wikiner_build.tables import Mappings


def has_class(coarse: Ints) -> Bools:
    """Whether it is one of the four CoNLL classes."""
    return is_in(coarse, CLASSES)


def read_subtypes(mappings: Mappings, inventories: Inventories) -> dict[str, Typing]:
    """The rows of `sorts.tsv`. The first ones are the bare classes, in the order of `Coarse`."""
    rows = mappings.rows("sorts.tsv", ["sort", "coarse"])
    return {row["sort"]: typing_of(row, inventories, strength=0) for row in rows}


def bit_matrix(label_sets: Sequence[int], labels: int) -> Bools:
    """A row per set, a column per label."""
    width = labels // 8 + 1
    packed = b"".join(bits.to_bytes(width, "little") for bits in label_sets)
    rows = np.frombuffer(packed, np.uint8).reshape(-1, width)
    return np.unpackbits(rows, axis=1, count=labels, bitorder="little").view(bool)


@dataclass
class TypeTable:
    """Indexed by type number. The numbers up to `Coarse.DATE` are the bare classes."""

    coarse: Ints
    strength: Ints
    subtype: Ints  # the row of `sorts.tsv` that fits best; those rows are the first types
    label_offsets: Ints
    label: Ints  # as numbered by `Inventories`
    is_primary: Bools  # beside `label`

    @staticmethod
    def of(typings: Sequence[Typing], subtypes: int, inventories: Inventories) -> "TypeTable":
        labels = bit_matrix([typing.labels for typing in typings], len(inventories.labels))
        primary = bit_matrix([typing.chief for typing in typings], len(inventories.labels))
        coarse = np.array([typing.coarse for typing in typings], np.int8)
        subtype = coarse.astype(np.int16)
        for number in reversed(range(len(Coarse), subtypes)):
            subtype[(coarse == coarse[number]) & primary[:, labels[number]].all(axis=1)] = number
        return TypeTable(
            coarse,
            np.array([typing.strength for typing in typings], np.int8),
            subtype,
            offsets_of(labels.sum(axis=1)),
            labels.nonzero()[1].astype(np.int16),
            primary[labels],
        )

    def labels_of(self, types: Ints) -> tuple[Ints, Ints]:
        """All labels of the types, as (place in `types`, place in `label`)."""
        return expand(self.label_offsets[types], self.label_offsets[types + 1])

    def having(self, labels: Iterable[int]) -> Bools:
        """For each type, whether it has any of the labels."""
        seen = offsets_of(is_in(self.label, labels))
        return np.diff(seen[self.label_offsets]) > 0


class TypeNumbers:
    """Numbers typings as they come."""

    def __init__(self, first: Iterable[Typing]) -> None:
        self.typings = list(first)
        self._numbers = {typing: n for n, typing in reversed(list(enumerate(self.typings)))}

    def of(self, typings: Iterable[Typing]) -> Ints:
        numbers = []
        for typing in typings:
            numbers.append(number := self._numbers.setdefault(typing, len(self.typings)))
            if number == len(self.typings):
                self.typings.append(typing)
        return np.array(numbers, np.int32)
