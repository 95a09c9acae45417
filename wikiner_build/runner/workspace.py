"""The output folder of a build: who may write to it, and what it remembers of the inputs."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import (
    checksum,
    crc_record,
    exclusive,
    naming,
    read_json,
    read_sealed,
    remove_temporaries,
    stamp_of,
    write_sealed,
)
from wikiner_build.base.outputs import LOCK, check_outside
from wikiner_build.corpus.entities import ENTITIES, TYPES, record_of
from wikiner_build.corpus.manifest import MANIFEST, corpus_folder
from wikiner_build.corpus.titleindex import TITLE_INDEX

ANNOTATOR, ANNOTATOR_RECORD = "annotator", "annotator.json"
_OWNER_MARK = ".wikiner-build"
_READERS = 4  # files that are read at once for their checksums
_CORPUS_FILE = re.compile(rf"{re.escape(MANIFEST)}|{re.escape(TITLE_INDEX)}|part-\d{{6}}\.parquet")


def fingerprint_folders(stage_folder: Path) -> list[Path]:
    return [path for path in stage_folder.glob("*") if re.fullmatch("[0-9a-f]{16}", path.name)]


class Workspace:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.work = out / "work"
        self.corpus = corpus_folder(out)
        self.annotator = out / ANNOTATOR
        self.store = self.work / "kb"
        self.sources = self.work / "kb-sources"  # of the store, if it is derived from others
        self.unfinished = self.work / "unfinished"  # there from a first task until publishing
        self.own_dump = self.work / "own-dump"  # there once a dump that is not the demo is given
        self.checksums = self.work / "checksums.json"
        self._origin = self.work / "origin.json"
        self._tables = [out / ENTITIES, out / TYPES]
        self._previous = self.work / "previous-corpus"
        self._previous_annotator = self.work / "previous-annotator"

    def is_ours(self) -> bool:
        return (self.work / _OWNER_MARK).exists()

    def own_paths(self) -> list[Path]:
        return [self.work, self.corpus, self.annotator, *self._tables]

    def has_dump(self) -> bool:
        """Whether the build of a dump is there, finished or not."""
        with suppress(OSError, ValueError, TypeError):
            if "documents" not in read_json(self.corpus / MANIFEST):
                return True
        return self.own_dump.exists() or self.annotator.exists()

    def has_other_dump(self, name: str) -> bool:
        """Whether a build of another dump is there, finished or not."""
        names = []
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = read_json(self.corpus / MANIFEST)
            names = [""] if "documents" in manifest else [d["name"] for d in manifest["dumps"]]
        if names and names != [name]:
            return True
        read = read_sealed(self.checksums)  # all that tells of an unfinished build of release 0.2.0
        return self.own_dump.exists() or (bool(read) and not any(name in key for key in read))

    @contextmanager
    def claimed(self, verb: str = "build into") -> Iterator[None]:
        """Keeps other builds out, and refuses folders that are somebody else's."""
        check_outside(self.out)
        marks = {self.work: _OWNER_MARK, self.corpus: MANIFEST}
        owned = {path: (path / mark).exists() or self.is_ours() for path, mark in marks.items()}
        owned[self.annotator] = (self.annotator / ANNOTATOR_RECORD).exists()
        owned |= {path: bool(record_of(path)) for path in self._tables}
        for folder, ours in owned.items():
            if folder.exists() and not ours and (folder.is_file() or any(folder.iterdir())):
                raise InputError(
                    f"cannot {verb} {self.out}",
                    f"{folder} is there already, and no build made it",
                    "move it away, or choose another output folder",
                )
        self.work.mkdir(parents=True, exist_ok=True)
        (self.work / _OWNER_MARK).touch()
        with exclusive(self.work / LOCK, f"cannot {verb} {self.out}", "build"), naming(self.work):
            remove_temporaries(self.work)
            if self.corpus.exists():
                self._discard_previous()  # in case a build was killed while it published
            yield

    def describe_inputs(self, paths: Sequence[Path]) -> list[dict[str, Any]]:
        """Name, size and checksum. A file is read again only if its size or times have changed."""
        cache = read_sealed(self.checksums)
        keys = {path: f"{path.resolve()} {stamp_of(path, strict=True)}" for path in paths}
        if new := {key: path for path, key in keys.items() if key not in cache}:
            with ThreadPool(_READERS) as readers:  # its threads do not hold up Ctrl-C
                cache |= zip(new, readers.imap(checksum, new.values()), strict=True)
            write_sealed(self.checksums, cache)
        return [
            {"name": path.name, "bytes": path.stat().st_size, "sha256": cache[keys[path]]}
            for path in paths
        ]

    def record_origin(self, corpus: str, origin: Mapping[str, Any]) -> None:
        """What later commands need to know of a corpus, and its manifest must not tell: paths."""
        if self.origin(corpus) != origin:
            write_sealed(self._origin, {corpus: origin})

    def origin(self, corpus: str) -> dict[str, Any]:
        """Of the corpus with this fingerprint; empty if there is no record."""
        return dict(read_sealed(self._origin).get(corpus, {}))

    def corpus_has(self, crcs: Mapping[str, int], fingerprint: str) -> bool:
        beside = all(record_of(table).get("corpus") == fingerprint for table in self._tables)
        return beside and all(
            crc_record(self.corpus / name)["crc"] == crc for name, crc in crcs.items()
        )

    def publish(self, finished: Path, tables: Path, annotator: Path | None) -> None:
        """Swaps a finished corpus in whole. Files that the user put beside the old one stay."""
        try:
            if self.corpus.exists():
                self.corpus.rename(self._previous)
            finished.rename(self.corpus)
            for table in self._tables:
                (tables / table.name).replace(table)
            if annotator:
                if self.annotator.exists():
                    self.annotator.rename(self._previous_annotator)
                annotator.rename(self.annotator)
        except PermissionError as error:
            raise InputError(
                f"cannot put the new corpus in {self.corpus}",
                f"{error.strerror}; Windows says so while a program has one of its files open",
                "close that program or check the folder's rights, and run the same command",
            ) from None
        self.unfinished.unlink(missing_ok=True)
        self._discard_previous()

    def _discard_previous(self) -> None:
        shutil.rmtree(self._previous_annotator, ignore_errors=True)
        if self._previous.exists():
            for path in list(self._previous.iterdir()):
                if not _CORPUS_FILE.fullmatch(path.name):
                    path.rename(self.corpus / path.name)
            shutil.rmtree(self._previous)
