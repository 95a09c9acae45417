"""Worker processes that take one call at a time, so that a crash or a hang costs only that call.

The executors of Python and joblib can end neither a single call nor a single worker, and joblib's
takes mapped tables for a leak. Both also wake themselves with empty messages, which Wine loses.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple, TypeVar

import cloudpickle
import psutil
from joblib.externals.loky.backend import get_context

from wikiner_build.base.forking import WORKER_ENVIRONMENT, ctrl_c_held_back, forked

Result = TypeVar("Result")


class Lost(NamedTuple):
    """In the place of a result: what the worker did."""

    fault: str


CRASHED = Lost("was killed or crashed")


def result_of(call: Callable[[], Result]) -> Result | Lost:
    try:
        return call()
    except MemoryError:
        return Lost("ran out of memory")


class Crew:
    """Has as many workers as threads have called `run` at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def run(self, call: Callable[[], Result], timeout: float | None) -> Result | Lost:
        with self._lock:
            if self._closed:
                return Lost("was stopped")
            worker = self._idle.pop() if self._idle else _Worker()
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
            for worker in self._idle:
                worker.kill()  # all at once: the system takes a while to free their memory
            while self._idle:
                self._idle.pop().end()

    def close(self) -> None:
        """Ends all workers, and with them their caches and mapped files."""
        with self._lock:
            self._closed = True
            self._idle += self._busy
        self.end_idle()


class _WorkerError(Exception):
    """Shows the worker's traceback as the cause of its error."""


class _Worker:
    def __init__(self) -> None:
        for start in (forked, _spawned):
            # A new pipe each time: a server that dies may have forked a worker that holds the old.
            self._pipe, far_end = multiprocessing.Pipe()
            with far_end:
                if process := start(_serve, far_end, os.getpid()):
                    self._process = process
                    break
        self._listens = False

    def run(self, call: Callable[[], Result], timeout: float | None) -> Result | Lost:
        request = cloudpickle.dumps(call)
        try:
            self._listens = self._listens or bool(self._receive(timeout))  # or sending may block
            self._pipe.send_bytes(request)
            answer = self._receive(timeout)
        except TimeoutError:
            return Lost(f"hung for {timeout:g} s")
        except (EOFError, OSError):
            return CRASHED
        result: Result
        result, error, trace = cloudpickle.loads(answer)
        if error:
            raise error from _WorkerError(trace)
        return result

    def kill(self) -> None:
        if self._process.is_alive():
            with suppress(psutil.NoSuchProcess):
                psutil.Process(self._process.pid).kill()

    def end(self) -> None:
        self.kill()
        self._process.join()

    def _receive(self, timeout: float | None) -> bytes:
        ready = wait([self._pipe, self._process.sentinel], timeout)
        if self._pipe not in ready:
            raise EOFError if ready else TimeoutError
        return self._pipe.recv_bytes()


def _spawned(target: Callable[..., None], *args: object) -> BaseProcess:
    """Unlike "spawn", joblib's way to start a process does not run the user's script again."""
    context = get_context("loky")
    process: BaseProcess = context.Process(
        target=target, args=args, daemon=True, env=WORKER_ENVIRONMENT
    )
    if sys.platform != "win32":
        context.Lock()  # a first lock starts joblib's tracker, which would let Ctrl-C through
    with ctrl_c_held_back():
        process.start()
    return process


def _serve(pipe: Connection, main_process: int) -> None:
    """A worker leaves Ctrl-C to the main process, and ends when that one has been killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(main_process,), daemon=True).start()
    with suppress(EOFError, OSError):
        pipe.send_bytes(b"listening")
        while True:
            pipe.send_bytes(cloudpickle.dumps(_answer(pipe.recv_bytes())))


def _answer(request: bytes) -> tuple[object, Exception | None, str]:
    try:
        return cloudpickle.loads(request)(), None, ""
    except Exception as error:
        return None, error, traceback.format_exc()


def _end_with(process: int) -> None:
    with suppress(psutil.NoSuchProcess):  # os.getppid() never changes on Windows
        main = psutil.Process(process)
        while main.is_running() and main.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
