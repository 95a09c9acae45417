"""The folder that `relations build` writes: its columns, its manifest and its reader."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_sealed
from wikiner_build.base.manifests import decode_manifest
from wikiner_build.corpus.manifest import check_crcs
from wikiner_build.corpus.reader import Corpus
from wikiner_build.corpus.schema import MENTION
from wikiner_build.relations.pairs import FIELDS

FORMAT_VERSION = 1
# Parquet readers pass over names that start with an underscore.
MANIFEST, WORK, NOTICE = "_relations.json", "_work", "_NOTICE.md"
ORIGIN = "origin.json"  # in WORK: the manifest gets published, so it holds no path
STORE = "store.json"  # in WORK too
INFOBOX_FACTS = "_infoboxes.arrow"
COMMAND = "relations build"
ENDS = ("head", "tail")
PLACE = ("article_id", "revision_id", "title", "section", "paragraph", "sentence")

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in (*ENDS, "relation", "text")),
        ("tokens", pa.list_(pa.string())),
        ("ner_tags", pa.list_(pa.int64())),
        ("bag", pa.int64()),
        ("split", pa.string()),
        *((f"{end}_{name}", MENTION.field(name).type) for end in ENDS for name in FIELDS),
        *((name, pa.int64()) for name in PLACE[:2]),
        ("title", pa.string()),
        *((name, pa.int32()) for name in PLACE[3:]),
        ("url", pa.string()),
    ]
)


class RelationCorpus:
    """The output folder of `relations build`, `slots build` or `events build`."""

    def __init__(self, path: str | Path, command: str | None = None) -> None:
        """`command` is the one that must have made it."""
        self.folder = Path(path)
        self.manifest = _read_manifest(self.folder, command or COMMAND)
        self.command = self.manifest.get("command", COMMAND)
        if command not in (None, self.command):
            fix = f"give the folder DIR of `wikiner-build {command} OUT -o DIR`"
            raise InputError(f"cannot use {self.folder}", f"`{self.command}` made it", fix)
        self.files = [self.folder / name for name in self.manifest["crc32"]]

    @staticmethod
    def is_one(path: str | Path) -> bool:
        return (Path(path) / MANIFEST).exists() or (Path(path) / WORK / ORIGIN).exists()

    @property
    def splitting(self) -> dict[str, int | float]:
        """The options that decide which split a pair is in."""
        return {name: self.manifest["options"][name] for name in ("seed", "dev", "test")}

    def tables(self, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """The rows in reading order, in Arrow tables of a few million tokens."""
        return (table for file in self.files for table in read_groups(file, columns))

    def build(self, path: str | Path | None = None) -> Corpus:
        """The corpus that it was made from. `path` says where that lies now."""
        recorded = read_sealed(self.folder / WORK / ORIGIN).get("corpus_paths", [])
        cause = f"{self.folder / WORK}, which records where it lies, is gone"
        for place in [Path(path)] if path else [self.folder / place for place in recorded]:
            cause = f"there is nothing at {place}"
            if place.exists():
                if (corpus := Corpus(place)).manifest["fingerprint"] == self.manifest["build"]:
                    return corpus
                cause = f"{place} holds another build, or has been built anew"
        fix = f"name it with --build OUT, or run `{self.command}` again"
        raise InputError(f"cannot find the build that {self.folder} was made from", cause, fix)


def read_groups(
    file: Path, columns: Sequence[str] | None = None, dictionaries: Sequence[str] = ()
) -> Iterator[pa.Table]:
    with pq.ParquetFile(file, read_dictionary=list(dictionaries)) as parquet:
        for group in range(parquet.num_row_groups):
            yield parquet.read_row_group(group, columns)


def _read_manifest(folder: Path, command: str) -> dict[str, Any]:
    problem = f"cannot read relation examples from {folder}"
    again = f"run `wikiner-build {command}` again"
    if not (folder / MANIFEST).is_file():
        if (folder / WORK).is_dir():
            raise InputError(problem, "their build has not finished", again)
        fix = f"give the folder DIR of `wikiner-build {command} OUT -o DIR`"
        raise InputError(problem, f"there is no {MANIFEST} in it", fix)
    manifest: dict[str, Any] = decode_manifest(
        (folder / MANIFEST).read_bytes(),
        FORMAT_VERSION,
        lambda values: values | {"crc32": dict(values["crc32"])},
        problem,
        again,
        name=MANIFEST,
    )
    check_crcs(folder, manifest["crc32"], problem)
    return manifest
