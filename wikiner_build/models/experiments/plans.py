"""What each kind of experiment trains and tests, and where the scores go in its tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikiner_build.models.experiments.file import Experiment
from wikiner_build.models.experiments.sets import Splits
from wikiner_build.models.training.data import Sentences
from wikiner_build.models.training.options import Options

REGIMES = IN_DOMAIN, OUT_OF_DOMAIN, MIXED, FINE_TUNED = (
    "in domain",
    "out of domain",
    "mixed",
    "fine-tuned",
)


class Cell(NamedTuple):
    table: str
    row: str
    column: str


class Test(NamedTuple):
    cell: Cell
    data: Splits
    noise: float = 0


@dataclass(frozen=True)
class Run:
    """One training, its tests, and the runs that fine-tune its model."""

    name: str
    options: Options
    train: Sentences
    dev: Sentences | None
    tests: Sequence[Test]
    noise: float = 0
    then: Sequence["Run"] = ()

    def with_followers(self) -> Iterator["Run"]:
        yield self
        for run in self.then:
            yield from run.with_followers()


@dataclass(frozen=True)
class _Setting:
    """One model with one seed."""

    model: str
    options: Options
    sets: Mapping[str, Splits]
    source: str
    rates: Sequence[float]

    @property
    def tested(self) -> dict[str, Splits]:
        return {name: data for name, data in self.sets.items() if data.test}

    def run(
        self,
        trained_on: Sequence[str],
        tests: Sequence[Test],
        noise: float = 0,
        then: Sequence[Run] = (),
    ) -> Run:
        """The last of the data sets decides when to stop."""
        parts = [train for name in trained_on if (train := self.sets[name].train)]
        train = Sentences.mixed(parts)
        data = " and ".join(trained_on) + (f" with noise {noise:g}" if noise else "")
        name = f"{self.model}; {data}; seed {self.options.seed}"
        return Run(name, self.options, train, self.sets[trained_on[-1]].dev, tests, noise, then)


def plan(experiment: Experiment, sets: Mapping[str, Splits], source: str) -> list[Run]:
    """The runs of each seed and model, in the order of the tables."""
    rates, variants = sorted(set(experiment.rates)), experiment.variants()
    return [
        run
        for seed in dict.fromkeys(experiment.seeds)
        for model, options in variants.items()
        for run in _PLANS[experiment.kind](
            _Setting(model, options.model_copy(update={"seed": seed}), sets, source, rates)
        )
    ]


def _grid(setting: _Setting) -> Iterator[Run]:
    table = f"trained on {setting.source}"
    tests = [Test(Cell(table, setting.model, name), data) for name, data in setting.tested.items()]
    yield setting.run([setting.source], tests)


def _domains(setting: _Setting) -> Iterator[Run]:
    def test(name: str, regime: str) -> Test:
        return Test(Cell(setting.model, name, regime), setting.sets[name])

    source = setting.source
    trainable = [name for name, data in setting.tested.items() if data.train and name != source]
    yield setting.run(
        [source],
        [test(name, IN_DOMAIN if name == source else OUT_OF_DOMAIN) for name in setting.tested],
        then=[setting.run([name], [test(name, FINE_TUNED)]) for name in trainable],
    )
    for name in trainable:
        yield setting.run([name], [test(name, IN_DOMAIN)])
        yield setting.run([source, name], [test(name, MIXED)])


def _noise(setting: _Setting) -> Iterator[Run]:
    """At the rate 0, every curve has the score with noise in neither."""
    for trained_at in dict.fromkeys([0, *setting.rates]):
        points = [("train and test", trained_at, trained_at), ("train only", trained_at, 0)]
        if not trained_at:
            points += [("test only", rate, rate) for rate in dict.fromkeys([0, *setting.rates])]
        tests = [
            Test(Cell(f"{name}, noise in {where}", setting.model, f"{rate:g}"), data, tested_at)
            for name, data in setting.tested.items()
            for where, rate, tested_at in points
        ]
        yield setting.run([setting.source], tests, trained_at)


_PLANS: dict[str, Callable[[_Setting], Iterator[Run]]] = {
    "grid": _grid,
    "domains": _domains,
    "noise": _noise,
}
