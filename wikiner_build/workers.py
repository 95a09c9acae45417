"""Runs calls on several processes, and again if a worker dies or hangs.

Calls are picklable, leave their results in shared files, and may safely run twice. `Pool` runs
them on this machine; runner/cluster.py has one that runs them on a Dask cluster.
"""

import faulthandler
import logging
import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.abc import MetaPathFinder
from typing import Generic, TypeVar

import psutil
from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky import process_executor, reusable_executor
from joblib.externals.loky.backend import resource_tracker
from tqdm import tqdm

from wikiner_build.errors import InputError

Result = TypeVar("Result")
log = logging.getLogger("wikiner_build")

DEATHS = (process_executor.TerminatedWorkerError, MemoryError)


class CallsLostError(Exception):
    """Some calls of an attempt gave no result. The message says what a worker did."""


class WorkerLostError(InputError):
    """A call failed even with the machine to itself. `number` is its place among the calls."""

    def __init__(self, label: str, number: int, fault: str) -> None:
        super().__init__(
            f"cannot finish the step {label!r}",
            f"a worker {fault}, again and again",
            "free some memory, or raise workers.timeout if it was only slow; "
            "then run the same command: finished work is kept",
        )
        self.number, self.fault = number, fault


def worker_count(jobs: int | None) -> int:
    return jobs or int(cpu_count())


def progress_bar(label: str, total_bytes: int, quiet: bool = False) -> tqdm:
    """Rate and time left, on standard error."""
    return tqdm(
        desc=f"{label:7}", total=total_bytes, unit="B", unit_scale=True, smoothing=0, disable=quiet
    )


class Pool:
    """With one process the calls run in this one, where nothing can watch them."""

    def __init__(self, processes: int) -> None:
        self.processes = processes

    @staticmethod
    def for_shards(count: int, jobs: int | None) -> "Pool":
        """Starting workers takes longer than one shard does."""
        return Pool(worker_count(jobs) if jobs or count > 1 else 1)

    def run(
        self, calls: Iterable[Callable[[], Result]], label: str, timeout: float | None
    ) -> Iterator[tuple[int, Result]]:
        """The results as they come, each with the place of its call.

        A pool may break as a whole, so only a call that fails alone is known to be at fault.
        """
        if self.processes == 1:
            yield from enumerate(call() for call in calls)
            return
        backlog, lost_before = _Backlog(calls), set[int]()
        while True:
            try:
                for number, result in self.attempt(backlog.draw(), timeout):
                    del backlog.open[number]
                    yield number, result
                return
            except CallsLostError as fault:
                log.warning("%s: a worker %s; its work is done again", label, fault)
            lost = backlog.recall()
            for number in sorted(lost & lost_before):
                yield number, self.run_alone(backlog.open.pop(number), label, timeout, number)
            lost_before = lost

    def run_alone(
        self, call: Callable[[], Result], label: str, timeout: float | None, number: int = 0
    ) -> Result:
        """One attempt, in a worker, while the others are idle."""
        try:
            [(_, result)] = self.attempt([(number, call)], timeout)
        except CallsLostError as fault:
            raise WorkerLostError(label, number, str(fault)) from None
        return result

    def attempt(
        self, calls: Iterable[tuple[int, Callable[[], Result]]], timeout: float | None
    ) -> Iterator[tuple[int, Result]]:
        """Draws only a few calls ahead, and raises if no result has come for `timeout` seconds."""
        with parallel_config(backend="loky", inner_max_num_threads=1):
            parallel = Parallel(
                self.processes,
                return_as="generator_unordered",
                batch_size=1,
                max_nbytes=None,
                timeout=timeout,
                initializer=prepare_worker,
                initargs=(os.getpid(),),
            )
        try:
            with _ctrl_c_held_back():
                results = parallel(delayed(watched)(*numbered, timeout) for numbered in calls)
            yield from results
        except (*DEATHS, multiprocessing.TimeoutError) as error:
            raise CallsLostError(fault_of(error, timeout)) from None

    def close(self) -> None:
        """Idle workers keep files mapped, which Windows then cannot replace or delete."""
        if executor := reusable_executor._executor:
            executor.shutdown(kill_workers=True)


def run_calls(
    calls: Iterable[Callable[[], Result]], processes: int, label: str, timeout: float | None = None
) -> Iterator[Result]:
    """The results in order, from a pool on this machine."""
    early: dict[int, Result] = {}
    due = 0
    for number, result in Pool(processes).run(calls, label, timeout):
        early[number] = result
        while due in early:
            yield early.pop(due)
            due += 1


@contextmanager
def unimported(*modules: str) -> Iterator[None]:
    """In a worker, keeps libraries from loading optional ones that take seconds to import."""

    class Refusal(MetaPathFinder):
        def find_spec(self, name: str, path: object = None, target: object = None) -> None:
            if name in modules and multiprocessing.parent_process():
                raise ModuleNotFoundError(name=name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)


class _Backlog(Generic[Result]):
    """Remembers the calls that were handed out and have given no result."""

    def __init__(self, calls: Iterable[Callable[[], Result]]) -> None:
        self._new = enumerate(calls)
        self._lock = threading.Lock()  # joblib draws from threads, even while a pool breaks
        self._round = 0
        self.open: dict[int, Callable[[], Result]] = {}

    def draw(self) -> Iterator[tuple[int, Callable[[], Result]]]:
        """The open calls and then new ones, until `recall`."""
        own_round = self._round
        yield from list(self.open.items())
        while True:
            with self._lock:
                if own_round != self._round or not (drawn := next(self._new, None)):
                    return
                self.open[drawn[0]] = drawn[1]
            yield drawn

    def recall(self) -> set[int]:
        with self._lock:
            self._round += 1
            return set(self.open)


def fault_of(error: BaseException, timeout: float | None) -> str:
    if isinstance(error, DEATHS):
        return "ran out of memory" if isinstance(error, MemoryError) else "was killed or crashed"
    return f"hung for {timeout:g} s"


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """New workers inherit this, so Ctrl-C spares them while they still import their libraries."""
    if sys.platform == "win32":
        yield
        return
    for tracker in (resource_tracker, multiprocessing.resource_tracker):
        tracker.ensure_running()  # starting one lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def watched(number: int, call: Callable[[], Result], timeout: float | None) -> tuple[int, Result]:
    """The pool's own timeout misses a hang while other workers deliver, so the worker ends itself.

    faulthandler's timer needs no interpreter lock, which a regular expression never lets go of.
    """
    with open(os.devnull, "w", encoding="utf-8") as nowhere:  # noqa: PTH123
        if timeout:
            faulthandler.dump_traceback_later(2 * timeout, file=nowhere, exit=True)
        try:
            return number, call()
        finally:
            faulthandler.cancel_dump_traceback_later()


def prepare_worker(main_process: int) -> None:
    """A worker leaves Ctrl-C to the main process, and ends when that one has been killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # loky takes mapped tables for a leak, and would restart the worker with a warning.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):  # os.getppid() never changes on Windows
            main = psutil.Process(main_process)
            while main.is_running() and main.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
