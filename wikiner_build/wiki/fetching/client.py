"""Requests as Wikimedia asks for them: from a named client, few at a time, and with patience."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from http import HTTPStatus
from threading import Event
from typing import TypeVar

import requests
from tqdm import tqdm
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from wikiner_build.base.errors import InputError
from wikiner_build.base.version import __version__

Result = TypeVar("Result")

MOST_CONNECTIONS = 3  # what Wikimedia allows one address
CONTACT_VARIABLE = "WIKINER_BUILD_CONTACT"
TRY_ELSEWHERE = "try again later, or with another --mirror; what has arrived is kept"
CHUNK_BYTES = 1 << 16

ATTEMPTS = 7  # in a row without a new byte
FIRST_WAIT = 1.0  # seconds, doubled at each attempt
_LONGEST_WAIT = 3600
_SILENCE = 30  # seconds after which a connection counts as dropped
_LARGEST_LIST = 32 << 20
_BUSY = {408, 429, 500, 502, 503, 504}
_GIVE_CONTACT = f"pass --contact with your e-mail address or web page, or set {CONTACT_VARIABLE}"


def user_agent(contact: str | None, *, required: bool) -> str:
    """In the form of Wikimedia's policy: client/version (contact) library/version."""
    contact = (contact or "").strip()
    if required and not contact:
        cause = "its User-Agent policy asks for a way to reach whoever downloads"
        raise InputError("cannot fetch from Wikimedia", cause, _GIVE_CONTACT)
    if not (contact.isascii() and contact.isprintable()):
        cause = "an HTTP header holds one line of ASCII"
        raise InputError(f"cannot use the contact {contact!r}", cause, _GIVE_CONTACT)
    comment = contact or "builds named-entity corpora"
    return (
        f"wikiner-build/{__version__} ({comment}) {requests.utils.default_user_agent('requests')}"
    )


class Setback(Exception):
    """A failure that another attempt may get past, after `wait` seconds at least."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Client:
    """Threads share one, so that all hold back when the server tells one of them to."""

    def __init__(self, agent: str, quiet: bool) -> None:
        self._session = requests.Session()
        # Sizes and ranges are those of the file itself only if nothing encodes it.
        self._session.headers.update({"User-Agent": agent, "Accept-Encoding": "identity"})
        self._quiet = quiet
        self._not_before = 0.0
        self._stopped = Event()

    def close(self) -> None:
        self._session.close()

    def stop(self) -> None:
        self._stopped.set()

    def check_stopped(self) -> None:
        if self._stopped.is_set():
            raise CancelledError

    def text(self, url: str) -> str | None:
        """A folder's index or a list of files; None if the server has none."""

        def attempt() -> str | None:
            with self.request("GET", url) as response:
                if response is None:
                    return None
                body = bytearray()
                for chunk in response.iter_content(CHUNK_BYTES):
                    body += chunk
                    if len(body) > _LARGEST_LIST:
                        cause = f"it is over {_LARGEST_LIST >> 20} MB, so it is no list of files"
                        raise InputError(f"cannot read {url}", cause, TRY_ELSEWHERE)
                return body.decode("utf-8-sig", "replace")

        return self.persist(url, attempt)

    def size(self, url: str) -> int | None:
        """None if the server has no such file."""

        def attempt() -> int | None:
            with self.request("HEAD", url) as response:
                if response is None:
                    return None
                if not (length := response.headers.get("Content-Length", "")).isdecimal():
                    cause = "the server does not tell its size"
                    raise InputError(f"cannot fetch {url}", cause, TRY_ELSEWHERE)
                return int(length)

        return self.persist(url, attempt)

    def persist(
        self, url: str, attempt: Callable[[], Result], progress: Callable[[], int] = int
    ) -> Result:
        """Repeats the attempt after setbacks. One that adds to `progress` does not count."""
        failures, reached = 0, progress()
        while True:
            while (left := self._not_before - time.monotonic()) > 0:
                self._stopped.wait(left)
                self.check_stopped()
            try:
                return attempt()
            except Setback as setback:
                failures = 1 if progress() > reached else failures + 1
                reached = progress()
                wait = max(setback.wait, FIRST_WAIT * 2 ** (failures - 1))
                if failures == ATTEMPTS or wait > _LONGEST_WAIT:
                    asked = f", and asks for a pause of {wait / 60:,.0f} minutes"
                    more = asked if wait > _LONGEST_WAIT else f", {ATTEMPTS} times in a row"
                    problem = f"cannot fetch {url}"
                    raise InputError(problem, f"{setback}{more}", TRY_ELSEWHERE) from None
                self._not_before = max(self._not_before, time.monotonic() + wait)
                self.tell(f"{url}: {setback}; trying again in {wait:.0f} s")

    def tell(self, message: str) -> None:
        if not self._quiet:
            tqdm.write(message, file=sys.stderr)

    @contextmanager
    def request(self, method: str, url: str, start: int = 0) -> Iterator[requests.Response | None]:
        """One attempt, from the byte `start` on. None if the server has no such file."""
        headers = {"Range": f"bytes={start}-"} if start else {}
        try:
            with self._session.request(
                method, url, headers=headers, stream=method == "GET", timeout=_SILENCE
            ) as response:
                yield response if _found(url, response) else None
        except requests.Timeout:
            raise Setback("the server does not answer") from None
        except requests.exceptions.ChunkedEncodingError:
            raise Setback("the connection was dropped") from None
        except requests.ConnectionError as error:
            raise Setback(f"the connection failed ({_root_cause(error)})") from None
        except requests.RequestException as error:
            raise InputError(f"cannot fetch {url}", _root_cause(error), TRY_ELSEWHERE) from None


def _found(url: str, response: requests.Response) -> bool:
    status = response.status_code
    if status in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        return True
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return False
    cause = f"the server answers with status {status}"
    if status in _BUSY:
        wait = 0.0
        with suppress(InvalidHeader):
            wait = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
        raise Setback(cause, wait)
    fix = f"{_GIVE_CONTACT}; or try a --mirror" if status == HTTPStatus.FORBIDDEN else TRY_ELSEWHERE
    raise InputError(f"cannot fetch {url}", cause, fix)


def _root_cause(error: BaseException) -> str:
    """Without the layers that the libraries wrap around it. It may quote the server."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return re.sub(r"[^ -~]", "?", str(error))[:200]
