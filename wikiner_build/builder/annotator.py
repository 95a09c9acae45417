"""`OUT/annotator`: all that labelling a user's documents needs of a build, in one folder."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import copy_file, crc_record, fingerprint, stamp_of, write_json
from wikiner_build.base.manifests import decode_manifest
from wikiner_build.base.records import Site
from wikiner_build.builder.stages import entities, index, label, learn
from wikiner_build.config import flatten, load_config
from wikiner_build.corpus.manifest import MANIFEST, corpus_folder
from wikiner_build.kb import store
from wikiner_build.runner.marks import written_files
from wikiner_build.runner.stage import Build
from wikiner_build.runner.workspace import ANNOTATOR, ANNOTATOR_RECORD, Workspace
from wikiner_build.wiki.text.kept_rules import merge_rules

FORMAT_VERSION = 1
_STAGES = {"index": index.STAGE, "learn": learn.STAGE, "pages": entities.STAGE}
_OWN_SETTINGS = (*label.SETTINGS, "parse.shard_mb", "workers")  # the build has fixed the others
_RULES = "rules.json"  # it only saves time, and may be absent
_FORCED = {"restore.subject": False}
_AGAIN = "copy the whole folder again, or run the command that made the build again"


def pack_annotator(build: Build, folder: Path) -> None:
    """Large files are hard links where the disk allows it, so they take no time and no room."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, source in _large_files(build):
        _link(source, folder / name)
    for name in ("mappings", "learnt"):  # copies, since people edit tables in place
        if tables := getattr(build.config, name):
            for table in Path(tables).rglob("[!.]*.[tn][sp][vz]"):
                copy_file(table, folder / name / table.relative_to(tables))
    rules = (file for own in build.shard_folders("parse") for file in own.glob("*.rules"))
    merge_rules(folder / _RULES, rules)
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    record = {
        "format_version": FORMAT_VERSION,
        "fingerprint": build.fingerprint,
        "site": vars(build.site),
        "provenance": build.provenance,
        "files": {file.relative_to(folder).as_posix(): crc_record(file) for file in files},
    }
    write_json(folder / ANNOTATOR_RECORD, record)


def _link(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source.resolve(), target)
    except OSError:
        copy_file(source, target)


def _large_files(build: Build) -> Iterator[tuple[str, Path]]:
    for folder, stage in _STAGES.items():
        for name in written_files(stage, build):
            yield f"{folder}/{name}", build.folder(stage.name) / name
    if build.store:
        for name in (store.MANIFEST, *store.COLUMN_FILES):
            yield f"kb/{name}", build.store / name


def copy_annotator(path: Path, target: Path) -> None:
    source = annotator_folder(path)
    if source != target.resolve():
        record = _read_record(source, path)
        shutil.rmtree(target, ignore_errors=True)
        for name in (*record["files"], ANNOTATOR_RECORD):
            _link(source / name, target / name)


def annotator_folder(path: Path) -> Path:
    """`path` is the folder, or the build that it lies in."""
    return (path if (path / ANNOTATOR_RECORD).is_file() else path / ANNOTATOR).resolve()


def open_annotator(path: str | Path, settings: Mapping[str, object] | None = None) -> Build:
    """Its `options["build"]` is the fingerprint of the build that made it."""
    folder = annotator_folder(Path(path))
    record, own = _read_record(folder, Path(path)), flatten(settings or {})
    for key in own:
        if key in _FORCED:
            raise InputError(f"cannot set {key}", "a document has no subject", "leave it out")
        if not key.startswith(_OWN_SETTINGS):
            cause = f"`annotate` can change only {', '.join(_OWN_SETTINGS)}"
            raise InputError(f"cannot set {key}", cause, "set it when you build")
    of_build = flatten({**record["provenance"]["settings"], "refine": {}})
    config = load_config(overrides=of_build | own | _FORCED)
    tables = {
        name: str(folder / name) for name in ("mappings", "learnt") if (folder / name).is_dir()
    }
    config = config.model_copy(update=tables)
    # The text is not the wiki's, so nothing may link it to the wiki.
    provenance = record["provenance"] | {"base_url": "", "settings": config.published()}
    rules = folder / _RULES if _RULES in record["files"] else None
    return Build(
        tuple((name, folder / name) for name in _STAGES),
        Site(**record["site"]),
        config,
        folder / "kb" if (folder / "kb").is_dir() else None,
        0,
        provenance,
        {folder / name: stamp_of(folder / name) for name in record["files"]},
        {"build": record["fingerprint"], "rules": rules},
        fingerprint(record["fingerprint"], config.published()),
    )


def _checked(saved: dict[str, Any]) -> dict[str, Any]:
    """Touches all that is read later, so that damage shows here."""
    files = {
        name: {key: of[key] for key in ("stamp", "crc")}
        for name, of in dict(saved["files"]).items()
    }
    return saved | {
        "fingerprint": str(saved["fingerprint"]),
        "site": vars(Site(**saved["site"])),
        "provenance": saved["provenance"] | {"settings": dict(saved["provenance"]["settings"])},
        "files": files,
    }


def _read_record(folder: Path, given: Path) -> dict[str, Any]:
    problem = f"cannot annotate with {given}"
    if not (folder / ANNOTATOR_RECORD).is_file():
        if Workspace(given).has_dump() and (corpus_folder(given) / MANIFEST).is_file():
            cause = f"it has no {ANNOTATOR}/{ANNOTATOR_RECORD}, like any build of release 0.3.0"
            raise InputError(problem, cause, _AGAIN)
        fix = "give first the output folder of a finished `wikiner-build run`, then the documents"
        raise InputError(problem, "no finished build of a dump is there", fix)
    record: dict[str, Any] = decode_manifest(
        (folder / ANNOTATOR_RECORD).read_bytes(),
        FORMAT_VERSION,
        _checked,
        problem,
        _AGAIN,
        name=ANNOTATOR_RECORD,
    )
    # Only a file with a new size or time is read, and only once: a whole wiki's take seconds.
    files = record["files"]
    touched = {
        n: crc_record(folder / n) for n in files if stamp_of(folder / n) != files[n]["stamp"]
    }
    for name, found in touched.items():
        if found["crc"] != files[name]["crc"]:
            raise InputError(problem, f"{ANNOTATOR}/{name} is missing or has changed", _AGAIN)
    if touched:
        with suppress(OSError):
            write_json(folder / ANNOTATOR_RECORD, record | {"files": files | touched})
    return record
