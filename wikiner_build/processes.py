"""Worker processes that take one call at a time, so that a crash or a hang costs only that call."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

import cloudpickle
import psutil
from joblib.externals.loky.backend.context import LokyContext

Result = TypeVar("Result")

_ONE_THREAD = {
    "VECLIB_MAXIMUM_THREADS": "1",
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "MKL", "OPENBLAS", "BLIS", "NUMBA")},
}


class Lost(NamedTuple):
    """In the place of a result: what the worker did."""

    fault: str


CRASHED = Lost("was killed or crashed")


def result_of(call: Callable[[], Result]) -> Result | Lost:
    try:
        return call()
    except MemoryError:
        return Lost("ran out of memory")
    except BrokenExecutor:
        return CRASHED


class Crew:
    """Has as many workers as threads have called `run` at once."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._environment = _ONE_THREAD | dict(environment or {})
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def run(self, call: Callable[[], Result], timeout: float | None) -> Result | Lost:
        with self._lock:
            if self._closed:
                return Lost("was stopped")
            worker = self._idle.pop() if self._idle else _Worker(self._environment)
            self._busy.add(worker)
        result: Result | Lost | None = None
        try:
            result = result_of(lambda: worker.run(call, timeout))
            return result
        finally:
            with self._lock:
                self._busy.discard(worker)
                if isinstance(result, Lost):
                    worker.end()
                elif not self._closed:
                    self._idle.append(worker)

    def end_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().end()

    def close(self) -> None:
        """Ends all workers, and with them their caches and mapped files."""
        with self._lock:
            self._closed = True
            self._idle += self._busy
        self.end_idle()


class _Launcher(LokyContext):  # type: ignore[misc]
    """joblib's way to start a process, which does not run the user's script again."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment

    def Process(self, **options: Any) -> Any:
        self.process = super().Process(**options, env=self._environment)
        return self.process


class _Worker:
    """On Python's executor, since joblib's takes mapped tables for a leak and restarts workers."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        launcher = _Launcher(environment)
        self._executor = ProcessPoolExecutor(1, launcher, _prepare, (os.getpid(),))
        with _ctrl_c_held_back():
            self._executor.submit(int)  # the first call starts the process
        self._process = psutil.Process(launcher.process.pid)

    def run(self, call: Callable[[], Result], timeout: float | None) -> Result | Lost:
        future: Future[Result] = self._executor.submit(_run_pickled, cloudpickle.dumps(call))
        return future.result() if wait([future], timeout).done else Lost(f"hung for {timeout:g} s")

    def end(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        self._executor.shutdown()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A new worker inherits this, so Ctrl-C spares it while it still imports its libraries."""
    if sys.platform == "win32":
        yield
        return
    multiprocessing.get_context("spawn").Lock()  # starts Python's tracker, which lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run_pickled(call: bytes) -> Any:
    return cloudpickle.loads(call)()


def _prepare(main_process: int) -> None:
    """A worker leaves Ctrl-C to the main process, and ends when that one has been killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):  # os.getppid() never changes on Windows
            main = psutil.Process(main_process)
            while main.is_running() and main.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
