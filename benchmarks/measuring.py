"""What a command costs: wall time, CPU time and the peak memory of all its processes.

The other benchmarks import `measure`. It needs psutil and Linux, whose proportional set size (PSS)
counts a page that processes share once.
"""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

SHORTEST_PAUSE = 0.05
PAUSE_PER_SAMPLING_SECOND = 50  # Reading PSS walks page tables: keep it to 2% of one core.


class Sample(NamedTuple):
    """One process at one moment."""

    pid: int
    cpu_seconds: float
    megabytes: float
    mapped_megabytes: float  # the part of them that is files, which the system can drop


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str


def sample_family(process):
    """A sample of `process`, then one of each of its living descendants."""
    samples = []
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error, OSError, KeyError):  # it has ended meanwhile
                rollup = Path(f"/proc/{member.pid}/smaps_rollup").read_text(encoding="ascii")
                sizes = dict(re.findall(r"(\w+): +(\d+) kB", rollup))
                megabytes = (int(sizes[name]) * 1024 / 1e6 for name in ("Pss", "Pss_File"))
                samples.append(Sample(member.pid, sum(member.cpu_times()[:2]), *megabytes))
    return samples


def measure(command, on_sample=None, log=None, **popen_options):
    """Run `command` and give its `Cost`; if it fails, exit with what it printed.

    `on_sample(seconds since the start, samples)` sees each reading of the processes, the command's
    own first. Peaks that fall between two readings are missed. `log` keeps what it prints.
    """
    command = [str(word) for word in command]
    peak, cpu_by_pid = 0.0, {}
    with log.open("w+b") if log else TemporaryFile() as printed, ThreadPoolExecutor(1) as waiter:
        started = time.perf_counter()
        process = psutil.Popen(command, stdout=printed, stderr=subprocess.STDOUT, **popen_options)
        ending = waiter.submit(lambda: (os.wait4(process.pid, 0), time.perf_counter()))
        pause = SHORTEST_PAUSE
        while not wait([ending], pause).done:
            before = time.thread_time()
            samples = sample_family(process)
            pause = max(SHORTEST_PAUSE, (time.thread_time() - before) * PAUSE_PER_SAMPLING_SECOND)
            peak = max(peak, sum(sample.megabytes for sample in samples))
            cpu_by_pid.update((sample.pid, sample.cpu_seconds) for sample in samples)
            if on_sample and samples:
                on_sample(time.perf_counter() - started, samples)
        (_, status, usage), ended = ending.result()
        printed.seek(0)
        output = printed.read().decode(errors="replace")
    if status:
        sys.exit(f"failed: {' '.join(command)}\n{output[-2000:]}")
    # The system's total leaves out children that nobody waited for; the samples miss last moments.
    cpu_seconds = max(usage.ru_utime + usage.ru_stime, sum(cpu_by_pid.values()))
    return Cost(ended - started, cpu_seconds, peak, output)
