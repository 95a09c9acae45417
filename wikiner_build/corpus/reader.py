"""Reads a finished corpus."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.corpus.manifest import MANIFEST, corpus_folder, read_manifest
from wikiner_build.corpus.titleindex import likely_shards, write_title_index

MENTION_FIELD = "mentions.list.element."  # how Parquet's path to a field of a mention starts
Result = TypeVar("Result")


class Corpus:
    """A finished build. `path` is its output folder, or the `corpus` folder inside that.

    Opening checks every file's CRC. A reader of few files may `defer_check`, and `check` those.
    """

    def __init__(self, path: str | Path, *, defer_check: bool = False) -> None:
        path = Path(path)
        self.folder = path if (path / MANIFEST).exists() else corpus_folder(path)
        self.manifest = read_manifest(self.folder, only=() if defer_check else None)
        self.files = [self.folder / name for name in self.manifest["files"]]

    def thinned(self, most: int | None) -> "Corpus":
        """The corpus with at most so many of its files, evenly spread and checked."""
        part, count = copy(self), len(self.files)
        if most and most < count:
            part.files = [self.files[(2 * n + 1) * count // (2 * most)] for n in range(most)]
        part.check(part.files)
        return part

    @property
    def shards(self) -> dict[str, int]:
        return {"read": len(self.files), "all": len(self.manifest["files"])}

    @property
    def least_confidence(self) -> float:
        """Of a name in a complete sentence."""
        return float(self.manifest["settings"]["confidence"]["complete"])

    def check(self, files: Iterable[Path]) -> None:
        read_manifest(self.folder, only={file.name for file in files})

    def tables(self, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """One Arrow table per shard, in dump order. No article lies in two."""
        return (read_shard(file, columns) for file in self.files)

    def sentences(self) -> Iterator[dict[str, Any]]:
        """Every row, as a dictionary. `tables` is much faster."""
        for table in self.tables():
            for batch in table.to_batches(1000):
                yield from batch.to_pylist()

    def inventories(self) -> list[str]:
        """The fields of a mention that hold fine types: the shipped ones, and the user's own."""
        with _opened(self.files[0], ()) as parquet:
            fields = parquet.schema_arrow.field("mentions").type.value_type
        return [field.name for field in fields if pa.types.is_list(field.type)]

    def map(self, work: Callable[[Path], Result], jobs: int | None = None) -> Iterator[Result]:
        """`work` on each file, in threads; the results in dump order. They should be small."""
        with ThreadPoolExecutor(jobs or pa.cpu_count()) as pool:
            yield from pool.map(work, self.files)

    def titles(self) -> Iterator[pa.Array]:
        """The titles of each file's articles, with those that had no sentence to keep."""
        return map(read_titles, self.files)

    def likely_files(self, titles: Iterable[str]) -> list[Path]:
        """Where the title index puts the articles, in any letter case. It may be missing."""
        shards = likely_shards(self.folder, titles)
        return [file for shard, file in enumerate(self.files) if shard in shards]

    def articles(self, titles: Iterable[str]) -> dict[str, list[dict[str, Any]]]:
        """The rows of those of the articles that the corpus has, by title."""
        wanted, found = set(titles), {}
        for file in dict.fromkeys([*self.likely_files(wanted), *self.files]):
            if here := wanted.intersection(read_titles(file).to_pylist()):
                found.update(read_articles(file, here))
                if not (wanted := wanted - found.keys()):
                    break
        return found


def index_titles(folder: Path) -> None:
    """Adds the title index to a `corpus` folder that has its manifest."""
    write_title_index(folder, Corpus(folder, defer_check=True).titles())


def read_shard(
    file: Path, columns: Sequence[str] | None = None, dictionaries: Sequence[str] = ()
) -> pa.Table:
    """`dictionaries` are the paths of string columns to leave dictionary-encoded.

    A column may be a path too, such as `mentions.list.element.kind`: only that field is read.
    """
    with _opened(file, dictionaries) as parquet:
        leaves = [column.path for column in parquet.schema]
        for name in columns or ():  # Arrow would pass over it in silence
            if not any(f"{leaf}.".startswith(f"{name}.") for leaf in leaves):
                known = leaves if "." in name else parquet.schema_arrow.names
                problem = f"cannot read the column {name!r}"
                raise InputError(problem, "the corpus has none", suggestion(name, known))
        return parquet.read(columns)


def read_articles(file: Path, titles: Iterable[str]) -> dict[str, list[dict[str, Any]]]:
    """The rows of those of the articles that one file has, by title."""
    table, wanted = read_shard(file), set(titles)
    runs = pc.run_end_encode(table["title"].combine_chunks())
    bounds = pairwise([0, *runs.run_ends.to_pylist()])
    return {
        title: table[start:end].to_pylist()
        for title, (start, end) in zip(runs.values.to_pylist(), bounds, strict=True)
        if title in wanted
    }


def read_titles(file: Path) -> pa.Array:
    """A shard is one row group, so its first row brings the dictionary of all its titles."""
    with _opened(file, ["title"]) as parquet:
        for first in parquet.iter_batches(1, columns=["title"], use_threads=False):
            return first["title"].dictionary
    return pa.nulls(0, pa.string())


@contextmanager
def _opened(file: Path, dictionaries: Sequence[str]) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(file, read_dictionary=list(dictionaries), pre_buffer=False) as parquet:
            yield parquet
    except (pa.ArrowInvalid, OSError) as error:
        fix = "delete that file and run the build again"
        raise InputError(f"cannot read {file}", f"it is damaged: {error}", fix) from None
