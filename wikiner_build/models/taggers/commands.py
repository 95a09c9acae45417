"""`train`, for the command line and for Python."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import Paths, as_paths
from wikiner_build.base.options import flag
from wikiner_build.models.taggers.notice import source_record
from wikiner_build.models.taggers.parses import Parses
from wikiner_build.models.taggers.registry import kind_of
from wikiner_build.models.taggers.sources import (
    DataReader,
    labels_of,
)
from wikiner_build.models.taggers.training import TrainingReport, check_options, fit
from wikiner_build.models.training.data import Sentences
from wikiner_build.models.training.folder import model_output, read_manifest
from wikiner_build.models.training.options import INHERITED, NOT_SELECTING, DataOptions, Options
from wikiner_build.selection.options import Selection

_OF_FILES = ("labelset", "token_column", "tag_column")
_ON_BY_DEFAULT = ("best", "augment")


def _split_options(values: Mapping[str, Any]) -> tuple[Options, DataReader[Any], dict[str, Any]]:
    """Checks the options of `train`, and splits them: for the model, the data and the selection."""
    selecting = Selection.model_fields.keys() - set(NOT_SELECTING)
    given = {name: value for name, value in values.items() if value is not None}
    selection = {
        k: v for k, v in given.items() if k in selecting and (v is not False or k in _ON_BY_DEFAULT)
    }
    Selection.of(selection)
    data = DataOptions.of({k: v for k, v in given.items() if k in DataOptions.model_fields})
    own = {k: v for k, v in given.items() if k not in {*selecting, *DataOptions.model_fields}}
    if base := own.get("init_from"):
        saved = read_manifest(Path(base)).options
        own = saved.model_dump(include=INHERITED, exclude_defaults=True) | own
    options = Options.of(own)
    check_options(options)
    reads = kind_of(options.model).reads
    if data.task and not reads.has_tasks:
        problem = f"cannot use --task with the model {options.model}"
        raise InputError(problem, "it learns one task", "add --model sc-lstm")
    Parses(data.trees, data.spacy).check(f"{options.model} in training", reads.has_trees)
    for name in _OF_FILES if reads.has_roles else ():
        if getattr(data, name) is not None:
            problem = f"cannot use {flag(name)} with the model {options.model}"
            raise InputError(problem, "it would have no effect", "leave the option out")
    if data.doubt_column is not None and not reads.has_doubt_column:
        problem = f"cannot use --doubt-column with the model {options.model}"
        raise InputError(problem, "it reads doubts from JSONL", "export with --format jsonl")
    return options, reads(data), selection


def _refuse_file_options(source: DataOptions) -> None:
    """For training on builds alone. Most of these options also read a dev file."""
    for name in ("doubt_column", *(() if source.dev else _OF_FILES)):
        if getattr(source, name) is not None and not (source.task and name == "token_column"):
            cause = "it reads CoNLL files, and the data is a build"
            raise InputError(f"cannot use {flag(name)}", cause, f"leave {flag(name)} out")


def check_for_build(values: Mapping[str, Any], out: Path) -> None:
    """Refuses what `train` would, as far as that shows before the build is there."""
    options, reader, _ = _split_options(values)
    model_output(out).check()
    _refuse_file_options(reader.options)
    if reader.options.dev:
        reader.read_file(reader.options.dev)
    reader.examples(Sentences.of([]))  # reads the files of other tasks
    for path in filter(None, [options.vectors_file, options.questions]):
        path.stat()


def train(data: Paths, out: str | Path, *, quiet: bool = False, **values: Any) -> TrainingReport:
    """Trains on labelled files and builds. `values` are the command's options."""
    options, reader, selection = _split_options(values)
    model_output(Path(out)).check()
    paths, source = as_paths(data), reader.options
    dev = reader.read_file(source.dev) if source.dev else None
    if all(path.is_dir() for path in paths):
        _refuse_file_options(source)
    sentences, own_dev, notes = reader.read(paths, selection, options.seed, quiet)
    if dev and (labels := labels_of(sentences)):
        dev = reader.comparable(dev, labels)
    if source.language:
        sentences.language = source.language
    elif options.init_from and sentences.language == "xx":
        sentences.language = read_manifest(options.init_from).language
    examples, dev = reader.examples(sentences), dev or own_dev
    dev = reader.dev_examples(dev) if dev else None
    for note in notes:
        logging.getLogger("wikiner_build").warning(note)
    sources = read_manifest(options.init_from).sources if options.init_from else []
    for record in map(source_record, paths):
        sources += [record] * (record not in sources)
    return fit(examples, Path(out), options, dev, sources=sources, quiet=quiet)
