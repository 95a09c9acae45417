"""The mark that a finished task leaves, and the checks that its inputs are still what they were."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import crc_record, read_sealed, stamp_of, write_sealed
from wikiner_build.runner.stage import Build, Counts, Outcome, Stage, Task, add_counts


def write_mark(stage: Stage, build: Build, task: Task, outcome: Outcome) -> None:
    folder = _mark_file(stage, build, task.number).parent
    files = {path.relative_to(folder).as_posix(): crc_record(path) for path in outcome.files}
    mark: dict[str, Any] = {
        "files": files,
        "counts": outcome.counts,
        "left_out": sorted(task.left_out),
    }
    mark["varying"] = [path.relative_to(folder).as_posix() for path in outcome.varying]
    write_sealed(_mark_file(stage, build, task.number), mark)


def finished_counts(stage: Stage, build: Build, task: Task) -> Counts | None:
    """None unless the task is done, and every byte that it wrote is still there."""
    mark = read_sealed(path := _mark_file(stage, build, task.number))
    if not mark or mark["left_out"] != sorted(task.left_out):
        return None
    files = {name: crc_record(path.parent / name) for name in mark["files"]}
    if any(files[name]["crc"] != known["crc"] for name, known in mark["files"].items()):
        return None
    if files != mark["files"]:  # as after a copy; or else every later task would read them
        write_sealed(path, mark | {"files": files})
    return add_counts([mark["counts"]])


def written_files(stage: Stage, build: Build) -> dict[str, dict[str, Any]]:
    """The `crc_record` of each file of a finished stage, by its name."""
    return {
        Path(name).name: record
        for number in range(stage.parts or build.shard_count)
        for name, record in read_sealed(_mark_file(stage, build, number))["files"].items()
    }


def require_unchanged(build: Build, stages: Iterable[Stage], shard: int | None) -> None:
    """Checks the user's files, and what `stages` wrote for a shard, or for all of them.

    Only a file with a new size or time is read, so every task can afford this.
    """
    for path, stamp in build.inputs.items():
        if stamp_of(path) != stamp:
            raise _changed(path, "leave it alone while the build runs, and run the same command")
    shards = range(build.shard_count) if shard is None else [shard]
    redo = "run the same command: it makes that file again, and keeps the rest"
    for stage in stages:
        for number in range(stage.parts) or shards:
            if not (mark := read_sealed(mark_file := _mark_file(stage, build, number))):
                raise _changed(mark_file, redo)
            for name, file in mark["files"].items():
                if name in mark["varying"]:
                    continue
                path = mark_file.parent / name
                if file["stamp"] != stamp_of(path) and crc_record(path)["crc"] != file["crc"]:
                    raise _changed(path, redo)


def _mark_file(stage: Stage, build: Build, number: int) -> Path:
    """The files that it names lie beside it."""
    return build.file(stage.name, number, "done")


def _changed(path: Path, fix: str) -> InputError:
    return InputError("cannot go on with the build", f"{path} changed during the build", fix)
