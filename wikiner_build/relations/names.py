"""One name for a relation that knowledge bases and infoboxes each spell in their own way."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, to_numpy
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.kb.store import INVERSE
from wikiner_build.tables import Mappings

NO_RELATION = "NA"  # as OpenNRE wants it
IGNORED = "-"
INFOBOX = "infobox:"


def class_codes(coarse: pa.Array | pa.ChunkedArray) -> Ints:
    """Places in CLASSES, and -1 for a mention without a class."""
    return to_numpy(pc.index_in(coarse.cast(pa.string()), pa.array(CLASSES)).fill_null(-1))


class Signatures:
    """The classes that the head and the tail of each relation may have."""

    def __init__(self, classes: Sequence[Sequence[set[str]]]) -> None:
        """An empty set allows every class, and a mention without a class suits every relation."""
        allowed = [
            [[name in end or not end for name in CLASSES] + [True] for end in ends]
            for ends in classes
        ]
        self._allowed = np.array(allowed, bool).reshape(len(classes), 2, len(CLASSES) + 1)

    def allow(self, relation: Ints | int, head: Ints, tail: Ints) -> Bools:
        """`head` and `tail` are `class_codes`."""
        allowed: Bools = self._allowed[relation, 0, head] & self._allowed[relation, 1, tail]
        return allowed


class RelationNames:
    def __init__(self, mappings: Mappings, language: str | None = None) -> None:
        """With a `language`, the fields of its infoboxes are known too."""
        rows = mappings.rows("relations/names.tsv", ["name", "spellings"])
        self.meanings = {row["name"]: row["meaning"] for row in rows}
        self.spellings = {row["name"]: row["spellings"].replace(",", " ").split() for row in rows}
        for row in rows:
            if row["name"] in ("", NO_RELATION):
                raise row.error(f"{row['name']!r} cannot name a relation", "give it another name")
            if row["symmetric"].lower() not in ("yes", "no", ""):
                raise row.error(f"`symmetric` is {row['symmetric']!r}", "write yes or no")
        self.symmetric = {row["name"] for row in rows if row["symmetric"].lower() == "yes"}
        self._classes = {
            row["name"]: (row.choices("head", CLASSES), row.choices("tail", CLASSES))
            for row in rows
        }
        self._names = {
            spelling.removeprefix(INVERSE): (name, spelling.startswith(INVERSE))
            for name, spellings in self.spellings.items()
            for spelling in spellings
        }
        table = f"languages/{language}/relations/fields.tsv"
        for row in mappings.rows(table, ["name", "fields"]) if language else ():
            for field in row["fields"].replace(",", " ").split():
                spelling = INFOBOX + field.removeprefix(INVERSE).lower()
                self._names[spelling] = row["name"], field.startswith(INVERSE)

    def of(self, spelling: str) -> tuple[str, bool]:
        """The name, and whether head and tail change places. An unlisted spelling is its name."""
        return self._names.get(spelling, (spelling, False))

    def signatures(self, names: Sequence[str]) -> Signatures:
        return Signatures([self._classes.get(name, (set(), set())) for name in names])
