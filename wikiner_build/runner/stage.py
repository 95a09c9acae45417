"""What a stage is, and what its tasks are told."""

import inspect
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any

from wikiner_build.base.files import Stamp, checksum, fingerprint
from wikiner_build.base.records import Site
from wikiner_build.config import Config
from wikiner_build.runner.imports import imported_files
from wikiner_build.wiki.dump import Shard

Counts = dict[str, Counter[str]]  # by heading, such as "pages dropped", and then by reason


@dataclass(frozen=True)
class Build:
    """What every task is told. The folders' names hold the fingerprints of all the rest."""

    folders: tuple[tuple[str, Path], ...]
    site: Site = field(compare=False)
    config: Config = field(compare=False)
    store: Path | None = field(compare=False)
    shard_count: int = field(compare=False)
    provenance: dict[str, Any] = field(compare=False)
    inputs: Mapping[Path, Stamp] = field(compare=False)  # the user's files, as the build found them
    options: Mapping[str, Any] = field(compare=False, default_factory=dict)  # of its command
    identity: str = ""  # keeps builds apart in caches, where their folders' names do not
    # For each stage that works by file, the names of its folders, one for each file of the dump.
    file_folders: Mapping[str, Sequence[str]] = field(compare=False, default_factory=dict)
    first_shards: Sequence[int] = field(compare=False, default=())  # of each file

    @property
    def fingerprint(self) -> str:
        """That of the last stage, which covers all the others."""
        return self.folders[-1][1].name

    def folder(self, stage: str) -> Path:
        return dict(self.folders)[stage]

    def shard_folders(self, stage: str) -> list[Path]:
        """Those that hold the files of its shards, in dump order."""
        folder = self.folder(stage)
        return [folder.with_name(name) for name in self.file_folders.get(stage, [folder.name])]

    def file(self, stage: str, shard: int, kind: str) -> Path:
        folder = self.folder(stage)
        if stage in self.file_folders and shard < self.shard_count:  # a trial is of no file
            file = bisect(self.first_shards, shard) - 1
            folder = folder.with_name(self.file_folders[stage][file])
            shard -= self.first_shards[file]
        return folder / f"{shard:06}.{kind}"


@dataclass
class Outcome:
    files: list[Path]
    counts: Counts = field(default_factory=dict)
    # Those of the files that differ from worker to worker, and that no task reads. One who was
    # given up for lost may write them again during the build.
    varying: Sequence[Path] = ()


@dataclass(frozen=True)
class Task:
    number: int
    shard: Shard
    left_out: frozenset[str] = frozenset()  # the titles of articles that are not to be read


@dataclass(frozen=True)
class Stage:
    """A stage depends on the ones before it, on the code that `work` imports, and on these."""

    name: str
    work: Callable[[Build, Task], Outcome]
    tables: Sequence[str] = ()  # glob patterns inside mappings/; {language} is filled in
    settings: Sequence[str] = ()  # sections of the config, or dotted keys
    parts: int = 0  # tasks that each see the whole wiki; 0 for one task per shard
    runs_tagger: bool = False  # it may be slow, and needs all of its libraries
    by_file: bool = False  # a task needs only its own shard, so other files of the dump may change

    def fingerprint(self, upstream: object, config: Config, site: Site) -> str:
        files = imported_files(Path(inspect.getfile(inspect.unwrap(self.work))))
        for pattern in self.tables:
            files += config.tables().files(pattern.format(language=site.language))
        settings = [attrgetter(name)(config) for name in self.settings]
        return fingerprint(upstream, settings, [(path.name, checksum(path)) for path in files])

    def release(self) -> None:
        """Empties the caches of the stage's module, and so lets go of the files that they map."""
        for _, cached in inspect.getmembers(inspect.getmodule(self.work)):
            if hasattr(cached, "cache_clear") and cached.__module__ == self.work.__module__:
                cached.cache_clear()


def add_counts(parts: Iterable[Mapping[str, Mapping[str, int]]]) -> Counts:
    total: Counts = defaultdict(Counter)
    for part in parts:
        for heading, counts in part.items():
            total[heading].update(counts)
    # A negative count stays: it corrects that of an earlier stage.
    return {head: Counter({k: n for k, n in own.items() if n}) for head, own in total.items()}


def commonest_first(counts: Mapping[str, int], most: int | None = None) -> dict[str, int]:
    """Ties go by name, since tasks end in any order."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most])
