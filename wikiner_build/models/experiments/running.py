"""Trains and tests run by run. A score is stored under a digest of all that decides it."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wikiner_build.base.files import fingerprint, read_json, write_json
from wikiner_build.models.experiments.noise import noisy
from wikiner_build.models.experiments.plans import Cell, Run, Test
from wikiner_build.models.taggers.loading import load_model, score_model
from wikiner_build.models.taggers.training import fit, training_fingerprint
from wikiner_build.models.training.scoring import Score


@dataclass(frozen=True)
class Measurement:
    cell: Cell
    seed: int
    score: Score


class Runner:
    def __init__(self, work: Path, finished: Callable[[Run], object], quiet: bool) -> None:
        self._work, self._finished, self._quiet = work, finished, quiet
        self.measurements: list[Measurement] = []
        self.trained = 0  # by this runner; the others were done before

    def complete(self, run: Run, base: str = "") -> None:
        """A model is kept until the runs that fine-tune it are done."""
        key, seed = _key(run, base), run.options.seed
        if not self._is_done(run, base):
            self._train_and_test(run, key, base)
        for test in run.tests:
            counts = read_json(self._score_file(key, test))
            scored = [counts[label] for label in test.data.classes or counts if label in counts]
            score = Score(*map(sum, zip((0, 0, 0), *scored, strict=True)))
            self.measurements.append(Measurement(test.cell, seed, score))
        self._finished(run)
        for follower in run.then:
            self.complete(follower, key)
        shutil.rmtree(self._work / key, ignore_errors=True)

    def _is_done(self, run: Run, base: str) -> bool:
        key = _key(run, base)
        tested = all(self._score_file(key, test).exists() for test in run.tests)
        return tested and all(self._is_done(follower, key) for follower in run.then)

    def _train_and_test(self, run: Run, key: str, base: str) -> None:
        options, seed = run.options, run.options.seed
        if base:  # the saved model has its vectors, features and encoder
            inherited = {"init_from", "vectors_file", "features", "encoder"}
            kept = options.model_dump(exclude_unset=True, exclude=inherited)
            options = options.of(kept | {"init_from": self._work / base})
        train, dev = noisy(run.train, run.noise, seed), run.dev and noisy(run.dev, run.noise, seed)
        self.trained += fit(train, self._work / key, options, dev, quiet=self._quiet).epochs_run > 0
        model, _ = load_model(self._work / key, options.device)
        for test in run.tests:
            if test.data.test and not (path := self._score_file(key, test)).exists():
                write_json(
                    path, score_model(model, noisy(test.data.test, test.noise, seed)).classes
                )

    def _score_file(self, key: str, test: Test) -> Path:
        data = test.data.test and test.data.test.fingerprint
        return self._work / "scores" / f"{fingerprint(key, data, float(test.noise))}.json"


def _key(run: Run, base: str) -> str:
    return fingerprint(training_fingerprint(run.train, run.dev, run.options), run.noise, base)
