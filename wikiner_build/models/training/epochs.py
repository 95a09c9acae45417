"""The one training loop: epochs, early stopping, progress and checkpoints."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from tqdm import tqdm

from wikiner_build.base.files import naming, read_json, write_json

Epoch = dict[str, Any]  # its number, loss and dev F1


class Trainable(Protocol):
    epochs: int  # the most; `options.epochs` if that is given

    def train_epoch(self, epoch: int, advance: Callable[[int], object]) -> float | None:
        """One pass, from 1. Tells `advance` of the examples done, and returns the mean loss.

        Chance must depend on the seed and the epoch alone, so that resuming changes nothing.
        """

    def save(self, folder: Path) -> None:
        """Writes what `load` needs into an empty folder. No pickle."""

    def save_state(self, folder: Path) -> None:
        """Writes what `load_state` needs into an empty folder: weights and optimiser. No pickle."""

    def load_state(self, folder: Path) -> None:
        """Goes on from there. The learner has just been started with the same data and options."""


class Trained(NamedTuple):
    history: list[Epoch]
    best_epoch: int
    files: Path  # what `save` wrote after the best epoch
    epochs_run: int  # by this call; the others were done before


def run_epochs(
    learner: Trainable,
    work: Path,
    size: int,
    dev_f1: Callable[[], float] | None = None,
    *,
    patience: int = 0,
    unit: str = "sentences",
    quiet: bool = False,
) -> Trained:
    """Resumes from the checkpoint in `work`. The best epoch is that by `dev_f1`, or the last."""
    history: list[Epoch] = read_json(work / "history") if (work / "history").exists() else []
    resumed = len(history)
    if history and _goes_on(history, learner, patience):
        learner.load_state(work / f"state-{resumed}")
    while _goes_on(history, learner, patience):
        number = len(history) + 1
        label = f"epoch {number}/{learner.epochs}" if learner.epochs > 1 else "train"
        with tqdm(
            desc=label, total=size, unit=f" {unit}", smoothing=0, miniters=1, disable=quiet
        ) as bar:
            loss, f1 = learner.train_epoch(number, bar.update), dev_f1() if dev_f1 else None
            shown = {"loss": loss, "dev F1": f1}
            bar.set_postfix({name: value for name, value in shown.items() if value is not None})
        history.append({"epoch": number, "loss": loss, "dev_f1": f1})
        _checkpoint(learner, history, work, _goes_on(history, learner, patience))
    best = _best(history)
    return Trained(history, best, work / f"model-{best}", len(history) - resumed)


def _best(history: list[Epoch]) -> int:
    """Of equally good epochs the last, so that a model that finds nothing yet is given time."""
    return int(max(reversed(history), key=lambda epoch: epoch["dev_f1"] or 0)["epoch"])


def _goes_on(history: list[Epoch], learner: Trainable, patience: int) -> bool:
    scores = [epoch["dev_f1"] or 0 for epoch in history]
    stale = len(scores) - 1 - scores.index(max(scores)) if any(scores) else 0
    return len(history) < learner.epochs and not 0 < patience <= stale


def _checkpoint(learner: Trainable, history: list[Epoch], work: Path, goes_on: bool) -> None:
    """The history is written last, so it never names a folder that is not whole."""

    def write(name: str, save: Callable[[Path], None]) -> None:
        shutil.rmtree(work / name, ignore_errors=True)
        (work / name).mkdir()
        with naming(work / name):
            save(work / name)

    model, state = f"model-{_best(history)}", f"state-{len(history)}"
    if _best(history) == len(history):
        write(model, learner.save)
    if goes_on:
        write(state, learner.save_state)
    write_json(work / "history", history)
    for folder in work.glob("*-[0-9]*"):
        if folder.name not in (model, state):
            shutil.rmtree(folder, ignore_errors=True)
