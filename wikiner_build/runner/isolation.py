"""Finds the page that makes a shard's task fail, by trying the task on fewer and fewer pages."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from wikiner_build.base.workers import Pool, WorkerLostError
from wikiner_build.runner.stage import Build, Stage, Task
from wikiner_build.runner.tasks import TaskError, run_task
from wikiner_build.wiki.dump import read_pages

TRIAL = 999_999  # trials write their files beside the real ones, as the shard of this number
_GROUPS = 16  # a trial that passes takes seconds, and one that hangs takes the whole timeout


def find_bad_page(
    stages: Sequence[Stage], build: Build, task: Task, pool: Pool, timeout: float
) -> tuple[str, str] | None:
    """The title of a page that fails twice on its own in the last stage, and how it fails."""
    alone = partial(pool.run_alone, label=stages[-1].name, timeout=timeout)
    titles = alone(partial(_titles, build, task))

    def fault_with(pages: Sequence[str]) -> str | None:
        trial = Task(TRIAL, task.shard, task.left_out | frozenset(titles).difference(pages))
        try:
            for count, stage in enumerate(stages, 1):
                if not stage.parts:
                    alone(partial(run_task, stages[:count], build, trial))
        except (WorkerLostError, TaskError) as error:
            return error.fault
        return None

    try:
        return None if fault_with([]) else _narrow_down(titles, fault_with)
    finally:
        remove_trial_files(build)


def remove_trial_files(build: Build) -> None:
    for _, folder in build.folders:
        for path in list(folder.rglob(f"*{TRIAL}.*")):
            path.unlink(missing_ok=True)


def _narrow_down(
    titles: Sequence[str], fault_with: Callable[[Sequence[str]], str | None]
) -> tuple[str, str] | None:
    for first in range(min(_GROUPS, len(titles))):
        group = titles[first::_GROUPS]
        if not fault_with(group):
            continue
        if len(group) > 1:
            if found := _narrow_down(group, fault_with):
                return found
        elif fault := fault_with(group):
            return group[0], fault
    return None


def _titles(build: Build, task: Task) -> list[str]:
    pages = read_pages(task.shard, build.site, build.config.tables(), Counter())
    return [p.title for p in pages if p.redirect is None and p.title not in task.left_out]
