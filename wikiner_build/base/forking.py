"""A server that imports the workers' libraries once, while the command starts, and forks them.

This module imports nothing heavy, so that the server can be started first.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

WORKER_ENVIRONMENT = {
    "VECLIB_MAXIMUM_THREADS": "1",
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "MKL", "OPENBLAS", "BLIS", "NUMBA")},
    # Or glibc hands each large array back to the system, and the next one faults on every page.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}

_servers: list[psutil.Process] = []


@contextmanager
def fork_server(module: str) -> Iterator[None]:
    """Only for the owner of the process, since Python has one such server for all its users."""
    if sys.platform == "linux":  # the libraries of macOS do not survive a fork
        with suppress(OSError):  # as when the temporary folder's path is too long for a socket
            _start(module)
    try:
        yield
    finally:
        while _servers:
            with suppress(psutil.NoSuchProcess):
                (server := _servers.pop()).kill()
                server.wait()


def forked(target: Callable[..., None], *args: Any) -> BaseProcess | None:
    """None if no server runs. It waits for the server's imports."""
    with suppress(OSError, EOFError, psutil.NoSuchProcess):
        if sys.platform == "linux" and _servers and _servers[0].status() != psutil.STATUS_ZOMBIE:
            context = multiprocessing.get_context("forkserver")
            process = context.Process(target=target, args=args, daemon=True)
            process.start()
            return process
    return None


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C spares it while it still imports its libraries."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its start would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(module: str) -> None:
    from multiprocessing import forkserver

    sys.modules["__main__"].__spec__ = ModuleSpec("__main__", None)  # or each worker runs it again
    forkserver.set_forkserver_preload([module])
    # By itself, the server would look for modules in the working directory.
    paths = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"}
    with ctrl_c_held_back(), _environment(WORKER_ENVIRONMENT | paths):
        others = psutil.Process().children()
        forkserver.ensure_running()
        _servers.extend(set(psutil.Process().children()).difference(others))


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(values)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
