"""Brings files into a folder. A file takes its name only when it is whole and right."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from requests import Response
from tqdm import tqdm

from wikiner_build.base.compression import read_chunks
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import exclusive
from wikiner_build.base.workers import progress_bar
from wikiner_build.wiki.fetching.client import CHUNK_BYTES, TRY_ELSEWHERE, Client, Setback

PARTIAL = ".partial"  # hidden, so that neither a wildcard nor `kb import` takes what is in it


@dataclass(frozen=True)
class Download:
    url: str
    path: Path
    size: int
    algorithm: str | None  # None if no checksum is published
    digest: str | None

    @property
    def partial(self) -> Path:
        return self.path.parent / PARTIAL / self.path.name

    def arrived(self) -> int:
        return self.partial.stat().st_size if self.partial.exists() else 0

    def missing(self) -> int:
        return 0 if self.path.exists() else max(self.size - self.arrived(), 0)


def readable(size: int) -> str:
    return str(tqdm.format_sizeof(size, "B"))


def free_bytes(folder: Path) -> int:
    """The folder need not exist yet."""
    folder = folder.resolve()
    return shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free


def download_all(
    client: Client, files: Sequence[Download], out: Path, connections: int, quiet: bool
) -> None:
    missing, free = sum(file.missing() for file in files), free_bytes(out)
    if missing > free:
        raise InputError(
            f"cannot fetch into {out}",
            f"{readable(missing)} are still to come, and its disk has {readable(free)} free",
            "free some space, choose another folder, or take fewer --parts",
        )
    (out / PARTIAL).mkdir(parents=True, exist_ok=True)
    with (
        exclusive(out / PARTIAL / "lock", f"cannot fetch into {out}", "fetch"),
        progress_bar("fetch", missing, quiet or not missing) as bar,
        ThreadPoolExecutor(connections) as pool,
    ):
        for file in files:
            if not file.path.exists():
                file.partial.touch()  # shows a later run which date was begun
        try:
            tasks = [pool.submit(_download, client, file, bar.update) for file in files]
            for task in as_completed(tasks):
                task.result()
        finally:
            client.stop()


def _download(client: Client, file: Download, advance: Callable[[int], object]) -> None:
    client.check_stopped()
    if file.path.exists():
        client.tell(f"{file.path.name} is here already; checking it")
        if fault := _fault(client, file, file.path):
            cause = f"a file of that name is in the way, and {fault}"
            raise InputError(f"cannot fetch {file.path}", cause, "delete it or move it away")
        file.partial.unlink(missing_ok=True)
        return
    for again in (True, False):
        client.persist(file.url, lambda: _extend(client, file, advance), file.arrived)
        if not (fault := _fault(client, file, file.partial)):
            file.partial.replace(file.path)
            return
        os.truncate(file.partial, 0)
        if again:
            client.tell(f"{file.path.name}: {fault}; fetching it once more")
            advance(-file.size)
    raise InputError(f"cannot fetch {file.url}", f"it came twice, and {fault}", TRY_ELSEWHERE)


def _extend(client: Client, file: Download, advance: Callable[[int], object]) -> None:
    """One attempt at the rest of the file."""
    if (have := file.arrived()) >= file.size:
        return
    with client.request("GET", file.url, have) as response, file.partial.open("ab") as partial:
        if response is None:
            cause = "it is listed, but the server does not have it"
            raise InputError(f"cannot fetch {file.url}", cause, TRY_ELSEWHERE)
        for chunk in _new_bytes(file, response, have):
            client.check_stopped()
            partial.write(chunk)
            advance(len(chunk))
        partial.flush()
        os.fsync(partial.fileno())  # else a power cut could leave a hollow file with the final name
    if file.arrived() < file.size:
        raise Setback("the connection was dropped")


def _new_bytes(file: Download, response: Response, have: int) -> Iterator[bytes]:
    """A server that ignores the range starts from 0, and what is here already is passed over."""
    at, total = 0, response.headers.get("Content-Length", "")
    if sent := re.match(r"bytes (\d+)-\d+/(\S+)", response.headers.get("Content-Range", "")):
        at, total = int(sent[1]), sent[2]
    problem = f"cannot fetch {file.url}"
    if total.isdecimal() and int(total) != file.size:
        cause = f"the server offers {int(total):,} bytes, and {file.size:,} are listed"
        raise InputError(problem, cause, TRY_ELSEWHERE)
    if at > have:
        raise InputError(problem, "the server sends another range than asked for", TRY_ELSEWHERE)
    response.raw.enforce_content_length = False  # it would discard the last bytes before a drop
    for chunk in response.iter_content(CHUNK_BYTES):
        if at + len(chunk) > file.size:
            cause = f"the server sends more than the {file.size:,} bytes that are listed"
            raise InputError(problem, cause, TRY_ELSEWHERE)
        yield chunk[max(have - at, 0) :]
        at += len(chunk)


def _fault(client: Client, file: Download, path: Path) -> str | None:
    """What is wrong with a copy of the file."""
    if (size := path.stat().st_size) != file.size:
        return f"it has {size:,} bytes instead of {file.size:,}"
    if not (file.algorithm and file.digest):
        return None if _unpacks(client, path) else "it is no sound bzip2 file"
    digest = hashlib.new(file.algorithm, usedforsecurity=False)
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):  # in steps, so that Ctrl-C need not wait for 100 GB
            client.check_stopped()
            digest.update(block)
    right = digest.hexdigest() == file.digest.lower()
    return None if right else f"its {file.algorithm} checksum is not the published one"


def _unpacks(client: Client, path: Path) -> bool:
    """Each block of bzip2 has a checksum of its own."""
    with path.open("rb") as stream:
        if stream.read(3) != b"BZh":
            return False
    try:
        for _ in read_chunks(path):
            client.check_stopped()
    except InputError:
        return False
    return True
