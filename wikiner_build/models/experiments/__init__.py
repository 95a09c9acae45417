"""Experiments: many trainings from one file, with a table and a plot of their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from wikiner_build.base.errors import require_extra
from wikiner_build.base.files import write_file, write_json
from wikiner_build.base.outputs import RECORD, Output, listed_in, unedited
from wikiner_build.models.experiments.file import Experiment, load_experiment
from wikiner_build.models.experiments.plans import plan
from wikiner_build.models.experiments.results import Summary, markdown, summarise
from wikiner_build.models.experiments.running import Measurement, Runner
from wikiner_build.models.experiments.sets import read_sets

FORMAT_VERSION = 1
_WORK = ".wikiner-experiment"
_FILES = _RESULTS, _TABLE, _PLOT = "results.json", "table.md", "plot.png"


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
    require_extra("cannot run an experiment", "experiments", "matplotlib")
    output = Output(
        out,
        "experiment",
        _WORK,
        lambda: _made(out),
        RECORD,
        _FILES,
        alone=True,
        keeps_work="always",
    )
    output.check()
    runs = plan(design, *read_sets(design, quiet))
    total = sum(1 for run in runs for _ in run.with_followers())
    with output.written() as staging, tqdm(total=total, unit=" runs", disable=quiet) as bar:
        runner = Runner(output.work, lambda _: bar.update(), quiet)
        for run in runs:
            bar.set_description(run.name)
            runner.complete(run)
        summaries = _write(staging, design, runner.measurements)
    return ExperimentReport(out, summaries, total, runner.trained)


def _made(out: Path) -> Sequence[str]:
    if not (out / RECORD).exists() and listed_in(out / _RESULTS, "experiment"):
        return _FILES  # release 0.2.0 took no checksums
    return unedited(out, _RESULTS)


def _write(out: Path, design: Experiment, measurements: list[Measurement]) -> list[Summary]:
    from wikiner_build.models.experiments.plots import write_plot

    scores = [{**m.cell._asdict(), "seed": m.seed, **m.score.as_dict()} for m in measurements]
    described = design.model_dump(mode="json", exclude_unset=True)
    record = {"format_version": FORMAT_VERSION, "experiment": described, "scores": scores}
    write_json(out / _RESULTS, record)
    summaries, seeds = summarise(measurements), len(set(design.seeds))
    note = f"Mean ± standard deviation over {seeds} seeds." if seeds > 1 else "One seed."
    write_file(out / _TABLE, markdown(design.title, note, [s.table() for s in summaries]))
    write_plot(out / _PLOT, design.title, summaries, curves=design.kind == "noise")
    return summaries
