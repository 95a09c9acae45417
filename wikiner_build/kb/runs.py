"""Sorting on disk, so that a table of any length needs the memory of one batch."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints, appended, run_starts
from wikiner_build.base.files import read_table, write_table

BATCH_ROWS = 1 << 19
_SAMPLE_STEP = 1 << 8


class SortedRuns:
    """Takes rows in any order, and gives them back sorted and distinct by the columns `by`."""

    def __init__(self, folder: Path, *by: str, batch_rows: int = BATCH_ROWS) -> None:
        self._folder, self._by, self._batch_rows = folder, by, batch_rows
        self._step = min(_SAMPLE_STEP, batch_rows)
        self._waiting: list[pa.Table] = []
        self._runs: list[Path] = []
        self._samples: list[Ints] = []

    def add(self, **columns: object) -> None:
        self._waiting.append(pa.table(columns))
        if sum(map(len, self._waiting)) >= self._batch_rows:
            self._spill()

    def batches(self) -> Iterator[pa.RecordBatch]:
        """Rows that agree in the first column of `by` are in the same batch. None is empty."""
        self._spill()
        if not self._runs:
            return
        stride = self._batch_rows // self._step
        bounds = np.unique(np.sort(np.concatenate(self._samples))[stride::stride])
        edges = [self._edges(run, bounds) for run in self._runs]
        for i in range(len(bounds) + 1):
            # Copying each part lets go of its run's mapped pages before the next run is mapped.
            parts = [
                pa.concat_batches(read_table(run)[at[i] : at[i + 1]].to_batches())
                for run, at in zip(self._runs, edges, strict=True)
                if at[i] < at[i + 1]
            ]
            if parts:
                yield self._distinct(pa.concat_batches(parts))

    def _edges(self, run: Path, bounds: Ints) -> list[int]:
        first = read_table(run)[self._by[0]].to_numpy()
        return [0, *np.searchsorted(first, bounds).tolist(), len(first)]

    def _spill(self) -> None:
        waiting, self._waiting = self._waiting, []
        if sum(map(len, waiting)):
            table = pa.concat_tables(waiting).combine_chunks()
            table = table.take(np.argsort(table[self._by[0]].to_numpy()))
            self._runs.append(self._folder / f"{len(self._runs)}.arrow")
            self._samples.append(table[self._by[0]].to_numpy()[:: self._step].copy())
            write_table(self._runs[-1], table)

    def _distinct(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        columns = [batch[name].to_numpy() for name in self._by]
        order = np.argsort(columns[0], kind="stable")  # merges the sorted runs
        starts = run_starts(columns[0][order])
        if len(columns) > 1:
            tied = np.flatnonzero(~(starts & appended(starts[1:], True)))
            rows = order[tied]
            order[tied] = rows[np.lexsort([column[rows] for column in columns[::-1]])]
        for column in columns[1:]:
            starts |= run_starts(column[order])
        return batch.take(order[starts])
