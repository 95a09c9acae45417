"""Trains a tagger of any kind, and saves it with its manifest."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import fingerprint, write_file
from wikiner_build.base.options import flag
from wikiner_build.base.version import __version__
from wikiner_build.models.features.folder import read_manifest as read_features_manifest
from wikiner_build.models.taggers.loading import score_model
from wikiner_build.models.taggers.notice import model_notice
from wikiner_build.models.taggers.registry import COMMON_OPTIONS, KINDS, kind_of, model_module
from wikiner_build.models.taggers.sources import check_names
from wikiner_build.models.training.data import Labelled
from wikiner_build.models.training.epochs import run_epochs
from wikiner_build.models.training.folder import (
    TAGGER,
    Manifest,
    model_output,
    publish,
    read_manifest,
    training_folder,
)
from wikiner_build.models.training.options import Options
from wikiner_build.selection.notice import NOTICE


@dataclass(frozen=True)
class TrainingReport:
    out: Path
    manifest: Manifest
    epochs_run: int  # by this call; the others were done before

    @property
    def dev_f1(self) -> float | None:
        f1: float | None = self.manifest.history[self.manifest.best_epoch - 1]["dev_f1"]
        return f1


def check_options(options: Options) -> None:
    """Refuses what would have no effect or cannot work, before any data is read."""
    heeded = (*COMMON_OPTIONS, *kind_of(options.model).options)
    for name in options.model_dump(exclude_defaults=True):
        if name not in heeded:
            others = " or ".join(other for other, kind in KINDS.items() if name in kind.options)
            problem = f"cannot use {flag(name)} with the model {options.model}"
            raise InputError(problem, "it would have no effect", f"add --model {others}")
    base = read_manifest(options.init_from).options.model if options.init_from else options.model
    if base != options.model:
        problem = f"cannot fine-tune {options.init_from} as {options.model}"
        raise InputError(problem, f"it is a {base} model", f"use --model {base}")
    for folder in options.features:
        if folder.is_file():
            fix = "give the output folder of `pretrain`; word vectors go to --vectors-file"
            raise InputError(f"cannot use --features {folder}", "it is a file", fix)
    contents = [fingerprint(read_features_manifest(folder).files) for folder in options.features]
    if len(set(contents)) < len(contents):
        raise InputError("cannot use --features", "the same ones are given twice", "give them once")
    model_module(options.model)


def fit(
    data: Labelled,
    out: Path,
    options: Options,
    dev: Labelled | None = None,
    *,
    sources: Sequence[dict[str, Any]] = (),
    quiet: bool = False,
) -> TrainingReport:
    """Saves the epoch with the best F1 on `dev`, or else the last one.

    The same call again resumes, or does nothing if the model is there.
    """
    check_options(options)
    check_names(data)
    digest = fingerprint(training_fingerprint(data, dev, options), data.language)
    output = model_output(out)
    with training_folder(output, digest) as work:
        if saved := TAGGER.finished(out, digest):
            return TrainingReport(out, saved, 0)
        learner = model_module(options.model).start(data, options)
        dev_f1 = (lambda: score_model(learner, dev).f1) if dev else None
        run = run_epochs(learner, work, len(data), dev_f1, patience=options.patience, quiet=quiet)
        manifest = Manifest(
            fingerprint=digest,
            options=options.model_copy(update=dict.fromkeys(_paths(options)) | {"features": ()}),
            language=data.language,
            tags=learner.tags,
            sentences=len(data),
            sources=list(sources),
            history=run.history,
            best_epoch=run.best_epoch,
        )
        if sources:
            write_file(output.staging / NOTICE, model_notice(sources))
        publish(output, manifest, run.files)
    return TrainingReport(out, read_manifest(out), run.epochs_run)


def _paths(options: Options) -> dict[str, Path]:
    return {name: value for name, value in options if isinstance(value, Path)}


def training_fingerprint(data: Labelled, dev: Labelled | None, options: Options) -> str:
    values = options.model_dump(exclude={"device"})
    for name, path in _paths(options).items():
        if name == "init_from":
            values[name] = read_manifest(path).files
        elif path.exists():
            values[name] = (path.name, path.stat().st_size, path.stat().st_mtime_ns)
    values["features"] = [read_features_manifest(folder).files for folder in options.features]
    return fingerprint(__version__, data.fingerprint, dev.fingerprint if dev else None, values)
