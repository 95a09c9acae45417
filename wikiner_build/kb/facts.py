"""What every source gives the importer: facts about nodes, and the titles that nodes have.

A node is a 64-bit number of the source's choosing, such as the key of a Freebase id. Its facts and
its titles may turn up anywhere in the input. Facts about a node with no title are dropped.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.keys import Keys, string_keys

EXAMPLES = 3
# Wikis whose database name does not start with the code of their language.
_LANGUAGES = {
    "simple": "en",
    "no": "nb",
    "als": "gsw",
    "bh": "bho",
    "bat_smg": "sgs",
    "be_x_old": "be-tarask",
    "fiu_vro": "vro",
    "roa_rup": "rup",
    "zh_classical": "lzh",
    "zh_min_nan": "nan",
    "zh_yue": "yue",
}


def language_of(wiki: str) -> str:
    code = wiki.partition("wik")[0]
    return _LANGUAGES.get(code, code.replace("_", "-"))


@cache
def wiki_key(wiki: str) -> np.uint64:
    return np.uint64(string_keys([wiki])[0])


def repeated(label: str, count: int) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), texts([label]))


def texts(strings: Iterable[str]) -> pa.Array:
    """With the type stated, since Arrow searches for optional modules whenever it infers one."""
    return pa.array(strings, pa.string())


class FactKind(IntEnum):
    """Each kind says which parts of a fact it uses."""

    CLASS = 0  # subject, label
    REDIRECT = 1  # subject, object
    RELATION = 2  # subject, label, object
    ALIAS = 3  # subject, label, and as object the key of its wiki, or 0 for any
    GENDER = 4  # subject, and a Gender as object
    WIKIDATA = 5  # subject, and a Q number as object
    CLASS_NODE = 6  # subject, and a class: the label, followed by the name of the object
    NODE_NAME = 7  # subject, and as label the name that it has as a class

    @property
    def table(self) -> str:
        return self.name.lower()


_LABELS = pa.dictionary(pa.int32(), pa.string())
SCHEMAS = {
    "titles": pa.schema(
        {
            "wiki": _LABELS,
            "node": pa.uint64(),
            "key": pa.uint64(),
            "title": pa.string(),
            "secondary": pa.bool_(),
        }
    ),
    **{
        kind.table: pa.schema({"subject": pa.uint64(), "object": pa.uint64(), "label": _LABELS})
        for kind in FactKind
    },
    "subclasses": pa.schema({"child": pa.string(), "parent": pa.string()}),
}


@dataclass
class Facts:
    """Collects what one piece of the input says."""

    lines: int = 0
    malformed: int = 0
    examples: list[str] = field(default_factory=list)
    _parts: dict[str, list[pa.Table]] = field(default_factory=dict)

    def count_lines(self, lines: int, malformed: pa.Array) -> None:
        self.lines += lines
        self.malformed += len(malformed)
        first = malformed[: EXAMPLES - len(self.examples)].to_pylist()
        self.examples += [line.strip()[:200] for line in first]

    def add_titles(
        self, wikis: pa.Array, titles: pa.Array, nodes: Keys | None = None, secondary: bool = False
    ) -> Keys:
        """Gives nodes their normalised titles. Without `nodes`, each title is a node of its own.

        A node's facts go to its first title that is not `secondary`. Its others are redirects,
        unless they are known as pages.
        """
        wikis, keys = wikis.dictionary_encode(), string_keys(titles)
        ids = pa.nulls(len(keys), pa.uint64()) if nodes is None else nodes
        self._append("titles", wikis, ids, keys, titles, np.full(len(keys), secondary))
        if nodes is None:
            nodes = keys ^ string_keys(wikis.dictionary).take(wikis.indices.to_numpy())
        return nodes

    def add(
        self,
        kind: FactKind,
        subjects: Keys,
        objects: Keys | None = None,
        labels: pa.Array | None = None,
    ) -> None:
        if not (count := len(subjects)):
            return
        objects = np.zeros(count, np.uint64) if objects is None else objects
        labels = repeated("", count) if labels is None else labels
        self._append(kind.table, subjects, objects, labels.dictionary_encode())

    def add_subclasses(self, children: pa.Array, parents: pa.Array) -> None:
        self._append("subclasses", children, parents)

    def tables(self) -> dict[str, pa.Table]:
        """Those that have rows, by name."""
        tables = {name: pa.concat_tables(parts) for name, parts in self._parts.items()}
        return {name: table for name, table in tables.items() if len(table)}

    def _append(self, name: str, *columns: object) -> None:
        self._parts.setdefault(name, []).append(pa.table(list(columns), schema=SCHEMAS[name]))


class UnreadableError(Exception):
    """Raised by a source, with the cause, when nothing of a file can be trusted."""


def _unsifted(lines: bytes, wikis: tuple[str, ...]) -> tuple[bytes, int]:
    return lines, 0


@dataclass(frozen=True)
class KbFormat:
    """One format of one knowledge base."""

    kb: str
    recognises: Callable[[str], bool]  # given the start of the text
    # Given sifted lines, and the wikis that are wanted (none unless it is `multilingual`).
    read: Callable[[bytes, tuple[str, ...], Facts], None]
    lacking: str  # why its files may say nothing about the articles of a {wiki}
    by_line: bool = True  # False if `read` needs the whole file at once
    multilingual: bool = False  # True if a file covers many wikis, and `read` takes those wanted
    # Spares `read` the lines that are plainly of no use. Gives the others, and how many it dropped.
    sift: Callable[[bytes, tuple[str, ...]], tuple[bytes, int]] = _unsifted
