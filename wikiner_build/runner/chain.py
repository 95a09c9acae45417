"""Runs the tasks that are not done, stage by stage, and skips a page that makes one fail."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from wikiner_build.base.files import read_sealed, remove_temporaries, write_sealed
from wikiner_build.base.workers import Pool, WorkerLostError, log, progress_bar
from wikiner_build.runner.isolation import find_bad_page, remove_trial_files
from wikiner_build.runner.marks import finished_counts, require_unchanged
from wikiner_build.runner.stage import Build, Counts, Stage, Task, add_counts
from wikiner_build.runner.tasks import TaskError, run_task
from wikiner_build.runner.workspace import fingerprint_folders
from wikiner_build.wiki.dump import Shard

MOST_SKIPPED_PER_SHARD = 3  # with more, the fault is hardly in the pages
_TIMEOUT_SHARD_MB = 16
_WHOLE_WIKI_TIMEOUTS = 12  # for a task that sees the whole wiki, and one more for so many shards:
_SHARDS_PER_TIMEOUT = 50
_TAGGER_TIMEOUTS = 24  # without a GPU, an encoder can take an hour for a shard


@dataclass
class Chain:
    stages: Sequence[Stage]
    build: Build
    shards: Sequence[Shard]
    pool: Pool
    quiet: bool
    of_dump: bool
    ran: set[str] = field(default_factory=set)
    unexplained: set[tuple[str, int]] = field(default_factory=set)  # tasks that got a last chance

    @contextmanager
    def watched_after_a_crash(self) -> Iterator[None]:
        """If the last run crashed or hung, tasks run in workers, so that the page can be found."""
        marker = self.build.file(self.stages[0].name, 0, "running")
        self.pool.watched |= marker.exists()
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
        try:
            yield
        except Exception:  # but not Ctrl-C, which is how a hang ends
            marker.unlink(missing_ok=True)
            raise
        marker.unlink(missing_ok=True)

    def run(self) -> dict[str, Counts]:
        remove_trial_files(self.build)
        counts: list[Counts] = []
        while len(counts) < len(self.stages):
            done = self._run_last(self.stages[: len(counts) + 1])
            # Without a page, its shard's earlier marks no longer hold.
            counts = [] if done is None else [*counts, done]
        require_unchanged(self.build, self.stages[-1:], None)
        skipped = Counter(
            f"{title} ({why})"
            for number in range(len(self.shards))
            for title, why in read_sealed(self._skipped_file(number)).items()
        )
        counts[0]["pages skipped"] = skipped
        return {stage.name: own for stage, own in zip(self.stages, counts, strict=True)}

    def _run_last(self, stages: Sequence[Stage]) -> Counts | None:
        """None if the stages must be gone through again."""
        stage, build = stages[-1], self.build
        _tidy(build.shard_folders(stage.name))
        tasks = self._tasks(stage)
        try:
            return add_counts(self._counts_of(stages, tasks))
        except (WorkerLostError, TaskError) as error:
            if not self._work_around(stages, tasks[error.number], error.fault):
                raise
            return None

    def _counts_of(self, stages: Sequence[Stage], tasks: list[Task]) -> Iterator[Counts]:
        """Of each task, which is run unless it is done. Errors carry the task's number."""
        stage, waiting = stages[-1], []
        for task in tasks:
            if (counts := finished_counts(stage, self.build, task)) is None:
                waiting.append(task)
            else:
                yield counts
        if not waiting:
            return
        self.ran.add(stage.name)
        part_size = sum(shard.size for shard in self.shards) // max(stage.parts, 1)
        sizes = [part_size if stage.parts else task.shard.size for task in waiting]
        calls = (partial(run_task, stages, self.build, task) for task in waiting)
        try:
            with progress_bar(stage.name, sum(sizes), self.quiet) as bar:
                for place, counts in self.pool.run(calls, stage.name, self._timeout(stage)):
                    bar.update(sizes[place])
                    yield counts
        except WorkerLostError as error:
            error.number = waiting[error.number].number
            raise

    def _tasks(self, stage: Stage) -> list[Task]:
        if stage.parts:
            return [Task(number, self.shards[0]) for number in range(stage.parts)]
        return [
            Task(number, shard, frozenset(read_sealed(self._skipped_file(number))))
            for number, shard in enumerate(self.shards)
        ]

    def _work_around(self, stages: Sequence[Stage], task: Task, fault: str) -> bool:
        """Whether the task is worth another try."""
        stage = stages[-1]
        hopeless = (stage.name, task.number) in self.unexplained
        if len(task.left_out) >= MOST_SKIPPED_PER_SHARD:
            self._skipped_file(task.number).unlink(missing_ok=True)  # they were blamed wrongly
            return False
        if stage.parts or hopeless or not self.of_dump:
            return False
        log.warning("%s: shard %d: a worker %s; finding the page", stage.name, task.number, fault)
        if found := find_bad_page(stages, self.build, task, self.pool, self._timeout(stage)):
            title, why = found[0], f"in {stage.name}, a worker {found[1]}"
            log.warning("the page %r is skipped: %s", title, why)
            record = self._skipped_file(task.number)
            write_sealed(record, read_sealed(record) | {title: why})
        else:
            self.unexplained.add((stage.name, task.number))
        return True

    def _skipped_file(self, shard: int) -> Path:
        return self.build.file(self.stages[0].name, shard, "skipped")

    def _timeout(self, stage: Stage) -> float:
        config = self.build.config
        timeout = config.workers.timeout * max(1, config.parse.shard_mb / _TIMEOUT_SHARD_MB)
        timeout *= _TAGGER_TIMEOUTS if stage.runs_tagger else 1
        if stage.parts:
            return timeout * (_WHOLE_WIKI_TIMEOUTS + len(self.shards) // _SHARDS_PER_TIMEOUT)
        return timeout


def _tidy(folders: Sequence[Path]) -> None:
    """Removes a stage's work under other fingerprints, and what killed writers left."""
    for other in set(fingerprint_folders(folders[0].parent)).difference(folders):
        shutil.rmtree(other, ignore_errors=True)  # on Windows another program may map a file
    for folder in folders:
        remove_temporaries(folder, below=True)
