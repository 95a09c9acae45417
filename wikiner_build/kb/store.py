"""The store: a folder of flat little-endian columns, which are mapped and never loaded."""

from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from wikiner_build.base.columnar.arrays import Ints, string_bytes
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.base.errors import InputError
from wikiner_build.base.manifests import decode_manifest

FORMAT = 1
MANIFEST = "kb-store.json"
INVERSE = "^"
ENGLISH = "enwiki"

_NUMBERS = {
    "keys": "<u8",
    "redirect": "<i4",
    "class_set": "<i4",
    "gender": "i1",
    "wikidata": "<i4",
    "set_offsets": "<i8",
    "set_classes": "<i4",
    "parent_offsets": "<i8",
    "parent_classes": "<i4",
    "relation_offsets": "<i8",
    "relation_targets": "<i4",
    "relation_ids": "<i4",
    "name_keys": "<u8",
    "name_rows": "<i4",
    "name_origins": "i1",
    "alias_rows": "<i4",
}
_STRINGS = ("titles", "class_names", "relation_names", "aliases")
_DTYPES = (
    _NUMBERS
    | {f"{name}.text": "u1" for name in _STRINGS}
    | {f"{name}.offsets": "<i8" for name in _STRINGS}
)
COLUMN_FILES = tuple(f"{name}.bin" for name in _DTYPES)


class Gender(IntEnum):
    UNKNOWN = 0
    MALE = 1
    FEMALE = 2


class NameOrigin(IntEnum):
    """Why a name stands for a row. The lowest that applies is kept."""

    TITLE = 0
    SHORT_TITLE = 1  # the title without its qualifier, or without a ", Region" tail
    REDIRECT = 2
    ALIAS = 3


class SourceFile(NamedTuple):
    name: str
    size: int
    sha256: str
    kb: str


def map_column(folder: Path, name: str) -> NDArray[Any]:
    with pa.memory_map(str(folder / f"{name}.bin")) as file:
        return np.frombuffer(file.read_buffer(), _DTYPES[name])


def map_strings(folder: Path, name: str) -> pa.Array:
    offsets, text = map_column(folder, f"{name}.offsets"), map_column(folder, f"{name}.text")
    buffers = pa.py_buffer(offsets), pa.py_buffer(text)
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, *buffers)


class ColumnWriter:
    """Appends to the columns of a store in the making."""

    def __init__(self, folder: Path, files: dict[str, BinaryIO]) -> None:
        self.folder, self._files = folder, files
        for name in _STRINGS:
            self.append(f"{name}.offsets", [0])

    def append(self, name: str, values: ArrayLike) -> None:
        self._files[name].write(np.ascontiguousarray(values, _DTYPES[name]).data)
        self._files[name].flush()

    def append_strings(self, name: str, strings: pa.Array) -> None:
        text, offsets = string_bytes(strings)
        self.append(f"{name}.offsets", offsets[1:] + self._files[f"{name}.text"].tell())
        self.append(f"{name}.text", text)


@contextmanager
def write_columns(folder: Path) -> Iterator[ColumnWriter]:
    folder.mkdir(parents=True)
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / f"{name}.bin").open("wb")) for name in _DTYPES}
        yield ColumnWriter(folder, dict(files))


class Store:
    """What knowledge bases say about the titles of one wiki. Rows are sorted by `keys`."""

    def __init__(self, path: Path) -> None:
        self.path = path = Path(path)
        self.manifest = _read_manifest(path)
        self.wiki: str = self.manifest["wiki"]
        self.fingerprint: str = self.manifest["fingerprint"]
        self.sources = [SourceFile(**source) for source in self.manifest["sources"]]

        self.keys: NDArray[np.uint64] = map_column(path, "keys")
        self.titles = map_strings(path, "titles")
        self.redirect: NDArray[np.int32] = map_column(path, "redirect")
        self.class_set: NDArray[np.int32] = map_column(path, "class_set")
        self.gender: NDArray[np.int8] = map_column(path, "gender")
        self.wikidata: NDArray[np.int32] = map_column(path, "wikidata")

        # Classes are positions in `class_names`, listed by class set and by subclass.
        self.class_names = map_strings(path, "class_names")
        self.set_offsets: NDArray[np.int64] = map_column(path, "set_offsets")
        self.set_classes: NDArray[np.int32] = map_column(path, "set_classes")
        self.parent_offsets: NDArray[np.int64] = map_column(path, "parent_offsets")
        self.parent_classes: NDArray[np.int32] = map_column(path, "parent_classes")

        self.relation_offsets: NDArray[np.int64] = map_column(path, "relation_offsets")
        self.relation_targets: NDArray[np.int32] = map_column(path, "relation_targets")
        self.relation_ids: NDArray[np.int32] = map_column(path, "relation_ids")

        self.name_keys: NDArray[np.uint64] = map_column(path, "name_keys")
        self.name_rows: NDArray[np.int32] = map_column(path, "name_rows")
        self.name_origins: NDArray[np.int8] = map_column(path, "name_origins")
        self.alias_rows: NDArray[np.int32] = map_column(path, "alias_rows")  # sorted
        self.aliases = map_strings(path, "aliases")

    @staticmethod
    def is_store(path: Path) -> bool:
        return (Path(path) / MANIFEST).is_file()

    def __len__(self) -> int:
        return len(self.keys)

    def __reduce__(self) -> tuple[type["Store"], tuple[Path]]:
        return Store, (self.path,)  # a worker maps the files anew

    @cached_property
    def relation_names(self) -> list[str]:
        """By relation id. Each even id is followed by its inverse, so `id ^ 1` turns one round."""
        return list(map_strings(self.path, "relation_names").to_pylist())

    def require_wiki(self, wiki: str) -> None:
        if wiki != self.wiki:
            raise InputError(
                f"the store {self.path} does not fit {wiki}",
                f"it holds the titles of {self.wiki}",
                f"import a knowledge base's files for {wiki}: "
                f"wikiner-build kb import PATH... --wiki {wiki} -o STORE"
                + or_links(wiki, [self.wiki]),
            )

    def rows(self, titles: pa.Array | list[str]) -> Ints:
        """The row of each normalised title, or -1."""
        return first_rows(self.keys, string_keys(titles))

    def classes_of(self, row: int) -> list[str]:
        first, end = self.set_offsets[self.class_set[row] :][:2]
        return list(self.class_names.take(self.set_classes[first:end]).to_pylist())

    def aliases_of(self, row: int) -> list[str]:
        first, end = np.searchsorted(self.alias_rows, np.array([row, row + 1], np.int32))
        return list(self.aliases[int(first) : int(end)].to_pylist())

    def relations_of(self, row: int) -> list[tuple[str, str]]:
        """Pairs of a relation's name and the title at its other end."""
        span = slice(*self.relation_offsets[row : row + 2])
        names = [self.relation_names[relation] for relation in self.relation_ids[span]]
        titles = self.titles.take(self.relation_targets[span]).to_pylist()
        return list(zip(names, titles, strict=True))


def or_links(wiki: str, found: Container[str]) -> str:
    """The end of a fix, for one who has the facts of other wikis."""
    return f"; or give `run` {wiki}-DATE-langlinks.sql.gz too" if ENGLISH in found else ""


def _read_manifest(path: Path) -> dict[str, Any]:
    problem = f"cannot open the store {path}"
    fix = "make it with: wikiner-build kb import PATH... -o STORE"
    if not Store.is_store(path):
        raise InputError(problem, f"there is no {MANIFEST} in it", fix)
    content, name = (path / MANIFEST).read_bytes(), f"its {MANIFEST}"
    version, manifest = decode_manifest(
        content, FORMAT, lambda saved: (saved["format"], dict(saved)), problem, fix, name=name
    )
    if version != FORMAT:
        raise InputError(problem, f"it has format {version}, and this release reads {FORMAT}", fix)
    for name, size in manifest["sizes"].items():
        if not (path / name).is_file() or (path / name).stat().st_size != size:
            cause = f"{name} is missing or cut short"
            raise InputError(problem, cause, f"copy the whole folder again, or {fix}")
    return manifest
