"""Experiments: many trainings from one file, with a table and a plot of their scores."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from wikiner_build.errors import InputError, install_extra
from wikiner_build.experiments.file import Experiment, load_experiment
from wikiner_build.experiments.plans import plan
from wikiner_build.experiments.results import Summary, markdown, summarise
from wikiner_build.experiments.running import Measurement, Runner
from wikiner_build.experiments.sets import read_sets
from wikiner_build.files import atomic, write_json

FORMAT_VERSION = 1
_WORK = ".wikiner-experiment"


@dataclass(frozen=True)
class ExperimentReport:
    out: Path
    summaries: list[Summary]
    runs: int
    trained: int  # by this call; the other runs were done before


def experiment(
    file: str | Path,
    out: str | Path,
    *,
    data: str | Path | None = None,
    overrides: Mapping[str, object] | None = None,
    quiet: bool = False,
) -> ExperimentReport:
    """Runs a TOML file, or the shipped `grid`, `domains`, `noise` or `features`. It resumes.

    `data` is the folder at which the file's paths start. `overrides` has dotted keys.
    """
    out, design = Path(out), load_experiment(file, Path(data) if data else None, overrides)
    if not find_spec("matplotlib"):
        fix = install_extra("experiments")
        raise InputError("cannot run an experiment", "it needs matplotlib", fix)
    is_taken = os.path.lexists(out) and (not out.is_dir() or any(out.iterdir()))
    if is_taken and not (out / _WORK).is_dir():
        cause = "it is there already, and no experiment wrote it"
        raise InputError(f"will not write to {out}", cause, "choose another folder")
    runs = plan(design, *read_sets(design, quiet))
    total = sum(1 for run in runs for _ in run.with_followers())
    (out / _WORK).mkdir(parents=True, exist_ok=True)
    with tqdm(total=total, unit=" runs", disable=quiet) as bar:
        runner = Runner(out / _WORK, lambda _: bar.update(), quiet)
        for run in runs:
            bar.set_description(run.name)
            runner.complete(run)
    summaries = _write(out, design, runner.measurements)
    return ExperimentReport(out, summaries, total, runner.trained)


def _write(out: Path, design: Experiment, measurements: list[Measurement]) -> list[Summary]:
    from wikiner_build.experiments.plots import write_plot

    scores = [{**m.cell._asdict(), "seed": m.seed, **m.score.as_dict()} for m in measurements]
    described = design.model_dump(mode="json", exclude_unset=True)
    record = {"format_version": FORMAT_VERSION, "experiment": described, "scores": scores}
    write_json(out / "results.json", record)
    summaries, seeds = summarise(measurements), len(set(design.seeds))
    note = f"Mean ± standard deviation over {seeds} seeds." if seeds > 1 else "One seed."
    with atomic(out / "table.md") as temporary:
        text = markdown(design.title, note, [summary.table() for summary in summaries])
        temporary.write_text(text, encoding="utf-8")
    write_plot(out / "plot.png", design.title, summaries, curves=design.kind == "noise")
    return summaries
