"""Every title that a build knows, numbered: first the store's rows, then the dump's others."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.kb import Store


@dataclass
class Titles:
    store: Store | None
    own_keys: Keys  # sorted
    own_titles: pa.Array

    @property
    def stored(self) -> int:
        return len(self.store.keys) if self.store else 0

    def __len__(self) -> int:
        return self.stored + len(self.own_keys)

    def find(self, keys: Keys) -> Ints:
        """The numbers of the titles with these keys, or -1."""
        if not self.store:
            return first_rows(self.own_keys, keys)
        found = first_rows(self.store.keys, keys)
        rest = np.flatnonzero(found < 0)
        own = first_rows(self.own_keys, keys[rest])
        found[rest] = np.where(own < 0, -1, own + self.stored)
        return found

    def texts(self, numbers: Ints) -> pa.Array:
        order = np.argsort(numbers >= self.stored, kind="stable")
        in_store, own = np.split(numbers[order], [np.count_nonzero(numbers < self.stored)])
        parts = [self.store.titles.take(in_store)] if self.store else []
        parts.append(self.own_titles.take(own - self.stored))
        return pa.concat_arrays([part.cast(pa.string()) for part in parts]).take(np.argsort(order))
