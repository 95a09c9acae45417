"""Cuts files into pieces, and has workers turn each piece into facts on disk.

A piece is a folder of Arrow files. It is done once it has its summary, which is written last.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from isal import igzip

from wikiner_build.base.compression import (
    DOWNLOAD_AGAIN,
    Compression,
    compression_of,
    gzip_faults,
    read_records,
    split_evenly,
)
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum, crc, fingerprint, read_json, write_json, write_table
from wikiner_build.base.version import __version__
from wikiner_build.kb.facts import Facts, KbFormat, UnreadableError
from wikiner_build.kb.inputs import WHAT_IS_READ
from wikiner_build.kb.store import FORMAT

SUMMARY = "summary.json"
CUTS = 2  # raise it when files are cut elsewhere, or an import resumes with pieces that do not fit
PIECE_BYTES = 32 << 20  # of text
MAX_RECORD_BYTES = 64 << 20  # a line, or a file that is not read by line
BATCH_BYTES = 8 << 20
_SIFTED_BYTES = 2 << 20
_MOST_SIFTED = 8  # a piece of a gzip file ends after so many times its size in text
_BZ2_RATIO = 16

Task = Callable[[], int]  # gives the bytes of the file that it stands for
Sifted = tuple[bytes, int]  # whole lines, and how many others were dropped
Text = Callable[[], Iterator[Sifted]]  # called by a worker


def stamp(path: Path) -> str:
    """Changes when a file does, or the code that reads it."""
    status = path.stat()
    return fingerprint(path.resolve(), status.st_size, status.st_mtime_ns, FORMAT, __version__)


def write_piece(folder: Path, facts: Facts) -> None:
    tables = facts.tables()
    for name, table in tables.items():
        write_table(folder / f"{name}.arrow", table, "lz4")
    titles = tables.pop("titles", None)
    wikis = titles["wiki"].combine_chunks().value_counts().to_pylist() if titles else []
    summary = {
        "lines": facts.lines,
        "malformed": facts.malformed,
        "examples": facts.examples,
        "facts": sum(map(len, tables.values())),
        "wikis": {wiki["values"]: wiki["counts"] for wiki in wikis},
        "crc32": _crcs(folder),
    }
    write_json(folder / SUMMARY, summary)


@dataclass(frozen=True)
class Extraction:
    """The reading of one file."""

    path: Path
    source: KbFormat
    wikis: tuple[str, ...]
    folder: Path
    piece_bytes: int = PIECE_BYTES

    def pieces(self) -> list[Path]:
        """In the order of the file. Known once `tasks` is exhausted."""
        return [self.folder / str(i) for i in range(read_json(self.folder / "count.json"))]

    def sha256(self) -> str:
        return str(read_json(self.folder / "sha256.json"))

    def tasks(self) -> Iterator[Task]:
        """What is left to do. Lazy, since gzip is unpacked on the way."""
        if not (self.folder / "sha256.json").exists():
            yield self._write_checksum
        if (self.folder / "count.json").exists() and all(map(_is_done, self.pieces())):
            yield partial(int, self.path.stat().st_size)  # nothing but progress
            return
        count = 0
        for size, text in self._cut():
            piece = self.folder / str(count)
            done = _is_done(piece)
            yield partial(int, size) if done else partial(self._extract, piece, text, size)
            count += 1
        write_json(self.folder / "count.json", count)

    def _cut(self) -> Iterator[tuple[int, Text]]:
        """Each piece's size in the file, and its text."""
        size, compression = self.path.stat().st_size, compression_of(self.path)
        if not self.source.by_line:
            yield size, partial(self._read_range, 0, size)
        elif compression is Compression.GZIP:
            yield from self._unpack()
        else:
            ratio = _BZ2_RATIO if compression is Compression.BZ2 else 1
            for start, end in split_evenly(size, self.piece_bytes // ratio):
                yield end - start, partial(self._read_range, start, end)

    def _read_range(self, start: int, end: int) -> Iterator[Sifted]:
        return self._sifted(_range_of_lines(self.path, start, end))

    def _unpack(self) -> Iterator[tuple[int, Text]]:
        """One process unpacks and sifts for all workers. A pipe would be slower than they are.

        The text goes through a few files, which are overwritten and so stay in the system's cache.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        holders: dict[Path, Path] = {}  # the piece whose text a file has
        counted = 0
        with self.path.open("rb") as file, igzip.open(file) as text, gzip_faults(self.path, file):
            read = partial(text.read, min(_SIFTED_BYTES, self.piece_bytes))
            batches = self._sifted(iter(read, b""))
            for number, first in enumerate(batches):
                free = (spool for spool, piece in holders.items() if _is_done(piece))
                spool = next(free, self.folder / f"text-{len(holders)}")
                holders[spool] = self.folder / str(number)
                most = text.tell() + _MOST_SIFTED * self.piece_bytes
                spool.touch()
                sizes = []
                with spool.open("r+b") as kept:
                    for lines, dropped in chain([first], batches):
                        sizes.append((kept.write(lines), dropped))
                        if kept.tell() >= self.piece_bytes or text.tell() >= most:
                            break
                yield file.tell() - counted, partial(_spooled, spool, sizes)
                counted = file.tell()

    def _extract(self, piece: Path, text: Text, size: int) -> int:
        if _is_done(piece):  # on a retry, its text may have made way for another piece's
            return size
        facts = Facts()
        for batch in _joined(text(), facts):
            try:
                self.source.read(batch, self.wikis, facts)
            except UnreadableError as error:
                raise InputError(f"cannot import {self.path}", str(error), DOWNLOAD_AGAIN) from None
        write_piece(piece, facts)
        return size

    def _sifted(self, chunks: Iterable[bytes]) -> Iterator[Sifted]:
        for lines in self._batches(chunks, min(_SIFTED_BYTES, self.piece_bytes)):
            yield self.source.sift(lines, self.wikis)

    def _batches(self, chunks: Iterable[bytes], size: int) -> Iterator[bytes]:
        """Runs of whole lines, or the whole text if the source is not read by line."""
        parts: list[bytes] = []
        held = unbroken = 0
        for chunk in chunks:
            cut = chunk.rfind(b"\n") + 1 if self.source.by_line else 0
            held, unbroken = held + len(chunk), len(chunk) - cut + (0 if cut else unbroken)
            if unbroken > MAX_RECORD_BYTES:
                raise _too_long(self.path, "a line" if self.source.by_line else "the document")
            if cut and held >= size:
                yield b"".join([*parts, memoryview(chunk)[:cut]])
                parts, held = [chunk[cut:]], unbroken
            else:
                parts.append(chunk)
        if held:
            yield b"".join(parts)

    def _write_checksum(self) -> int:
        write_json(self.folder / "sha256.json", checksum(self.path))
        return 0


def _too_long(path: Path, what: str) -> InputError:
    cause = f"{what} is longer than the limit of {MAX_RECORD_BYTES >> 20} MB"
    return InputError(f"cannot import {path}", cause, WHAT_IS_READ)


def _spooled(path: Path, sizes: list[tuple[int, int]]) -> Iterator[Sifted]:
    with path.open("rb") as file:
        for size, dropped in sizes:
            yield file.read(size), dropped


def _joined(text: Iterable[Sifted], facts: Facts) -> Iterator[bytes]:
    """Batches that are worth a reader's fixed costs. Counts the dropped lines in `facts`."""
    parts, held = [], 0
    for lines, dropped in text:
        facts.lines += dropped
        parts.append(lines)
        if (held := held + len(lines)) >= BATCH_BYTES:
            yield b"".join(parts)
            parts, held = [], 0
    if held:
        yield b"".join(parts)


def _range_of_lines(path: Path, start: int, end: int) -> Iterator[bytes]:
    """The lines that follow the line breaks in a range. The first range has the first line too."""
    leading = start > 0  # records start with the break that ends the line before
    for chunk in read_records(path, start, end, b"\n", from_first_byte=not start):
        yield chunk[1:] if leading else chunk
        leading = leading and not chunk


def _is_done(piece: Path) -> bool:
    summary = piece / SUMMARY
    return summary.exists() and read_json(summary).get("crc32") == _crcs(piece)


def _crcs(piece: Path) -> dict[str, int]:
    return {path.name: crc(path) for path in piece.glob("*.arrow")}


def extract(
    extractions: list[Extraction], jobs: int | None, quiet: bool, label: str = "import"
) -> None:
    from wikiner_build.base.workers import progress_bar, run_calls, worker_count

    total = sum(extraction.path.stat().st_size for extraction in extractions)
    # Starting workers takes longer than reading a small input.
    processes = worker_count(jobs) if total > PIECE_BYTES // _BZ2_RATIO else 1
    tasks = (task for extraction in extractions for task in extraction.tasks())
    with progress_bar(label, total, quiet) as bar:
        for size in run_calls(tasks, processes, label):
            bar.update(size)
