"""What a Dask worker does with a call: each of its threads hands it to a process of its own.

The stages keep state that threads cannot share, hold the interpreter lock, and map tables that
Dask would take for memory in use. A process can also be ended when it hangs or the build is over.
"""

import multiprocessing
import os
import pickle
import socket
import threading
from concurrent.futures import wait
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from joblib.externals.loky import ProcessPoolExecutor

from wikiner_build.errors import InputError
from wikiner_build.files import checksum, fingerprint
from wikiner_build.tables import Mappings
from wikiner_build.version import __version__
from wikiner_build.workers import DEATHS, fault_of, prepare_worker, watched

SAME_INSTALLATION = "use one installation of wikiner-build everywhere, and restart the cluster"
_IDLE_SECONDS = 300  # so that the processes of a killed build end too
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    # Dask's setting stops glibc from raising these two by itself, which it does up to here.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


class Session(NamedTuple):
    """A build's use of the cluster, and what a worker must share with it."""

    marker: str  # a new file in the work folder
    inputs: tuple[str, ...]
    software: tuple[tuple[str, str], ...]


class Lost(NamedTuple):
    fault: str


_lock = threading.Lock()
_processes: dict[tuple[str, int], ProcessPoolExecutor] = {}  # by marker and thread
_ended: set[str] = set()


def software() -> tuple[tuple[str, str], ...]:
    """What decides the rows, beside the inputs and the settings."""
    files = [*Path(__file__).parents[1].rglob("*.py"), *Mappings().files("**/*.*")]
    code = fingerprint(sorted(map(checksum, files)))
    libraries = ((name, version(name)) for name in ("numpy", "pyarrow", "spacy"))
    return (("wikiner-build", f"{__version__} ({code})"), *libraries)


def run_pickled(session: Session, number: int, call: bytes, timeout: float | None) -> Any:
    """Gives `number` and the call's result, or else `Lost`."""
    key = session.marker, threading.get_ident()
    try:
        with _lock:
            if session.marker in _ended:
                return Lost("was stopped")
            if key not in _processes:
                _processes[key] = _new_process()
            future = _processes[key].submit(_run_here, session, number, call, timeout)
        if wait([future], timeout).done:
            return future.result()
        fault = fault_of(TimeoutError(), timeout)
    except DEATHS as error:
        fault = fault_of(error, timeout)
    if process := _processes.pop(key, None):
        process.shutdown(kill_workers=True)
    return Lost(fault)


def end_session(marker: str) -> None:
    """Ends the session's processes, busy or not, and with them their caches and mapped files."""
    with _lock:
        _ended.add(marker)
        processes = [_processes.pop(key, None) for key in list(_processes) if key[0] == marker]
    for process in filter(None, processes):
        process.shutdown(kill_workers=True)


def _new_process() -> ProcessPoolExecutor:
    # Python denies children to a daemon, lest they outlive it; `prepare_worker` sees to that.
    multiprocessing.current_process().daemon = False
    return ProcessPoolExecutor(
        1,
        timeout=_IDLE_SECONDS,
        initializer=prepare_worker,
        initargs=(os.getpid(),),
        env=_ENVIRONMENT,
    )


def _run_here(session: Session, number: int, call: bytes, timeout: float | None) -> Any:
    _require_fit(session)
    return watched(number, pickle.loads(call), timeout)


@cache
def _require_fit(session: Session) -> None:
    problem = f"cannot use the worker on {socket.gethostname()}"
    for (name, own), (_, wanted) in zip(software(), session.software, strict=False):
        if own != wanted:
            cause = f"it has {name} {own}, and this machine has {wanted}"
            raise InputError(problem, cause, SAME_INSTALLATION)
    for path in map(Path, (session.marker, *session.inputs)):
        if not path.exists():
            shown = path.parent if path == Path(session.marker) else path
            fix = "keep the inputs and the output on a shared file system, under the same paths"
            raise InputError(problem, f"it cannot see this machine's {shown}", fix)
