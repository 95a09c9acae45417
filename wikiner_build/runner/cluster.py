"""A pool whose calls run on a Dask cluster that shares this machine's files."""

import pkgutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import cloudpickle
from distributed import Client, Future, KilledWorker

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_json, temporary_name
from wikiner_build.base.processes import CRASHED, Lost, Result
from wikiner_build.base.version import __version__
from wikiner_build.base.workers import Pool, log
from wikiner_build.runner import remote

_QUEUED_CALLS = 1024  # far more than the workers at hand, so that those who join late get some
_ANSWER_SECONDS = 30
_PROBLEM = "cannot go on with the cluster"
_RESUME = "then run the same command: finished work is kept"


class Cluster(Pool):
    """Connects when it gets its first call. It waits `patience` seconds for a cluster's workers."""

    def __init__(self, scheduler: str, work: Path, inputs: Sequence[Path], patience: float) -> None:
        super().__init__(_QUEUED_CALLS)
        self._scheduler, self._work, self._inputs = scheduler, work, inputs
        self._patience = patience
        self._client: Client | None = None
        self._session: remote.Session | None = None

    def attempt(
        self, calls: Iterator[tuple[int, Callable[[], Result]]], timeout: float | None
    ) -> Iterator[tuple[int, Result | Lost]]:
        if not self._client:
            self._client = _connect(self._scheduler, min(self._patience, _ANSWER_SECONDS))
            _require_same_release(self._client)
        session = self._session = self._session or self._new_session()
        running: dict[Future, int] = {}
        finished = SimpleQueue[Future]()
        try:
            while True:
                for number, call in islice(calls, _QUEUED_CALLS - len(running)):
                    task = remote.run_pickled, session, cloudpickle.dumps(call), timeout
                    future = self._client.submit(*task, pure=False)
                    running[future] = number
                    future.add_done_callback(finished.put)
                if not running:
                    return
                future = _next_finished(finished, self._client, self._patience)
                yield running.pop(future), _result(future)
        except BaseException:
            with suppress(Exception):  # the scheduler may be gone
                _ask(self._client, "cancel", list(running))
            self._end_session()  # Dask cannot stop a task that has started
            raise

    def close(self) -> None:
        if self._client:
            self._end_session()
            self._client.close()

    @cached_property
    def _software(self) -> tuple[tuple[str, str], ...]:
        return remote.software()

    def _new_session(self) -> remote.Session:
        marker = temporary_name(self._work / "session")
        marker.touch()
        return remote.Session(str(marker), tuple(map(str, self._inputs)), self._software)

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session and self._client:
            with suppress(Exception):  # the cluster may be gone, and idle processes end anyway
                _ask(self._client, "run", remote.end_session, session.marker, on_error="ignore")
            Path(session.marker).unlink(missing_ok=True)


def _connect(scheduler: str, seconds: float) -> Client:
    problem = f"cannot reach the Dask scheduler {scheduler!r}"
    fix = "start it, and give its address, such as tcp://10.0.0.5:8786, or its scheduler file"
    address = scheduler
    if Path(scheduler).is_file():
        try:
            address = read_json(Path(scheduler))["address"]
        except (ValueError, KeyError, TypeError):
            raise InputError(problem, "that file is no scheduler file", fix) from None
    elif not scheduler.rpartition(":")[2].rstrip("/").isdecimal():
        raise InputError(problem, "it is neither a file nor an address with a port", fix)
    try:
        return Client(address, timeout=seconds, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(problem, str(error), fix) from None


def _ask(client: Client, method: str, *args: object, **options: object) -> Any:
    """A call of the client that does not wait for ever on a machine that has frozen."""
    call = partial(getattr(client, method), *args, **options)
    return client.sync(call, callback_timeout=_ANSWER_SECONDS)


def _require_same_release(client: Client) -> None:
    """Without the package, Dask could not even unpack a task. `remote` checks more closely."""
    question = pkgutil.resolve_name, "wikiner_build.base.version:__version__"
    answers = {}
    try:
        with suppress(OSError):  # a worker that is going away will get no task
            answers = _ask(client, "run", *question, on_error="return")
        answers["the scheduler"] = _ask(client, "run_on_scheduler", *question)
    except ImportError as error:
        answers["the scheduler"] = error
    for where, answer in answers.items():
        if answer != __version__ and not isinstance(answer, OSError):
            has = f"wikiner-build {answer}" if isinstance(answer, str) else "no wikiner-build"
            cause = f"{where} has {has}, and this machine has {__version__}"
            raise InputError("cannot use the cluster", cause, remote.SAME_INSTALLATION)


def _next_finished(finished: SimpleQueue[Future], client: Client, patience: float) -> Future:
    """Dask itself would wait for ever if the workers are gone."""
    last_seen, told = time.monotonic(), False
    while True:
        with suppress(Empty):
            return finished.get(timeout=0.5)
        with suppress(Exception):  # a scheduler that does not answer has no worker for us
            if _ask(client, "nthreads"):
                last_seen, told = time.monotonic(), False
                continue
        if not told:
            log.warning("the cluster has no worker; waiting up to %g s", patience)
            told = True
        if time.monotonic() - last_seen > patience:
            fix = f"start workers, or raise workers.timeout to wait longer; {_RESUME}"
            raise InputError(_PROBLEM, f"it has had no worker for {patience:g} s", fix)


def _result(future: Future) -> Any:
    try:
        return future.result(timeout=_ANSWER_SECONDS)
    except (KilledWorker, TimeoutError):  # a result goes away with the worker that holds it
        return CRASHED
    except CancelledError as error:
        fix = f"see whether the scheduler still runs, and what its log says; {_RESUME}"
        raise InputError(_PROBLEM, f"Dask dropped a task: {error!r}", fix) from None
