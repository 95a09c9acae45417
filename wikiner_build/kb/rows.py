"""Gives each title of a wiki its row, and reads the pieces' facts with rows in place of nodes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, distinct, expand, find, run_starts, to_numpy
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.files import read_table
from wikiner_build.kb.disk import DiskColumn
from wikiner_build.kb.facts import FactKind, wiki_key
from wikiner_build.kb.runs import BATCH_ROWS, SortedRuns
from wikiner_build.kb.store import ColumnWriter

NONE = np.iinfo(np.int32).max


class FactsByRow:
    """Writes the titles when it is made."""

    def __init__(
        self, pieces: Sequence[Path], wiki: str, columns: ColumnWriter, scratch: Path
    ) -> None:
        self._pieces, self.wiki = pieces, wiki
        titles = SortedRuns(scratch / "titles", "key")
        owned = SortedRuns(scratch / "owned", "node", "secondary", "key")
        for table in self.tables("titles"):
            table = table.filter(_is(table["wiki"].chunk(0), wiki))
            table = table.filter(pc.not_equal(table["title"], ""))
            titles.add(key=table["key"], title=table["title"])
            ids = table.drop_columns(["wiki", "title"]).drop_null()
            owned.add(node=ids["node"], secondary=ids["secondary"].cast(pa.int8()), key=ids["key"])
        for batch in titles.batches():
            columns.append("keys", batch["key"].to_numpy())
            columns.append_strings("titles", batch["title"])
        self._keys = DiskColumn(columns.folder / "keys.bin", "<u8")
        self.row_count = len(self._keys)

        self._nodes = DiskColumn(scratch / "nodes.bin", "<u8")
        self._node_rows = DiskColumn(scratch / "node-rows.bin")
        # For a node's further titles, the row of its first.
        self.main_title = DiskColumn.filled(scratch / "main-title.bin", self.row_count, NONE)
        for batch in owned.batches():
            nodes, rows = batch["node"].to_numpy(), self._keys.find(batch["key"].to_numpy())
            first = run_starts(nodes)
            self._nodes.append(nodes[first])
            self._node_rows.append(rows[first])
            main = rows[first][np.cumsum(first) - 1]
            self.main_title.lower(rows[rows != main], main[rows != main])
        self._class_nodes, self._class_node_names = self._name_class_nodes()

    def rows(self, nodes: Keys) -> Ints:
        """-1 for a node without a title."""
        at = self._nodes.find(nodes) if len(self._nodes) else np.full(len(nodes), -1, np.int32)
        with_id = at >= 0
        at[with_id] = self._node_rows[at[with_id]]
        at[~with_id] = self._keys.find(nodes[~with_id] ^ wiki_key(self.wiki))
        return at

    def read(self, kind: FactKind) -> Iterator[tuple[Ints, Keys, pa.DictionaryArray]]:
        """Rows of subjects, objects and labels, batch by batch."""
        for table in self.tables(kind.table):
            subjects = table["subject"].to_numpy()
            first = run_starts(subjects)  # dumps keep the lines of a subject together
            rows = self.rows(subjects[first])[np.cumsum(first) - 1]
            known = rows >= 0
            labels = table["label"].chunk(0).filter(known)
            yield rows[known], table["object"].to_numpy()[known], labels

    def classes(self) -> Iterator[tuple[Ints, pa.DictionaryArray]]:
        """Rows, and a class of each."""
        for rows, _, labels in self.read(FactKind.CLASS):
            yield rows, labels
        for rows, nodes, prefixes in self.read(FactKind.CLASS_NODE):
            first, end = (np.searchsorted(self._class_nodes, nodes, s) for s in ("left", "right"))
            which, at = expand(first, end)
            parts = prefixes.take(which).cast(pa.string()), self._class_node_names.take(at)
            yield rows[which], pc.binary_join_element_wise(*parts, "").dictionary_encode()

    def tables(self, name: str) -> Iterator[pa.Table]:
        """The pieces' tables of one name, joined into batches of one chunk."""
        waiting, count = [], 0
        for path in (piece / f"{name}.arrow" for piece in self._pieces):
            if path.exists():
                waiting.append(read_table(path))
                count += len(waiting[-1])
            if count >= BATCH_ROWS:
                table, waiting, count = pa.concat_tables(waiting).combine_chunks(), [], 0
                yield table
        if count:
            yield pa.concat_tables(waiting).combine_chunks()

    def _name_class_nodes(self) -> tuple[Keys, pa.Array]:
        """The nodes that serve as classes, sorted, and their names."""
        wanted = np.zeros(0, np.uint64)
        for _, nodes, _ in self.read(FactKind.CLASS_NODE):
            wanted = distinct(np.concatenate([wanted, nodes]))
        found, named = [wanted[:0]], [pa.array([], pa.string())]
        for table in self.tables(FactKind.NODE_NAME.table):
            nodes = table["subject"].to_numpy()
            used = find(wanted, nodes) >= 0
            found.append(nodes[used])
            named.append(table["label"].chunk(0).filter(used).cast(pa.string()))
        order = np.argsort(nodes := np.concatenate(found))
        return nodes[order], pc.utf8_lower(pa.concat_arrays(named).take(order))


def _is(names: pa.DictionaryArray, name: str) -> pa.Array:
    return pa.array(to_numpy(pc.equal(names.dictionary, name))[names.indices])
