"""Reads and checks all of an experiment's data, before any training starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.models.experiments.file import DataSet, Experiment
from wikiner_build.models.taggers.sources import TagReader, conll_sentences
from wikiner_build.models.training.data import Sentences
from wikiner_build.models.training.options import DataOptions

_WHERE = "give the folder of the data with --data, or the path with --set KEY=PATH"


@dataclass(frozen=True)
class Splits:
    train: Sentences | None
    dev: Sentences | None
    test: Sentences | None
    classes: tuple[str, ...]  # the labels to score; empty for all

    @property
    def labels(self) -> set[str]:
        return {
            label for part in (self.train, self.dev, self.test) if part for label in part.labels
        }


def read_sets(experiment: Experiment, quiet: bool) -> tuple[dict[str, Splits], str]:
    """The data sets by name, and the name of the one that every model is trained on."""
    source = _source(experiment)
    _check_paths(experiment)
    tests = [data.test for data in experiment.data.values() if data.test]
    sets = {name: _read(data, tests, quiet) for name, data in experiment.data.items()}
    _check_labels(sets, source)
    return sets, source


def _source(experiment: Experiment) -> str:
    problem = "cannot run the experiment"
    trained = [name for name, data in experiment.data.items() if data.train]
    if not trained or not any(data.test for data in experiment.data.values()):
        cause = f"no data set has `{'test' if trained else 'train'}`"
        raise InputError(problem, cause, "name the file under [data.NAME]")
    if len(trained) > 1 and experiment.kind != "domains":
        cause = f"{' and '.join(trained)} have `train`, and its kind trains on one data set"
        raise InputError(problem, cause, 'keep one, or write kind = "domains"')
    source = experiment.source or trained[0]
    if source not in trained:
        cause = f"the source {source!r} is no data set that has `train`"
        raise InputError(problem, cause, suggestion(source, trained))
    for name, data in experiment.data.items():
        if name != source and not data.test:
            raise InputError(problem, f"{name} has no `test`", f"name it under [data.{name}]")
    return source


def _check_paths(experiment: Experiment) -> None:
    named = [(f"data.{n}.{key}", v) for n, data in experiment.data.items() for key, v in data]
    named += [option for options in experiment.variants().values() for option in options]
    named += [(key, path) for key, paths in named if key == "features" for path in paths]
    missing = {f"{key} ({v})": key for key, v in named if isinstance(v, Path) and not v.exists()}
    if missing:
        raise InputError(
            "cannot find the experiment's data", f"missing: {', '.join(missing)}", _WHERE
        )


def _read(data: DataSet, tests: list[Path], quiet: bool) -> Splits:
    train = dev = None
    if data.train:
        selection = {"exclude": tests} if data.train.is_dir() else {}
        reader = TagReader(DataOptions.of({"sample": data.sample, "labelset": data.labelset}))
        train, dev, _ = reader.read([data.train], selection, 0, quiet)
        if dev and len(dev) > len(train):  # scoring each epoch should not outlast the training
            dev = dev.sample(len(train))
    if data.dev:
        dev = conll_sentences(data.dev, data.labelset)
    test = conll_sentences(data.test, data.labelset) if data.test else None
    return Splits(train, dev, test, tuple(data.classes or ()))


def _check_labels(sets: Mapping[str, Splits], source: str) -> None:
    learnt = sets[source].labels
    for name, splits in sets.items():
        if not (splits.labels <= learnt or learnt <= splits.labels):
            cause = (
                f"it has other labels than {source}: {', '.join(sorted(splits.labels - learnt))}"
            )
            fix = 'add labelset = "auto" to both, which maps them to the four classes'
            raise InputError(f"cannot use the data set {name}", cause, fix)
        for label in set(splits.classes) - splits.labels:
            fix = suggestion(label.upper(), sorted(splits.labels))
            raise InputError(f"cannot score {name} on {label!r}", "it has no such label", fix)
