"""How the whole build's time, memory and disk grow with the dump and shrink with workers.

    scaling.py SMALL_DUMP LARGE_DUMP STORE [--runs small,large,one-worker] [--json FILE]

`large_dump.py` makes such dumps. Times are wall times, so nothing else should run meanwhile.
Memory is the proportional set size, which needs Linux.
"""

import argparse
import json
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from measuring import measure

from wikiner_build.base.compression import read_chunks

RUNS = ("small", "large", "one-worker")
COMMAND = [sys.executable, "-m", "wikiner_build"]
CPU_PAUSE = 0.1
READINGS_PER_SEARCH = 5  # finding new processes costs more than reading their CPU times
WORKING = 0.5  # of the time between two readings


def busy_seconds(process):
    """Waiting for a core counts, or else other programs would make parallel work look serial."""
    waited = Path(f"/proc/{process.pid}/schedstat").read_text(encoding="ascii").split()[1]
    return sum(process.cpu_times()[:2]) + int(waited) / 1e9


@contextmanager
def watching_cpu():
    """Gives a growing list of (time, how many child processes worked since the last entry).

    Memory is costly to read, so `measure` samples too seldom to see a short serial step.
    """
    readings, stop = [(time.time(), 0)], threading.Event()

    def watch():
        used = Counter()
        for number in count():
            if stop.wait(CPU_PAUSE):
                return
            if number % READINGS_PER_SEARCH == 0:
                family = psutil.Process().children(recursive=True)
            now, working = time.time(), 0
            for process in family:
                with suppress(psutil.Error, FileNotFoundError, ProcessLookupError):
                    seconds = busy_seconds(process)
                    working += seconds - used[process.pid] >= WORKING * (now - readings[-1][0])
                    used[process.pid] = seconds
            readings.append((now, working))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield readings
    finally:
        stop.set()
        watcher.join()
        readings.append((time.time(), 0))


def serial_seconds(readings, start, end):
    """The time between `start` and `end` in which at most one process worked."""
    return sum(
        max(0, min(after, end) - max(before, start))
        for (before, _), (after, working) in pairwise(readings)
        if working <= 1
    )


def stage_spans(out, start, end):
    """A stage ends with its last task's mark. The first includes the start of the program."""
    ends = {}
    for mark in (out / "work").glob("*/*/*.done"):
        stage = mark.parent.parent.name
        ends[stage] = max(ends.get(stage, 0), mark.stat().st_mtime)
    ends = dict(sorted(ends.items(), key=lambda item: item[1])) | {"publish": end}
    return dict(zip(ends, pairwise([start, *ends.values()]), strict=True))


def disk_megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def xml_megabytes(dump):
    return sum(len(chunk) for _, chunk in read_chunks(dump)) / 1e6


def build(dump, megabytes, store, jobs, out):
    """The figures of one whole build, and of its rerun."""
    command = [*COMMAND, "run", dump, "--kb", store, "--jobs", jobs, "--quiet", "-o", out]
    peaks = Counter()

    def note_peaks(_, samples):
        main, *others = (sample.megabytes for sample in samples)
        peaks["main"] = max(peaks["main"], main)
        peaks["worker"] = max([peaks["worker"], *others])

    with watching_cpu() as readings:
        cost = measure(command, note_peaks)
    start, end = readings[0][0], readings[-1][0]
    spans = stage_spans(out, start, end)
    figures = {
        "workers": jobs,
        "MB of XML": megabytes,
        "seconds": cost.seconds,
        "CPU seconds": cost.cpu_seconds,
        "ms per MB": 1000 * cost.seconds / megabytes,
        "peak MB, all processes": cost.peak_megabytes,
        "peak MB, main process": peaks["main"],
        "peak MB, largest worker": peaks["worker" if jobs > 1 else "main"],
    }
    figures |= {f"seconds in {stage}": last - first for stage, (first, last) in spans.items()}
    if jobs > 1:
        figures["serial part, %"] = 100 * serial_seconds(readings, start, end) / (end - start)
        for stage, span in spans.items():
            figures[f"serial seconds in {stage}"] = serial_seconds(readings, *span)
    return figures | {
        "MB of intermediates": disk_megabytes(out / "work"),
        "MB of corpus": disk_megabytes(out / "corpus"),
        "seconds of a rerun": measure(command).seconds,
    }


def ratios(runs):
    small, large, alone = map(runs.get, RUNS)
    found = {}
    if small and large:
        for figure in ("ms per MB", "peak MB, all processes", "peak MB, largest worker"):
            found[f"{figure}: large over small"] = large[figure] / small[figure]
    if large and alone:
        workers, speed_up = large["workers"], alone["seconds"] / large["seconds"]
        found[f"speed-up of {workers} workers over one"] = speed_up
        found["serial part by Amdahl's law, %"] = 100 * (workers / speed_up - 1) / (workers - 1)
    return found


def print_figures(runs):
    print(f"| | {' | '.join(runs)} |\n|{' --- |' * (len(runs) + 1)}")
    for figure in {figure: None for figures in runs.values() for figure in figures}:
        cells = (f"{run[figure]:,.1f}" if figure in run else "" for run in runs.values())
        print(f"| {figure} | {' | '.join(cells)} |")
    print()
    for name, ratio in ratios(runs).items():
        print(f"{name}: {ratio:.2f}")


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name in ("small", "large", "store"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--runs", default=",".join(RUNS), help="default: %(default)s")
    parser.add_argument("--jobs", type=int, default=2, help="workers (default: 2)")
    parser.add_argument("--json", type=Path, help="written after each build")
    parser.add_argument("--work", type=Path, help="where to build (default: the temporary folder)")
    for size in ("small", "large"):
        parser.add_argument(
            f"--{size}-mb", type=float, help="its XML's size, to spare unpacking it"
        )
    args = parser.parse_args()
    args.runs = args.runs.split(",")
    if not set(args.runs) <= set(RUNS):
        parser.error(f"--runs takes some of {','.join(RUNS)}")
    if args.jobs < 2:
        parser.error("--jobs must be 2 or more; the run one-worker has one")
    return args


def main():
    args = parse_arguments()
    sizes, runs = {args.small: args.small_mb, args.large: args.large_mb}, {}
    with TemporaryDirectory(dir=args.work) as folder:
        measure([*COMMAND, "demo", "-o", f"{folder}/out"])  # so that no build pays for compiling
    for name in args.runs:
        dump = args.small if name == "small" else args.large
        sizes[dump] = sizes[dump] or xml_megabytes(dump)
        jobs = 1 if name == "one-worker" else args.jobs
        with TemporaryDirectory(dir=args.work) as folder:
            runs[name] = build(dump, sizes[dump], args.store, jobs, Path(folder) / "out")
        print(f"{name}: {runs[name]['seconds']:.1f} s", file=sys.stderr)
        if args.json:
            text = json.dumps({"runs": runs, "ratios": ratios(runs)}, indent=1)
            args.json.write_text(text + "\n", encoding="utf-8")
    print_figures(runs)


if __name__ == "__main__":
    main()
