"""`OUT/annotator`: all that labelling a user's documents needs of a build, in one folder."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import copy_file, crc_record, stamp_of, write_json
from wikiner_build.base.manifests import decode_manifest
from wikiner_build.base.records import Site
from wikiner_build.builder.stages import entities, index, label, learn
from wikiner_build.config import load_config
from wikiner_build.corpus.manifest import MANIFEST, corpus_folder
from wikiner_build.kb import store
from wikiner_build.runner.marks import written_files
from wikiner_build.runner.stage import Build
from wikiner_build.runner.workspace import ANNOTATOR, ANNOTATOR_RECORD
from wikiner_build.wiki.text.kept_rules import merge_rules

FORMAT_VERSION = 1
_STAGES = {"index": index.STAGE, "learn": learn.STAGE, "pages": entities.STAGE}
_OWN_SETTINGS = (*label.SETTINGS, "parse.shard_mb", "workers")  # the build has fixed the others
_RULES = "rules.json"  # it only saves time, and may be absent
_KEYS = ("format_version", "fingerprint", "site", "provenance", "files")
_AGAIN = "copy the whole folder again, or run the command that made the build again"


def pack_annotator(build: Build, folder: Path) -> None:
    """Large files are hard links where the disk allows it, so they take no time and no room."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, source in _large_files(build):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(source.resolve(), folder / name)
        except OSError:
            copy_file(source, folder / name)
    for name in ("mappings", "learnt"):  # copies, since people edit tables in place
        if tables := getattr(build.config, name):
            for table in Path(tables).rglob("[!.]*.[tn][sp][vz]"):
                copy_file(table, folder / name / table.relative_to(tables))
    merge_rules(folder / _RULES, build.folder("parse").glob("*.rules"))
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    record = {
        "format_version": FORMAT_VERSION,
        "fingerprint": build.fingerprint,
        "site": vars(build.site),
        "provenance": build.provenance,
        "files": {file.relative_to(folder).as_posix(): crc_record(file) for file in files},
    }
    write_json(folder / ANNOTATOR_RECORD, record)


def _large_files(build: Build) -> Iterator[tuple[str, Path]]:
    for folder, stage in _STAGES.items():
        for name in written_files(stage, build):
            yield f"{folder}/{name}", build.folder(stage.name) / name
    if build.store:
        for name in (store.MANIFEST, *store.COLUMN_FILES):
            yield f"kb/{name}", build.store / name


def open_annotator(path: str | Path, settings: Mapping[str, object] | None = None) -> Build:
    """`path` is the folder, or the build that it lies in. `options["build"]` tells which build."""
    path = Path(path)
    folder = (path if (path / ANNOTATOR_RECORD).is_file() else path / ANNOTATOR).resolve()
    record = _read_record(folder, path)
    own = dict(settings or {})
    if fixed := [key for key in own if not key.strip().lower().startswith(_OWN_SETTINGS)]:
        cause = f"`annotate` can change only {', '.join(_OWN_SETTINGS)}"
        raise InputError(f"cannot set {fixed[0]}", cause, "set it when you build")
    of_build = {**record["provenance"]["settings"], "refine": {}}
    config = load_config(overrides=of_build | own | {"restore.subject": False})
    tables = {
        name: str(folder / name) for name in ("mappings", "learnt") if (folder / name).is_dir()
    }
    config = config.model_copy(update=tables)
    # The text is not the wiki's, so nothing may link it to the wiki.
    provenance = record["provenance"] | {"base_url": "", "settings": config.published()}
    build = Build(
        tuple((name, folder / name) for name in _STAGES),
        Site(**record["site"]),
        config,
        folder / "kb" if (folder / "kb").is_dir() else None,
        0,
        provenance,
        {folder / name: stamp_of(folder / name) for name in record["files"]},
    )
    rules = folder / _RULES if _RULES in record["files"] else None
    return replace(build, options={"build": record["fingerprint"], "rules": rules})


def _read_record(folder: Path, given: Path) -> dict[str, Any]:
    problem = f"cannot annotate with {given}"
    if not (folder / ANNOTATOR_RECORD).is_file():
        if (corpus_folder(given) / MANIFEST).is_file():
            cause = f"it has no folder {ANNOTATOR!r}, which a build of a dump writes"
            raise InputError(problem, cause, _AGAIN)
        fix = "give first the output folder of a finished `wikiner-build run`, then the documents"
        raise InputError(problem, "no finished build is there", fix)
    record: dict[str, Any] = decode_manifest(
        (folder / ANNOTATOR_RECORD).read_bytes(),
        FORMAT_VERSION,
        lambda saved: {key: saved[key] for key in _KEYS},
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
