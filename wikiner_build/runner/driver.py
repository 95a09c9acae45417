"""Plans a build and runs it, be it of a corpus or of relation examples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wikiner_build.base.files import Stamp, fingerprint, stamp_of
from wikiner_build.base.records import Site
from wikiner_build.base.version import __version__
from wikiner_build.base.workers import Pool
from wikiner_build.config import Config
from wikiner_build.kb.store import COLUMN_FILES, Store
from wikiner_build.runner.chain import Chain
from wikiner_build.runner.stage import Build, Counts, Stage
from wikiner_build.wiki.dump import Shard


class BuildRun(NamedTuple):
    build: Build
    counts: dict[str, Counts]  # by stage
    stages_run: tuple[str, ...] = ()  # the others were up to date


def store_files(store: Store | None) -> list[Path]:
    return [store.path / name for name in COLUMN_FILES] if store else []


def plan_build(
    stages: Sequence[Stage],
    work: Path,
    site: Site,
    config: Config,
    source: object,
    inputs: Mapping[Path, Stamp],
    store: Store | None,
    store_from: Stage,
    files: Sequence[str] = (),
) -> Build:
    """Names each stage's folder by its fingerprint, so that stale work is never found.

    `source` identifies what the first stage reads, beside the `files` of a dump, given by their
    checksums. `store_from` is the first stage to use the store.
    """
    upstream: object = (source, __version__)
    folders, file_folders = [], {}
    for stage in stages:
        if stage is store_from:
            upstream = (upstream, store.fingerprint if store else None)
        upstream = digest = stage.fingerprint(upstream, config, site)
        name = fingerprint(digest, files) if files else digest
        folders.append((stage.name, work.resolve() / stage.name / name))
        if stage.by_file:
            file_folders[stage.name] = [fingerprint(digest, file) for file in files]
    stamps = {**inputs, **{path: stamp_of(path) for path in store_files(store)}}
    path = store.path if store else None
    return Build(tuple(folders), site, config, path, 0, {}, stamps, file_folders=file_folders)


def run_build(
    stages: Sequence[Stage],
    build: Build,
    shards: Sequence[Shard],
    jobs: int | None,
    quiet: bool,
    scheduler: str | Path | None = None,
    of_dump: bool = True,
) -> BuildRun:
    """Only the shards `of_dump` have pages that can be skipped."""
    firsts = [number for number, shard in enumerate(shards) if not shard.start]
    build = replace(build, shard_count=len(shards), first_shards=firsts if of_dump else ())
    if scheduler is None:
        pool = Pool.for_shards(len(shards), jobs)
    else:
        from wikiner_build.runner.cluster import Cluster

        work = build.folder(stages[0].name).parents[1]
        pool = Cluster(str(scheduler), work, list(build.inputs), build.config.workers.timeout)
    chain = Chain(stages, build, shards, pool, quiet, of_dump)
    try:
        with chain.watched_after_a_crash():
            counts = chain.run()
    finally:
        pool.close()
        for stage in stages:
            stage.release()
    return BuildRun(build, counts, tuple(name for name in counts if name in chain.ran))
