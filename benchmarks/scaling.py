"""How the time, memory and disk of a build, and of what reads it, grow with the dump.

    scaling.py FOLDER [--dump DUMP... --kb STORE] [--steps STEP...] [--beside SMALLER_FOLDER]

`large_dump.py` makes such dumps. Only the step `run` needs one; it builds in FOLDER/build. What the
others write is deleted. Each row is printed and added to FOLDER/figures.jsonl as its step ends, and
each step's messages go to FOLDER/STEP.log. Nothing else should run meanwhile. It needs Linux.
"""

import argparse
import json
import os
import shutil
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measuring import measure

from wikiner_build.base.compression import Compression, compression_of, read_chunks
from wikiner_build.corpus.reader import Corpus, read_shard

COMMAND = [sys.executable, "-m", "wikiner_build"]
ANNOTATED_SENTENCES = 10_000
READERS = {
    "stats": "stats {build}",
    "show": "show {build} {title}",
    "audit": "audit sample {build} --audit {out}",
    "train": "train {build} -o {out} --sample 5000 --algorithm pa",
    "annotate": "annotate {build} {documents} -o {out} --jobs {jobs}",
    "export": "export {build} -o {out} --jobs {jobs}",
    "best": "export {build} -o {out} --jobs {jobs} --best 100000",
    "labels": "export {build} -o {out} --jobs {jobs} --labels ontonotes",
}
COLUMNS = ("seconds", "CPU s", "ms per MB", "own MB", "mapped MB", "peak disk MB", "written MB")


class Reading(NamedTuple):
    time: float
    cpu_seconds: float  # so far
    own: float
    mapped: float
    disk: float  # in use on the whole file system


def watch(command, log):
    """The readings while it runs, and one from before and after."""
    cpu = {}

    def disk():
        return shutil.disk_usage(log.parent).used / 1e6

    def note(_, samples):
        cpu.update((sample.pid, sample.cpu_seconds) for sample in samples)
        mapped = sum(sample.mapped_megabytes for sample in samples)
        own = sum(sample.megabytes for sample in samples) - mapped
        readings.append(Reading(time.time(), sum(cpu.values()), own, mapped, disk()))

    readings = [Reading(time.time(), 0, 0, 0, disk())]
    cost = measure([*COMMAND, *command], note, log, env=os.environ | {"TMPDIR": str(log.parent)})
    return [*readings, Reading(readings[0].time + cost.seconds, cost.cpu_seconds, 0, 0, disk())]


def figures(readings, start=None, end=None):
    start, end = start or readings[0].time, end or readings[-1].time
    before = [reading for reading in readings if reading.time <= start][-1]
    within = [reading for reading in readings if start < reading.time <= end] or [before]
    return {
        "seconds": end - start,
        "CPU s": within[-1].cpu_seconds - before.cpu_seconds,
        "own MB": max(reading.own for reading in within),
        "mapped MB": max(reading.mapped for reading in within),
        "peak disk MB": max(reading.disk for reading in within) - readings[0].disk,
    }


def disk_megabytes(folder, seen):
    """Files that are `seen` already, under any name, do not count again."""
    statuses = (path.stat() for path in folder.rglob("*") if path.is_file())
    sizes = {status.st_ino: status.st_size for status in statuses if status.st_ino not in seen}
    seen.update(sizes)
    return sum(sizes.values()) / 1e6


def xml_megabytes(dump):
    if compression_of(dump) is Compression.NONE:
        return dump.stat().st_size / 1e6
    return sum(len(chunk) for _, chunk in read_chunks(dump)) / 1e6


def stage_spans(build, start, end):
    """A stage ends with its last task's mark. The first includes the start of the program."""
    ends = {}
    for mark in (build / "work").glob("*/**/*.done"):
        stage = mark.relative_to(build / "work").parts[0]
        ends[stage] = max(ends.get(stage, start), mark.stat().st_mtime)
    ends = dict(sorted(ends.items(), key=lambda item: item[1])) | {"publish": end}
    return dict(zip(ends, pairwise([start, *ends.values()]), strict=True))


def build_rows(args):
    build, megabytes = args.folder / "build", sum(map(xml_megabytes, args.dump))
    (args.folder / "megabytes").write_text(str(megabytes))
    with TemporaryDirectory(dir=args.folder) as folder:
        measure([*COMMAND, "demo", "-o", f"{folder}/out"])  # so that no step pays for compiling
    command = ["run", *args.dump, "--kb", args.kb, "--jobs", args.jobs, "-o", build]
    readings = watch(command, args.folder / "run.log")
    yield "run", figures(readings)
    for stage, span in stage_spans(build, readings[0].time, readings[-1].time).items():
        yield f"run: {stage}", figures(readings, *span)
    seen = set()
    disk_megabytes(args.kb, seen)  # the annotator has links to the store's files
    for name in ("corpus", "annotator", "work"):
        yield f"files: {name}", {"written MB": disk_megabytes(build / name, seen)}
    yield "files: others", {"written MB": disk_megabytes(build, seen)}


def reader_rows(args, step):
    build = args.folder / "build"
    files = Corpus(build, defer_check=True).files
    rows = read_shard(files[len(files) // 2], ["title", "text"])[:ANNOTATED_SENTENCES]
    articles = rows.group_by("title", use_threads=False).aggregate([("text", "list")]).to_pylist()
    with TemporaryDirectory(dir=args.folder) as folder:
        out, documents = Path(folder, "out"), Path(folder, "documents.jsonl")
        texts = ({"id": row["title"], "text": " ".join(row["text_list"])} for row in articles)
        documents.write_text("".join(json.dumps(text) + "\n" for text in texts))
        values = {"build": build, "out": out, "documents": documents, "jobs": args.jobs}
        command = [w.format(title=articles[-1]["title"], **values) for w in READERS[step].split()]
        readings = watch(command, args.folder / f"{step}.log")
        yield step, figures(readings) | {"written MB": disk_megabytes(out, set())}


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def record(folder, name, row, smaller):
    if "seconds" in row:
        row["ms per MB"] = 1000 * row["seconds"] / float((folder / "megabytes").read_text())
    with (folder / "figures.jsonl").open("a") as file:
        print(json.dumps({"step": name} | row), file=file)
    base = smaller.get(name, {}).get("ms per MB")
    cells = (f"{row[column]:,.1f}" if column in row else "" for column in COLUMNS)
    print_row(name, *cells, f"{row['ms per MB'] / base:.2f}" if base else "")


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    steps = ["run", *READERS]
    parser.add_argument("folder", type=Path, help="for the build, the logs and the figures")
    parser.add_argument("--dump", type=Path, nargs="+", help="its parts")
    parser.add_argument("--kb", type=Path, help="an imported store")
    parser.add_argument("--steps", nargs="+", choices=steps, help="default: all; run if --dump")
    parser.add_argument("--jobs", type=int, default=2, help="workers (default: 2)")
    parser.add_argument("--beside", type=Path, help="another FOLDER, to compare time per MB with")
    args = parser.parse_args()
    args.steps = args.steps or (steps if args.dump else list(READERS))
    if "run" in args.steps and not (args.dump and args.kb):
        parser.error("the step run needs --dump and --kb")
    if "run" not in args.steps and not (args.folder / "megabytes").exists():
        parser.error(f"the step run has not built in {args.folder}")
    return args


def main():
    args, failed = parse_arguments(), False
    args.folder = args.folder.resolve()
    args.folder.mkdir(parents=True, exist_ok=True)
    lines = (args.beside / "figures.jsonl").read_text().splitlines() if args.beside else []
    smaller = {row["step"]: row for row in map(json.loads, lines)}
    print_row("step", *COLUMNS, "time per MB, over that --beside")
    print_row(*["---"] * (len(COLUMNS) + 2))
    for step in args.steps:
        try:
            for name, row in build_rows(args) if step == "run" else reader_rows(args, step):
                record(args.folder, name, row, smaller)
        except SystemExit as failure:
            if step == "run":
                raise
            print(failure, file=sys.stderr, flush=True)  # the other readers may still work
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
