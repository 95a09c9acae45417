"""`train`, for the command line and for Python; `evaluate` and `tag` are found here too."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import Paths, as_paths
from wikiner_build.base.options import flag
from wikiner_build.gold.examples import Examples, relabelled, span_labels
from wikiner_build.models.taggers.evaluating import Evaluation, evaluate
from wikiner_build.models.taggers.finetypes import dates_are_times, in_types_of
from wikiner_build.models.taggers.labelsets import common_ground
from wikiner_build.models.taggers.registry import kind_of
from wikiner_build.models.taggers.sources import conll_sentences, training_data
from wikiner_build.models.taggers.span_sources import file_spans, span_data, with_tasks
from wikiner_build.models.taggers.tagging import Tagged, tag
from wikiner_build.models.taggers.training import Labelled, TrainingReport, check_options, fit
from wikiner_build.models.training.data import Sentences
from wikiner_build.models.training.folder import check_target, read_manifest
from wikiner_build.models.training.options import INHERITED, NOT_SELECTING, DataOptions, Options
from wikiner_build.selection.options import Selection

__all__ = ["Evaluation", "Tagged", "check_for_build", "evaluate", "tag", "train"]

_OF_FILES = ("labelset", "token_column", "tag_column")
_OF_SPANS = ("spans", "mentions")


def _sorted_options(values: Mapping[str, Any]) -> tuple[Options, DataOptions, dict[str, Any]]:
    """Checks the options of `train`, and sorts them: for the model, the data and the selection."""
    selecting = Selection.model_fields.keys() - set(NOT_SELECTING)
    given = {name: value for name, value in values.items() if value is not None}
    selection = {k: v for k, v in given.items() if k in selecting and v is not False}
    Selection.of(selection)
    data = DataOptions.of({k: v for k, v in given.items() if k in DataOptions.model_fields})
    own = {k: v for k, v in given.items() if k not in {*selecting, *DataOptions.model_fields}}
    if base := own.get("init_from"):
        saved = read_manifest(Path(base)).options
        own = saved.model_dump(include=INHERITED, exclude_defaults=True) | own
    options = Options.of(own)
    check_options(options)
    reads = kind_of(options.model).reads
    if data.task and reads != "tasks":
        problem = f"cannot use --task with the model {options.model}"
        raise InputError(problem, "it learns one task", "add --model sc-lstm")
    if data.doubt_column is not None and reads in _OF_SPANS:
        problem = f"cannot use --doubt-column with the model {options.model}"
        raise InputError(problem, "it reads doubts from JSONL", "export with --format jsonl")
    return options, data, selection


def _dev_sentences(source: DataOptions, options: Options) -> Labelled | None:
    if not source.dev:
        return None
    if (reads := kind_of(options.model).reads) in _OF_SPANS:
        return file_spans(source.dev, source, reads == "mentions")
    return conll_sentences(source.dev, source.labelset, source.token_column, source.tag_column)


def _refuse_file_options(source: DataOptions) -> None:
    """For training on builds alone. Most of these options also read a dev file."""
    for name in ("doubt_column", *(() if source.dev else _OF_FILES)):
        if getattr(source, name) is not None and not (source.task and name == "token_column"):
            cause = "it reads CoNLL files, and the data is a build"
            raise InputError(f"cannot use {flag(name)}", cause, f"leave {flag(name)} out")


def check_for_build(values: Mapping[str, Any], out: Path) -> None:
    """Refuses what `train` would, as far as that shows before the build is there."""
    options, source, _ = _sorted_options(values)
    check_target(out)
    _refuse_file_options(source)
    _dev_sentences(source, options)
    with_tasks(Sentences.of([]), source)
    for path in filter(None, [options.vectors_file, options.questions]):
        path.stat()


def train(data: Paths, out: str | Path, *, quiet: bool = False, **values: Any) -> TrainingReport:
    """Trains on labelled files and builds. `values` are the command's options."""
    options, source, selection = _sorted_options(values)
    check_target(Path(out))
    paths, dev = as_paths(data), _dev_sentences(source, options)
    if all(path.is_dir() for path in paths):
        _refuse_file_options(source)
    examples: Labelled
    own_dev: Labelled | None
    if (reads := kind_of(options.model).reads) in _OF_SPANS:
        typing = reads == "mentions"
        examples, own_dev, notes = span_data(paths, selection, source, typing, options.seed, quiet)
    else:
        found = training_data(
            paths,
            selection,
            sample=source.sample,
            seed=options.seed,
            labelset=source.labelset,
            columns=(source.token_column, source.tag_column, source.doubt_column),
            quiet=quiet,
        )
        examples, own_dev, notes = found.train, found.dev, found.notes
    if dev and (labels := _labels(examples)):
        dev = _in_types(dev, labels) if reads == "mentions" else _comparable(dev, labels, source)
    if source.language:
        examples.language = source.language
    elif options.init_from and examples.language == "xx":
        examples.language = read_manifest(options.init_from).language
    if reads == "tasks" and isinstance(examples, Sentences):
        examples = with_tasks(examples, source)
    for note in notes:
        logging.getLogger("wikiner_build").warning(note)
    return fit(examples, Path(out), options, dev or own_dev, quiet=quiet)


def _labels(data: Labelled) -> list[str]:
    return data.labels if isinstance(data, Sentences) else span_labels(data)


def _in_types(dev: Iterable[Any], labels: list[str]) -> Labelled:
    """As `evaluate` would read it."""
    rows = in_types_of(labels, list(dev), None)[0]
    names = {"/time": "/date"} if dates_are_times(labels, rows) else {}
    return Examples(
        row._replace(spans=relabelled(row.spans, lambda label: names.get(label, label)))
        for row in rows
    )


def _comparable(dev: Labelled, labels: list[str], source: DataOptions) -> Labelled:
    ours, theirs = common_ground(labels, _labels(dev), source.dev)
    if ours:
        cause, fix = "its labels are not those of the training data", "add --labelset auto"
        raise InputError(f"cannot use {source.dev} as a dev set", cause, fix)
    if not theirs:
        return dev
    return theirs.apply(dev) if isinstance(dev, Sentences) else Examples(theirs.applied(dev.rows))
