"""Builds on a Dask cluster in three network namespaces, and cuts one off in mid-stage.

sudo python benchmarks/cut_off.py DUMP [--kb PATH] [--shard-mb 0.5] [--stage parse] [--back]

One namespace has the scheduler and the build, and the others a worker each. They share the file
system, and have no link to the machine's own network. With --back, the task that is cut off is
paused, and goes on writing once its link is up again and the other worker has done the same task.
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from wikiner_build import Corpus

SCHEDULER = "tcp://10.77.0.1:8786"
NO_DASHBOARD = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PATIENCE = 600


def ip(*words):
    subprocess.run(["ip", *words], check=True)


def namespaces(stack):
    """The first holds a bridge, to which the others are linked."""
    names = [f"wikiner-{os.getpid()}-{number}" for number in range(3)]
    hub = names[0]
    for number, name in enumerate(names):
        ip("netns", "add", name)
        stack.callback(ip, "netns", "delete", name)
        if name == hub:
            ip("-n", hub, "link", "add", "name", "eth0", "type", "bridge")
        else:
            peer = ["peer", "name", "eth0", "netns", name]
            ip("-n", hub, "link", "add", "name", f"to{number}", "type", "veth", *peer)
            ip("-n", hub, "link", "set", f"to{number}", "master", "eth0", "up")
        ip("-n", name, "address", "add", f"10.77.0.{number + 1}/24", "dev", "eth0")
        for link in ("lo", "eth0"):
            ip("-n", name, "link", "set", link, "up")
    return names


def start(stack, namespace, *words):
    command = ["ip", "netns", "exec", namespace, sys.executable, "-m", *map(str, words)]
    process = psutil.Popen(command)
    stack.callback(end, process)
    return process


def end(process):
    with suppress(psutil.NoSuchProcess):
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def wait_until(condition, build):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert build.poll() is None, "the build ended first"
        assert time.monotonic() < deadline, "the build is stuck"
        time.sleep(0.01)
    return found


def busy_tasks(worker):
    """The processes to which a Dask worker hands its tasks, if they are running."""
    with suppress(psutil.NoSuchProcess):
        family = worker.children(recursive=True)
        tasks = [process for process in family if "LokyProcess" in " ".join(process.cmdline())]
        return [task for task in tasks if task.status() == psutil.STATUS_RUNNING]
    return []


def build_and_cut(run, out, stage, back):
    """Returns the seconds from the cut to the end of the build."""

    def marks(name):
        return list(out.glob(f"work/{name}/*/*.done"))

    with ExitStack() as stack:
        hub, kept, doomed = namespaces(stack)
        start(stack, hub, "dask", "scheduler", "--host", "10.77.0.1", *NO_DASHBOARD)
        worker = ["dask", "worker", SCHEDULER, "--interface", "eth0", "--nthreads", 1]
        start(stack, kept, *worker, *NO_DASHBOARD)
        victim = start(stack, doomed, *worker, *NO_DASHBOARD)
        build = start(stack, hub, *run, "-o", out, "--scheduler", SCHEDULER)
        [task] = wait_until(lambda: len(marks(stage)) >= 4 and busy_tasks(victim), build)
        if back:
            task.suspend()
        ip("-n", doomed, "link", "set", "eth0", "down")
        cut = time.monotonic()
        print(f"cut off after {len(marks(stage))} tasks of {stage}", flush=True)
        if back:
            after = {"parse": "survey", "anchor": "learn"}[stage]
            wait_until(lambda: marks(after), build)
            before = {mark: mark.stat().st_mtime_ns for mark in marks(stage)}
            with suppress(psutil.NoSuchProcess):
                task.resume()
            ip("-n", doomed, "link", "set", "eth0", "up")
            print(f"back after {time.monotonic() - cut:.0f} s", flush=True)
        assert build.wait(PATIENCE) == 0
        if back:
            late = sum(mark.stat().st_mtime_ns != written for mark, written in before.items())
            print(f"tasks written again by the worker that came back: {late}")
        return time.monotonic() - cut


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--kb", type=Path)
    parser.add_argument("--shard-mb", type=float, default=0.5)
    parser.add_argument("--stage", choices=["parse", "anchor"], default="parse")
    parser.add_argument("--back", action="store_true")
    args = parser.parse_args()
    run = ["wikiner_build", "run", args.dump, "-q", "--set", f"parse.shard_mb={args.shard_mb}"]
    run += ["--kb", args.kb] if args.kb else []
    with TemporaryDirectory() as folder:
        there, here = Path(folder, "cluster"), Path(folder, "local")
        seconds = build_and_cut(run, there, args.stage, args.back)
        subprocess.run([sys.executable, "-m", *run, "-o", here, "--jobs", "1"], check=True)
        found, expected = Corpus(there), Corpus(here)
        assert list(found.tables()) == list(expected.tables()), "other rows"
        assert found.manifest == expected.manifest, "another manifest"
        print(f"the same rows in {len(found.files)} shards, {seconds:.0f} s after the cut")


if __name__ == "__main__":
    main()
