"""The last step of a build or of `annotate`, and the check whether it has been taken already."""

from pathlib import Path

from wikiner_build.base.errors import InputError
from wikiner_build.corpus.manifest import corpus_folder, read_manifest, write_manifest
from wikiner_build.corpus.reader import index_titles
from wikiner_build.runner.marks import written_files
from wikiner_build.runner.stage import Build, Counts, Stage, add_counts, commonest_first
from wikiner_build.runner.workspace import Workspace

_MOST_COUNTS = 1000  # under one heading of the manifest


def published_counts(workspace: Workspace, build: Build) -> Counts | None:
    """The counts of the corpus, if it is whole and is the one that is asked for."""
    try:
        manifest = read_manifest(workspace.corpus, only=())
        current = manifest["fingerprint"] == build.fingerprint
        whole = current and workspace.corpus_has(manifest["crc32"], build.fingerprint)
        return add_counts([manifest["counts"]]) if whole else None
    except (InputError, KeyError):
        return None


def publish(
    build: Build, stage: Stage, counts: Counts, workspace: Workspace, annotator: Path | None = None
) -> None:
    """`stage` has written the corpus."""
    last, files = build.folder(stage.name), written_files(stage, build)
    ranked = {heading: commonest_first(tally, _MOST_COUNTS) for heading, tally in counts.items()}
    manifest = {"fingerprint": build.fingerprint, **build.provenance, "counts": ranked}
    crcs = {name: record["crc"] for name, record in files.items()}
    write_manifest(corpus_folder(last), build.shard_count, manifest, crcs)
    index_titles(corpus_folder(last))
    workspace.publish(corpus_folder(last), build.folder("entities"), annotator)
