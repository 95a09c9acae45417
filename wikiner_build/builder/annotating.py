"""From a user's documents to a published corpus."""

import hashlib
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import Paths, read_table, ways_to, write_table
from wikiner_build.builder.annotator import annotator_folder, open_annotator
from wikiner_build.builder.publishing import publish, published_counts
from wikiner_build.builder.stages import ALL_STAGES
from wikiner_build.builder.stages.annotate import STAGES
from wikiner_build.corpus.documents import Document, read_documents
from wikiner_build.runner.driver import plan_build, run_build
from wikiner_build.runner.stage import Counts, add_counts
from wikiner_build.runner.workspace import Workspace
from wikiner_build.wiki.dump import Shard
from wikiner_build.wiki.text.segmenters import installed_segmenter

_PROSE_SHARE = 0.25  # of a dump's bytes, in which the size of a shard is set
_DOCUMENT_COST = 100  # in characters


@dataclass(frozen=True)
class AnnotationReport:
    out: Path
    counts: Counts
    stages_run: tuple[str, ...]  # none if the corpus was up to date
    seconds: float


def annotate(
    build: str | Path,
    documents: Paths,
    out: str | Path,
    *,
    id_field: str = "id",
    text_field: str = "text",
    jobs: int | None = None,
    scheduler: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    quiet: bool = False,
) -> AnnotationReport:
    """Labels and links documents with what `build` knows, and writes them to `out/corpus`.

    `documents` are text files, JSONL, Parquet or folders of them. Other options are as in `run`.
    """
    started, workspace = time.perf_counter(), Workspace(Path(out))
    known = open_annotator(build, settings)
    if workspace.has_dump():
        cause = "it holds the build of a dump, which the documents would replace"
        raise InputError(f"will not write to {out}", cause, "choose another folder")
    if Path(out).resolve().is_relative_to(annotator_folder(Path(build))):
        cause = "it lies in the annotator, which the next build would replace whole"
        raise InputError(f"will not write to {out}", cause, "choose another folder")
    own = workspace.own_paths()
    read = read_documents(documents, id_field=id_field, text_field=text_field, skip=own)
    with workspace.claimed("annotate into"):
        spool = workspace.work / "documents"
        try:
            shards, digest = _spool(read, spool, known.config.parse.shard_mb * 1e6 * _PROSE_SHARE)
            segmenter = installed_segmenter(known.site.language)
            source = digest, known.options["build"], version("spacy"), segmenter
            plan = plan_build(
                STAGES, workspace.work, known.site, known.config, source, {}, None, STAGES[0]
            )
            provenance = known.provenance | {"documents": {"sha256": digest}}
            plan = replace(known, folders=known.folders + plan.folders, provenance=provenance)
            counts, ran = published_counts(workspace, plan), tuple[str, ...]()
            if counts is None:
                workspace.unfinished.touch()
                plan, by_stage, ran = run_build(STAGES, plan, shards, jobs, quiet, scheduler, False)
                publish(plan, STAGES[0], counts := add_counts(by_stage.values()), workspace)
        finally:
            for stage in ALL_STAGES:
                stage.release()
            shutil.rmtree(spool, ignore_errors=True)
        paths = ways_to(known.store, workspace.out) if known.store else []
        origin = {"store_paths": paths, "capitals": known.site.capitalises_titles}
        workspace.record_origin(plan.fingerprint, origin)
        for stage in STAGES:
            shutil.rmtree(workspace.work / stage.name, ignore_errors=True)
    return AnnotationReport(Path(out), counts, ran, time.perf_counter() - started)


def _spool(documents: Iterable[Document], folder: Path, size: float) -> tuple[list[Shard], str]:
    """Reads all input before any is labelled. Gives the files for workers, and their digest."""
    shards, keys, digest, first = [], [], hashlib.sha256(), 1
    for number, batch in enumerate(_batches(documents, size)):
        ids, texts, offsets = zip(*batch, strict=True)
        table = pa.table(
            {
                "article_id": np.arange(first, first := first + len(batch)),
                "revision_id": np.zeros(len(batch), np.int64),
                "title": pa.array(ids, pa.string()),
                "text": pa.array(texts, pa.large_string()),
                "offset": pa.array(offsets, pa.int64()),
            }
        )
        write_table(path := folder.resolve() / f"{number:06}.arrow", table, "lz4")
        digest.update(path.read_bytes())
        keys.append(string_keys(table["title"]))
        shards.append(Shard(path, 0, table["text"].nbytes, path))
    ordered = np.sort(np.concatenate(keys))
    for twice in ordered[1:][ordered[1:] == ordered[:-1]][:1]:
        shard, own = next(pair for pair in zip(shards, keys, strict=True) if twice in pair[1])
        title = read_table(shard.path)["title"].filter(own == twice)[0].as_py()
        fix = "give each its own; for files of one name, give the folder that holds them all"
        raise InputError("cannot tell the documents apart", f"two have the id {title!r}", fix)
    return shards, digest.hexdigest()


def _batches(documents: Iterable[Document], size: float) -> Iterator[list[Document]]:
    batch, characters = [], 0
    for document in documents:
        batch.append(document)
        if (characters := characters + len(document.text) + _DOCUMENT_COST) >= size:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
