"""From dump files to a published corpus."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError, require_extra, suggestion
from wikiner_build.base.files import Paths, as_paths, stamp_of, ways_to
from wikiner_build.base.version import __version__
from wikiner_build.builder.annotator import open_annotator, pack_annotator
from wikiner_build.builder.export_and_train import plan_export_and_train
from wikiner_build.builder.knowledge import Knowledge
from wikiner_build.builder.own_tables import check_own_tables
from wikiner_build.builder.publishing import publish, published_counts
from wikiner_build.builder.stages import index, refine, stages_of
from wikiner_build.builder.studying import learnt_rows, studied
from wikiner_build.config import Config, load_config
from wikiner_build.corpus.trust import self_taught_facts
from wikiner_build.kb import Store
from wikiner_build.runner.driver import BuildRun, plan_build, run_build
from wikiner_build.runner.stage import Build, Counts, Stage, add_counts
from wikiner_build.runner.workspace import Workspace
from wikiner_build.wiki.dump import Dump, Shard, open_dump, plan_shards
from wikiner_build.wiki.languages import steps_off
from wikiner_build.wiki.text.segmenters import installed_segmenter, segmenter_advice

DEMO = Path(__file__).parents[1] / "demo"
_DEMO_DUMP = DEMO / "enwiki-demo.xml"


@dataclass(frozen=True)
class BuildReport:
    out: Path
    counts: Counts
    stages_run: tuple[str, ...]  # the others were up to date
    finished: bool  # false if `until` stopped it early
    seconds: float
    products: dict[str, Any]  # the reports of the pipeline's "export" and "tagger", if it has them
    steps_off: list[str]  # for lack of the language's tables
    segmenter_advice: str = ""  # the package that would cut the language better
    self_taught: dict[str, Any] | None = None  # as in `stats`
    learnt_tables: Path | None = None


def run(
    dumps: Paths,
    out: str | Path,
    *,
    kb: Paths | None = None,
    jobs: int | None = None,
    scheduler: str | Path | None = None,
    until: str | None = None,
    pipeline: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    quiet: bool = False,
) -> BuildReport:
    """Builds `out/corpus`, or as much of it as an earlier call has left to do.

    `kb` takes raw knowledge-base files, folders of them and imported stores. `settings` has
    dotted keys, such as `{"parse.language": "fr"}`, and overrides the `pipeline` file.
    `scheduler` is the address or the scheduler file of a Dask cluster that runs the stages.
    """
    started = time.perf_counter()
    if scheduler is not None:
        require_extra(
            "cannot use a cluster", "cluster", "distributed", cause="Dask is not installed"
        )
    config = refine.with_checked_teacher(load_config(pipeline, settings))
    planned = plan_export_and_train(config, Path(out))
    build, by_stage, ran = run_pipeline(dumps, out, config, until, kb, jobs, quiet, scheduler)
    finished = _stages_until(until, config) == stages_of(config)
    products = {name: make(quiet=quiet) for name, make in planned.items() if not until}
    seconds, off = time.perf_counter() - started, build.provenance["steps_off"]
    advice = segmenter_advice(build.site.language)
    counts, learnt = _total(by_stage), build.config.learnt
    facts = self_taught_facts(build.provenance | {"counts": counts})
    tables = Path(learnt, "languages", build.site.language) if learnt else None
    return BuildReport(
        Path(out), counts, ran, finished, seconds, products, off, advice, facts, tables
    )


def run_until(
    stage: str, dumps: Paths, out: str | Path, settings: Mapping[str, object] | None, **options: Any
) -> Build:
    """For those who learn from a build's intermediate files."""
    return run_pipeline(dumps, out, load_config(overrides=settings), stage, **options).build


def run_pipeline(
    dumps: Paths,
    out: str | Path,
    config: Config,
    until: str | None,
    kb: Paths | None = None,
    jobs: int | None = None,
    quiet: bool = False,
    scheduler: str | Path | None = None,
) -> BuildRun:
    """Publishes the corpus, unless `until` stops before the last stage."""
    stages, workspace, sources = _stages_until(until, config), Workspace(Path(out)), as_paths(kb)
    paths, language = as_paths(dumps), config.parse.language or None
    dump = open_dump(paths, config.tables(), language, config.parse.salvage)
    inputs = {path.absolute(): stamp_of(path) for path in (*dump.files, *_own_tables(config))}
    _check_type_sources(sources, config)
    with workspace.claimed():
        _keep_demo_apart(paths, workspace)
        knowledge = Knowledge(sources, dump.site.wiki, workspace, jobs, quiet)
        checksums = [file["sha256"] for file in workspace.describe_inputs(dump.files)]
        source: tuple[object, ...] = (vars(dump.site), version("spacy"))
        if segmenter := installed_segmenter(dump.site.language):
            source += (segmenter,)
        config = studied(config, dump, (checksums, source), workspace.work)
        check_own_tables(config, dump.site.language)
        marked = knowledge.disambiguations()

        def plan(store: Store | None) -> Build:
            read = (source, marked.name) if marked else source
            build = plan_build(
                stages_of(config),
                workspace.work,
                dump.site,
                config,
                read,
                inputs,
                store,
                index.STAGE,
                checksums,
            )
            return replace(build, options={"disambiguations": marked})

        @cache
        def shards() -> list[Shard]:
            unpacked = [folder / "unpacked" for folder in plan(None).shard_folders("parse")]
            return plan_shards(dump, int(config.parse.shard_mb * 1e6), unpacked)

        ran: list[str] = []

        def run_stages(stages: Sequence[Stage], build: Build) -> BuildRun:
            planned = shards()
            workspace.unfinished.touch()
            done = run_build(stages, build, planned, jobs, quiet, scheduler)
            ran.extend(done.stages_run)
            return done._replace(stages_run=tuple(dict.fromkeys(ran)))

        store = None
        if index.STAGE in stages:
            store = knowledge.store(lambda: plan(None), lambda b: run_stages(stages[:1], b).build)
        build = replace(plan(store), provenance=_provenance(dump, store, config, workspace))
        to_the_end = stages == stages_of(config)
        whole = to_the_end and _has_annotator(workspace, build)
        if whole and (published := published_counts(workspace, build)):
            _record_origin(build, store, workspace)
            return BuildRun(build, {stages[-1].name: published})
        done = run_stages(stages, build)
        if to_the_end:
            pack_annotator(done.build, packed := workspace.work / workspace.annotator.name)
            publish(done.build, stages[-2], _total(done.counts), workspace, packed)
            _record_origin(build, store, workspace)
    return done


def _check_type_sources(kb: list[Path], config: Config) -> None:
    if missing := [path for path in kb if not path.exists()]:
        cause = "there is no such file or folder"
        raise InputError(f"cannot read {missing[0]}", cause, "check --kb")
    if not (kb or config.types.from_pages):
        cause = "types.from_pages is off, and there is no knowledge base"
        raise InputError("nothing could be typed", cause, "add --kb")


def _keep_demo_apart(dumps: list[Path], workspace: Workspace) -> None:
    if dumps != [_DEMO_DUMP]:
        workspace.own_dump.touch()
    elif workspace.has_other_dump(_DEMO_DUMP.name):
        cause = "it holds the build of another dump, which the demo would replace"
        raise InputError(f"will not write to {workspace.out}", cause, "choose another folder")


def _total(by_stage: Mapping[str, Counts]) -> Counts:
    """Refining counts anew what labelling had counted."""
    replaced = "label" if "refine" in by_stage else None
    return add_counts(counts for name, counts in by_stage.items() if name != replaced)


def demo(out: str | Path, *, quiet: bool = False) -> BuildReport:
    """Builds the mini wiki that ships in the package, with its mini knowledge base."""
    return run(_DEMO_DUMP, out, kb=DEMO / "kb", jobs=1, quiet=quiet)


def _stages_until(until: str | None, config: Config) -> Sequence[Stage]:
    stages = stages_of(config)
    names = [stage.name for stage in stages]
    if until and until not in names:
        raise InputError(
            f"cannot stop after {until!r}", "no stage has that name", suggestion(until, names)
        )
    return stages[: names.index(until) + 1] if until in names[:-2] else stages


def _own_tables(config: Config) -> list[Path]:
    return sorted(Path(config.mappings).rglob("*.[tn][sp][vz]")) if config.mappings else []


def _provenance(
    dump: Dump, store: Store | None, config: Config, workspace: Workspace
) -> dict[str, Any]:
    """What the corpus was made from. It holds no path, since corpora get published."""
    return {
        "version": __version__,
        "wiki": dump.site.wiki,
        "language": dump.site.language,
        "steps_off": steps_off(dump.site.language, config.tables()),
        "learnt_rows": learnt_rows(config, dump.site),
        "base_url": dump.site.base_url,
        "dumps": workspace.describe_inputs(dump.files),
        "knowledge_bases": [source._asdict() for source in store.sources] if store else [],
        "own_tables": workspace.describe_inputs(_own_tables(config)),
        "settings": config.published(),
    }


def _record_origin(build: Build, store: Store | None, workspace: Workspace) -> None:
    origin = {
        "store": store.fingerprint if store else None,
        "store_paths": ways_to(store.path, workspace.out) if store else [],
        "parse": [folder.name for folder in build.shard_folders("parse")],
        "capitals": build.site.capitalises_titles,
    }
    workspace.record_origin(build.fingerprint, origin)


def _has_annotator(workspace: Workspace, build: Build) -> bool:
    try:
        return bool(open_annotator(workspace.annotator).options["build"] == build.fingerprint)
    except InputError:
        return False
