"""What a Dask worker does with a call: each of its threads hands it to a process of its own.

The stages keep state that threads cannot share, hold the interpreter lock, and map tables that
Dask would take for memory in use. A process can also be ended when it hangs or the build is over.
"""

import multiprocessing
import pickle
import socket
import threading
from collections import defaultdict
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum, fingerprint
from wikiner_build.base.processes import Crew
from wikiner_build.base.version import __version__
from wikiner_build.tables import Mappings

SAME_INSTALLATION = "use one installation of wikiner-build everywhere, and restart the cluster"
_IDLE_SECONDS = 300  # so that the processes of a killed build end too


class Session(NamedTuple):
    """A build's use of the cluster, and what a worker must share with it."""

    marker: str  # a new file in the work folder
    inputs: tuple[str, ...]
    software: tuple[tuple[str, str], ...]


_lock = threading.Lock()
_crews: dict[str, Crew] = defaultdict(Crew)  # by the session's marker
_timers: dict[str, threading.Timer] = {}


def software() -> tuple[tuple[str, str], ...]:
    """What decides the rows, beside the inputs and the settings."""
    files = [*Path(__file__).parents[1].rglob("*.py"), *Mappings().files("**/*.*")]
    code = fingerprint(sorted(map(checksum, files)))
    libraries = ((name, version(name)) for name in ("numpy", "pyarrow", "spacy"))
    return (("wikiner-build", f"{__version__} ({code})"), *libraries)


def run_pickled(session: Session, call: bytes, timeout: float | None) -> Any:
    """Gives the call's result, or else `Lost`."""
    # Python denies children to a daemon, lest they outlive it; a crew's workers see to that.
    multiprocessing.current_process().daemon = False
    with _lock:
        crew = _crews[session.marker]
    try:
        return crew.run(partial(_run_here, session, call), timeout)
    finally:
        with _lock:
            if earlier := _timers.get(session.marker):
                earlier.cancel()
            timer = _timers[session.marker] = threading.Timer(_IDLE_SECONDS, crew.end_idle)
            timer.daemon = True
            timer.start()


def end_session(marker: str) -> None:
    """The closed crew stays, to turn away the tasks that are still on their way."""
    with _lock:
        crew = _crews[marker]
    crew.close()


def _run_here(session: Session, call: bytes) -> Any:
    _require_fit(session)
    return pickle.loads(call)()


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
