"""Kills builds at random moments, resumes them, and compares their rows with an undisturbed one.

python benchmarks/kill_builds.py DUMP [--kb PATH] [--kills 50] [--shard-mb 0.5] [--seed 0]

Each build is killed once in every phase. The progress bars tell which phase it is in.
"""

import argparse
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from wikiner_build import Corpus, InputError
from wikiner_build.builder.stages import STAGES

PHASES = ["start", *(stage.name for stage in STAGES), "publish"]
BAR = re.compile(rf"({'|'.join(PHASES)}) *: +(\d+)%")


class Running:
    def __init__(self, command):
        self.process = psutil.Popen(command, stderr=subprocess.PIPE)
        self.began, self.said = {"start": time.monotonic()}, ""
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self):
        while data := self.process.stderr.read1():
            self.said += data.decode(errors="replace")
            for name, percent in BAR.findall(self.said[-len(data) - 20 :]):
                self.began.setdefault(name, time.monotonic())
                if (name, percent) == (PHASES[-2], "100"):
                    self.began.setdefault("publish", time.monotonic())

    def phase(self):
        return max(map(PHASES.index, list(self.began)))

    def kill_in(self, phase, delay, with_workers):
        """Returns the phase that the kill fell in; None if the build ended first."""
        while self.process.poll() is None and self.phase() < PHASES.index(phase):
            time.sleep(0.001)
        time.sleep(delay)
        with suppress(psutil.NoSuchProcess):
            workers = self.process.children(recursive=True) if with_workers else []
            for process in [self.process, *workers]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        status = self.wait()
        assert status not in (1, 2), self.said
        return PHASES[self.phase()] if status else None

    def wait(self):
        self.reader.join(60)  # the pipe closes once the last worker has gone
        assert not self.reader.is_alive() or self.process.poll() is None, "a worker lives on"
        status = self.process.wait()
        self.reader.join()
        self.process.stderr.close()
        return status


def tables(out):
    return list(Corpus(out).tables())


def kill_builds(dump, folder, kb=None, kills=50, shard_mb=0.5, seed=0, phases=PHASES):
    """Returns the kills by phase, and the number of builds."""
    rng, hits, builds = random.Random(seed), Counter(), 0

    def start(out, jobs):
        options = ["-o", out, "--jobs", jobs, "--set", f"parse.shard_mb={shard_mb}"]
        options += ["--kb", kb] if kb else []
        return Running([sys.executable, "-m", "wikiner_build", "run", *map(str, [dump, *options])])

    reference = start(folder / "undisturbed", 1)
    assert reference.wait() == 0, reference.said
    times = [*(reference.began[phase] for phase in PHASES), time.monotonic()]
    seconds = dict(zip(PHASES, (end - begin for begin, end in pairwise(times)), strict=True))
    expected = tables(folder / "undisturbed")

    while hits.total() < kills or not all(hits[phase] for phase in phases):
        builds += 1
        out = folder / str(builds)
        for phase in phases:
            # Publishing is over in a moment, and the process then takes far longer to end.
            delay = rng.random() * (0.1 if phase == "publish" else seconds[phase])
            if not (hit := start(out, 2).kill_in(phase, delay, rng.random() < 0.5)):
                break
            hits[hit] += 1
            with suppress(InputError):  # a corpus that can be opened must be whole
                assert tables(out) == expected, f"half a corpus after a kill in {hit}"
        resumed = start(out, 2)
        assert resumed.wait() == 0, resumed.said
        assert tables(out) == expected, f"other rows in {out}"
        assert not list(out.rglob("*.tmp")), f"temporary files in {out}"
    return hits, builds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--kb", type=Path)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--shard-mb", type=float, default=0.5)
    parser.add_argument("--seed", type=int, default=0)
    with TemporaryDirectory() as folder:
        hits, builds = kill_builds(folder=Path(folder), **vars(parser.parse_args()))
    print(f"{hits.total()} kills of {builds} builds, and the same rows each time")
    print(", ".join(f"{phase} {hits[phase]}" for phase in PHASES))


if __name__ == "__main__":
    main()
