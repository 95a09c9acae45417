"""From a finished corpus and its facts to examples: `relations build`, and slots and events too."""

import math
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from wikiner_build.base.columnar.arrays import distinct, to_numpy
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import (
    Paths,
    as_paths,
    copy_file,
    read_json,
    stamp_of,
    way_to,
    write_file,
    write_json,
    write_sealed,
)
from wikiner_build.base.options import CommandOptions
from wikiner_build.base.outputs import LOCK, STAGING, Output, check_outside, listed_in
from wikiner_build.base.records import Site
from wikiner_build.base.version import __version__
from wikiner_build.config import load_config
from wikiner_build.corpus.manifest import MANIFEST, corpus_folder
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.corpus.splits import SPLITS
from wikiner_build.kb import Store
from wikiner_build.relations import folder as layout
from wikiner_build.relations.folder import RelationCorpus
from wikiner_build.relations.names import NO_RELATION, RelationNames
from wikiner_build.relations.notice import notice
from wikiner_build.relations.origin import (
    capitalises_titles,
    chosen_store,
    parsed_shards,
    url_prefix,
)
from wikiner_build.relations.stages import INFOBOX_STAGES, STAGES, read_rates
from wikiner_build.runner.driver import plan_build, run_build
from wikiner_build.runner.marks import written_files
from wikiner_build.runner.stage import Build, Counts, Stage, commonest_first
from wikiner_build.selection.notice import licence_id
from wikiner_build.wiki.dump import Shard

_OF_CORPUS = ("wiki", "language", "base_url", "dumps", "documents")
_RATES = "negative_rates"
_PARTS = "part-" + "[0-9]" * 6 + ".parquet"


class _ExampleOptions(CommandOptions):
    negatives: float = Field(ge=0, lt=math.inf, description="their number for each example")
    dev: float = Field(ge=0, description="a share of the pairs, such as 0.1")
    test: float = Field(ge=0, description="a share of the pairs, such as 0.1")
    seed: int = Field(ge=0, lt=2**32, description="of the negatives and the splits")


class Recipe(NamedTuple):
    command: str
    stages: Sequence[Stage]  # the last is "examples"
    fact_stages: Sequence[Stage] = ()  # they come first if there is no store
    describe: Callable[[Build], dict[str, Any]] = lambda _: {}  # for the manifest
    options: Mapping[str, Any] = {}
    kb: list[Path] | None = None  # an empty list stands for the build's, and None for infoboxes


@dataclass(frozen=True)
class RelationsReport:
    out: Path
    source: str  # "knowledge base" or "infoboxes"
    relations: dict[str, int]  # the examples of each, commonest first
    negatives: int
    bags: int
    splits: dict[str, int]  # examples, with the negatives
    stages_run: tuple[str, ...]  # the others were up to date
    seconds: float


def build_relations(
    build: str | Path,
    out: str | Path,
    *,
    kb: Paths | None = None,
    infoboxes: bool = False,
    negatives: float = 2.0,
    dev: float = 0.1,
    test: float = 0.1,
    seed: int = 0,
    mappings: str | Path | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> RelationsReport:
    """Writes `out/*.parquet`, or as much of it as an earlier call has left to do.

    The facts are those of `kb`, of the build's own knowledge base, or else of its infoboxes.
    `negatives` is the number of unrelated pairs to draw for each example, where there are enough.
    """
    options = _ExampleOptions.of({"negatives": negatives, "dev": dev, "test": test, "seed": seed})
    if kb and infoboxes:
        cause = "the facts come from one or the other"
        raise InputError("cannot use both --kb and --infoboxes", cause, "leave one out")
    if options.dev + options.test > 1:
        cause = "they are shares of the pairs, and make at most 1 together"
        raise InputError(f"cannot use --dev {dev} and --test {test}", cause, "give 0.1 for 10%")
    recipe = Recipe(layout.COMMAND, STAGES, INFOBOX_STAGES, lambda job: {_RATES: read_rates(job)})
    recipe = recipe._replace(options=options.model_dump(), kb=None if infoboxes else as_paths(kb))
    return build_examples(recipe, build, out, mappings, jobs, quiet)


def build_examples(
    recipe: Recipe,
    build: str | Path,
    out: str | Path,
    mappings: str | Path | None,
    jobs: int | None,
    quiet: bool,
) -> RelationsReport:
    started, out, corpus = time.perf_counter(), Path(out), Corpus(build)
    options, kb = dict(recipe.options), recipe.kb
    config = load_config(overrides={"mappings": str(mappings)} if mappings else None)
    manifest, work, site = corpus.manifest, out.resolve() / layout.WORK, _site(corpus)
    RelationNames(config.tables(), site.language)  # a bad row is reported before the work
    output = _output(out, corpus, recipe.command)
    with output.claimed():
        origin = {"corpus_paths": way_to(corpus.folder, out)}
        if not (work / layout.ORIGIN).exists():  # it marks the folder as ours
            write_sealed(work / layout.ORIGIN, origin)
        store = None if kb is None else chosen_store(corpus, kb, work, jobs, quiet)
        stages = recipe.stages if store else (*recipe.fact_stages, *recipe.stages)
        source = (manifest["fingerprint"], options)
        inputs = {corpus.folder / MANIFEST: stamp_of(corpus.folder / MANIFEST)}
        job = plan_build(stages, work, site, config, source, inputs, store, store_from=stages[0])
        ran: tuple[str, ...] = ()
        has_facts = INFOBOX_STAGES[0] in stages
        if not _is_published(out, job.fingerprint, has_facts):
            provenance = {"licence": licence_id(manifest), "prefix": url_prefix(corpus)}
            parsed = [] if store else list(map(str, parsed_shards(corpus, has_facts)))
            job = replace(job, provenance=provenance, options=options | {"parsed": parsed})
            files = [file.resolve() for file in corpus.files]
            shards = [Shard(file, 0, file.stat().st_size, file) for file in files]
            job, counts, ran = run_build(stages, job, shards, jobs, quiet, of_dump=False)
            if not counts["examples"].get("relation"):
                cause = (
                    "too few articles have an infobox whose values, or dates, their prose repeats"
                )
                raise InputError("found no examples", cause, "build from more articles")
            record = _manifest(recipe, job, corpus, store, counts["examples"])
            _publish(output, job, stages, record | recipe.describe(job))
        write_sealed(work / layout.ORIGIN, origin)
        if store:
            write_sealed(work / layout.STORE, {"store_paths": way_to(store.path, out)})
    done = RelationCorpus(out).manifest
    figures = {name: done[name] for name in ("source", "relations", "negatives", "bags", "splits")}
    return RelationsReport(out, **figures, stages_run=ran, seconds=time.perf_counter() - started)


def _site(corpus: Corpus) -> Site:
    wiki, language, address = (corpus.manifest[name] for name in ("wiki", "language", "base_url"))
    return Site(wiki, language, address, capitalises_titles(corpus), {})


def _output(out: Path, corpus: Corpus, command: str) -> Output:
    def made() -> list[str]:
        parts = listed_in(out / layout.MANIFEST, "crc32")
        has_facts = parts and not read_json(out / layout.MANIFEST).get("store")
        facts = [layout.INFOBOX_FACTS] if has_facts else []
        own = [layout.MANIFEST, layout.NOTICE, *parts, *facts]
        return own if RelationCorpus.is_one(out) else []

    with suppress(OSError, ValueError, AttributeError):
        if (maker := read_json(out / layout.MANIFEST).get("command", layout.COMMAND)) != command:
            raise InputError(f"will not write to {out}", f"`{maker}` made it", "choose another")
    if not RelationCorpus.is_one(out):
        check_outside(out, corpus.folder)
        work = (path for path in (out / layout.WORK).glob("*") if path.name not in (LOCK, STAGING))
        if found := [*out.glob("*.parquet"), *filter(Path.exists, [corpus_folder(out)]), *work]:
            cause = f"{found[0]} is there already, and `{command}` did not make it"
            raise InputError(f"will not write to {out}", cause, "choose another output folder")
    patterns, inputs = [_PARTS, layout.NOTICE, layout.INFOBOX_FACTS], [corpus.folder]
    output = Output(out, command, layout.WORK, made, layout.MANIFEST, patterns, inputs)
    return replace(output, keeps_work="always")


def _is_published(out: Path, digest: str, has_facts: bool) -> bool:
    with suppress(InputError):
        is_whole = not has_facts or (out / layout.INFOBOX_FACTS).exists()
        return bool(RelationCorpus(out).manifest["fingerprint"] == digest and is_whole)
    return False


def _manifest(
    recipe: Recipe, job: Build, corpus: Corpus, store: Store | None, counts: Counts
) -> dict[str, Any]:
    relations = commonest_first(counts["relation"])
    negatives, names = relations.pop(NO_RELATION, 0), RelationNames(job.config.tables())
    files, made = written_files(recipe.stages[-1], job), job.folder("examples")
    bags = [distinct(to_numpy(read_shard(made / name, ["bag"])["bag"])) for name in files]
    return {
        "format_version": layout.FORMAT_VERSION,
        "version": __version__,
        "command": recipe.command,
        "fingerprint": made.name,
        "build": corpus.manifest["fingerprint"],
        **{name: value for name, value in corpus.manifest.items() if name in _OF_CORPUS},
        "licence": job.provenance["licence"],
        "source": "knowledge base" if store else "infoboxes",
        "knowledge_bases": [source._asdict() for source in store.sources] if store else [],
        "store": store.fingerprint if store else None,
        "options": recipe.options,
        "relations": relations,
        "negatives": negatives,
        "bags": len(distinct(np.concatenate(bags))),
        "splits": {name: counts["split"][name] for name in SPLITS},
        "meanings": {name: text for name, text in names.meanings.items() if name in relations},
        "spellings": {name: words for name, words in names.spellings.items() if name in relations},
        "crc32": {name: record["crc"] for name, record in files.items()},
    }


def _publish(output: Output, job: Build, stages: Sequence[Stage], manifest: dict[str, Any]) -> None:
    if INFOBOX_STAGES[0] in stages:  # copied, since Windows does not move a file that is mapped
        copy_file(job.file("facts", 0, "arrow"), output.staging / layout.INFOBOX_FACTS)
    write_file(output.staging / layout.NOTICE, notice(manifest))
    write_json(output.staging / layout.MANIFEST, manifest)
    for name in manifest["crc32"]:
        (job.folder("examples") / name).replace(output.staging / name)
    output.publish()
    for stage in stages:
        shutil.rmtree(job.folder(stage.name).parent, ignore_errors=True)
