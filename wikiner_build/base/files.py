"""Atomic writes, checksums, and the column files that workers map from disk."""

import hashlib
import io
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from glob import glob
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
from filelock import FileLock, Timeout
from isal import isal_zlib
from numpy.typing import NDArray

from wikiner_build.base.errors import InputError

_ARRAYS_FORMAT = 1
_TEMPORARY = re.compile(r"\..+\.\d+\.tmp")
_RUST_OS_ERROR = re.compile(r"[^:]*\(os error \d+\)")
Stamp = str
Paths = str | Path | Iterable[str | Path]


def as_paths(paths: Paths | None) -> list[Path]:
    """Input paths. Patterns are expanded, since neither Python nor a Windows shell does that."""
    given = [paths] if isinstance(paths, str | Path) else paths or ()
    return [match for path in given for match in _matches(Path(path))]


def _matches(path: Path) -> list[Path]:
    found = [] if os.path.lexists(path) else sorted(glob(str(path)))  # noqa: PTH207
    return [Path(match) for match in found] or [path]


def ways_to(path: Path, start: Path) -> list[str]:
    """From `start`, which holds if both are moved together; and in full, if only `start` is."""
    return [*way_to(path, start), str(path.resolve())]


def way_to(path: Path, start: Path) -> list[str]:
    """Only from `start`: for a folder that may be published, and so must not tell where it lay."""
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        return [os.path.relpath(path.resolve(), start.resolve())]
    return []


def temporary_name(path: Path) -> Path:
    """Random, since two hosts may write the same file under the same process number."""
    return path.with_name(f".{path.name}.{secrets.randbits(48)}.tmp")


@contextmanager
def naming(path: Path, stand_in: Path | None = None) -> Iterator[None]:
    """Puts `path` in the error of a failed write, which names no file, or only its `stand_in`."""
    try:
        yield
    except OSError as error:
        if error.filename:
            named = Path(str(error.filename))
            if not (stand_in and named.is_relative_to(stand_in)):
                raise
            path /= named.relative_to(stand_in)
        reason = os.strerror(error.errno) if error.errno else error.strerror or str(error)
        raise OSError(error.errno, reason, str(path)) from None
    except InputError:
        raise
    except Exception as error:  # safetensors and tokenizers raise no OSError
        if found := _RUST_OS_ERROR.search(str(error)):
            raise OSError(None, found[0].strip(), str(path)) from None
        raise


class _NamedFile(io.FileIO):
    def write(self, data: Any, /) -> int:
        with naming(Path(self.name)):
            return super().write(data)


def open_to_write(path: Path) -> io.BufferedWriter:
    """Its errors name it, even while other files are open."""
    return io.BufferedWriter(_NamedFile(str(path), "w"))


def write_file(path: Path, content: str | bytes | memoryview) -> None:
    """Text becomes UTF-8, with its line ends as they are."""
    with open_to_write(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def copy_file(source: Path, target: Path) -> None:
    """Unlike `shutil`'s errors, these name the file that could not be written."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open("rb") as original, open_to_write(target) as copy:
        shutil.copyfileobj(original, copy)


def copy_files(source: Path, target: Path) -> None:
    for file in filter(Path.is_file, source.rglob("*")):
        copy_file(file, target / file.relative_to(source))


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Gives a temporary path, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_name(path)
    try:
        with naming(path, temporary):
            yield temporary
            temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def remove_temporaries(folder: Path, below: bool = False) -> None:
    """What `atomic` leaves when its process is killed. The caller must hold the folder's lock."""
    for path in list(folder.glob("**/.*.tmp" if below else ".*.tmp")):
        if _TEMPORARY.fullmatch(path.name):
            with suppress(OSError):
                path.unlink()


@contextmanager
def exclusive(lock_file: Path, problem: str, rival: str, fix: str = "") -> Iterator[None]:
    """Keeps other processes out. The system frees the lock if its holder is killed."""
    lock = FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        fix = fix or "wait for that one to end, or choose another output folder"
        raise InputError(problem, f"another {rival} is writing to it", fix) from None
    try:
        yield
    finally:
        lock.release()


def write_json(path: Path, value: object) -> None:
    with atomic(path) as temporary:
        temporary.write_text(json.dumps(value, indent=1, ensure_ascii=False), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_sealed(path: Path, record: Mapping[str, Any]) -> None:
    """JSON with a digest of itself, for what a build can work out again."""
    write_json(path, {"seal": fingerprint(record), "record": record})


def read_sealed(path: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        saved = read_json(path)
        if saved["seal"] == fingerprint(saved["record"]):
            return dict(saved["record"])
    return {}


def write_table(path: Path, table: pa.Table, compression: str | None = None) -> None:
    """An Arrow file. Without compression, `read_table` maps it and copies nothing."""
    options = pa.ipc.IpcWriteOptions(compression=compression, use_threads=False)
    with (
        atomic(path) as temporary,
        pa.OSFile(str(temporary), "wb") as file,  # Windows cannot rename a file that is open
        pa.ipc.new_file(file, table.schema, options=options) as writer,
    ):
        writer.write_table(table.combine_chunks())


def read_table(path: Path) -> pa.Table:
    options = pa.ipc.IpcReadOptions(use_threads=False)
    return pa.ipc.open_file(pa.memory_map(str(path)), options=options).read_all()


def write_arrays(path: Path, **arrays: Any) -> None:
    """Learnt weights, compressed, with a format version."""
    with atomic(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, format=_ARRAYS_FORMAT, **arrays)


def write_array(path: Path, array: NDArray[Any]) -> None:
    """A `.npy` file. Given a real file, NumPy would not notice that its last write failed."""
    with atomic(path) as temporary, temporary.open("wb") as file:
        np.save(SimpleNamespace(write=file.write), array)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        version = arrays["format"]
    except (ValueError, KeyError, EOFError, BadZipFile):
        raise InputError(
            f"cannot read {path}", "it is damaged, or holds no weights", "make it again"
        ) from None
    if version > _ARRAYS_FORMAT:
        raise InputError(f"cannot read {path}", "a later release wrote it", "upgrade wikiner-build")
    return arrays


def checksum(path: Path) -> str:
    """SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def crc(path: Path) -> int:
    """CRC-32, which shows damage as fast as the file can be read."""
    value = 0
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(1 << 18):
            value = isal_zlib.crc32(chunk, value)
    return value


def stamp_of(path: Path, strict: bool = False) -> Stamp:
    """Changes when the file is written to or removed.

    A `strict` one changes even if a writer sets the time back, but also with the file's rights.
    """
    try:
        status = path.stat()
    except FileNotFoundError:
        return "missing"
    stamp = f"{status.st_size} {status.st_mtime_ns}"
    return f"{stamp} {status.st_ctime_ns}" if strict else stamp


def crc_record(path: Path) -> dict[str, Any]:
    """A file's CRC, and the stamp by which a running build sees that it has not been touched."""
    return {"stamp": stamp_of(path), "crc": crc(path) if path.is_file() else None}


def fingerprint(*values: object) -> str:
    """A short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]


def write_columns(
    path: Path, columns: Mapping[str, NDArray[Any] | pa.Array], packed: bool = False
) -> None:
    """Arrays of different lengths in one Arrow file, as the cells of its single row.

    Unless it is `packed`, `read_columns` maps it and copies nothing.
    """
    cells, fields = [], []
    for name, values in columns.items():
        layout = None
        if packed and isinstance(values, np.ndarray) and values.dtype.kind in "iu":
            rises = bool((values[1:] >= values[:-1]).all())
            layout = {"type": values.dtype.str, "gaps": "yes" * rises}
            values = np.diff(values, prepend=values[:1] * 0) if rises else values.copy()
            # The first bytes of all numbers, then the second: these pack smaller and faster.
            values = values.view(np.uint8).reshape(-1, values.itemsize).T.ravel()
        cells.append(pa.LargeListArray.from_arrays([0, len(values)], pa.array(values)))
        fields.append(pa.field(name, cells[-1].type, metadata=layout))
    write_table(path, pa.table(cells, schema=pa.schema(fields)), "zstd" if packed else None)


def read_columns(path: Path) -> dict[str, Any]:
    """What `write_columns` wrote: numbers and truth values for NumPy, the rest for Arrow."""
    table, columns = read_table(path), {}
    for field, cell in zip(table.schema, table.columns, strict=True):
        values = cell.chunk(0).values
        if pa.types.is_primitive(values.type):
            values = values.to_numpy(zero_copy_only=False)
        if layout := field.metadata:
            kind = np.dtype(layout[b"type"].decode())
            values = np.stack(np.split(values, kind.itemsize), 1).view(kind).ravel()
            values = np.cumsum(values, dtype=kind) if layout[b"gaps"] else values
        columns[field.name] = values
    return columns
