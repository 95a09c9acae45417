"""The decompressed bytes of any byte range of a file, so that workers read their own ranges.

A plain file splits anywhere. A bz2 file, of one stream or many, splits between its blocks: each
belongs to the range in which its first bit lies. A gzip file can only be read from its start.
"""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np
from indexed_bzip2 import IndexedBzip2FileRaw
from isal import isal_zlib

from wikiner_build.base.errors import InputError

GAP = b"\0"  # stands for bytes that could not be read; no XML may hold it
DOWNLOAD_AGAIN = "download the file again, and compare its checksum with the published one"
_CHUNK_BYTES = 1 << 20
_SCAN_BYTES = 1 << 18
_MAX_BLOCK_BYTES = 2_400_000  # 900,000 symbols of 20 bits, and the tables
_BLOCK_MAGIC = 0x314159265359
_END_MAGIC = 0x177245385090
_MAGIC_BITS = 48
_CRC_BITS = 32
_STREAM_HEADER = b"BZh9"
_UNREAD_FORMATS = {
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"PK\x03\x04": "zip",
    b"\xfd7zXZ\x00": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
}


class CutShortError(InputError):
    """All that precedes the cut is sound."""


class Compression(Enum):
    NONE = "plain"
    BZ2 = "bz2"
    GZIP = "gzip"


def compression_of(path: Path) -> Compression:
    """Judges by content. Refuses a path that is missing, a folder, empty or in another format."""
    problem = f"cannot read {path}"
    try:
        if path.is_dir():
            raise InputError(problem, "it is a folder", "name the files in it")
        if path.exists() and not path.is_file():
            raise InputError(problem, "it is a pipe or a device", "save it to a file first")
        with path.open("rb") as file:
            head = file.read(8)
    except FileNotFoundError:
        raise InputError(problem, "the file does not exist", "check the path") from None
    except OSError as error:
        raise InputError(problem, str(error.strerror), "check the path and its rights") from None
    if not head:
        raise InputError(problem, "the file is empty", DOWNLOAD_AGAIN)
    for magic, name in _UNREAD_FORMATS.items():
        if head.startswith(magic):
            cause = f"it is packed with {name}, and only bz2, gzip and plain files are read"
            raise InputError(problem, cause, "unpack it first")
    if head.startswith(b"BZh"):
        return Compression.BZ2
    return Compression.GZIP if head.startswith(b"\x1f\x8b") else Compression.NONE


def split_evenly(size: int, range_bytes: int) -> list[tuple[int, int]]:
    """Equal ranges, each of about `range_bytes`, that cover a file of `size` bytes.

    Several are an even number, or the last would keep only one of two workers busy.
    """
    wanted = size / max(1, range_bytes)
    count = 1 if wanted < 1.5 else min(size, 2 * round(wanted / 2))
    return list(pairwise(size * step // count for step in range(count + 1)))


def read_chunks(
    path: Path, start: int = 0, end: int | None = None, salvage: bool = False
) -> Iterator[tuple[int, bytes]]:
    """Decompressed chunks from byte `start` to the end of the file, each with its file offset.

    No chunk straddles `end`: those whose offset is below it are the range's own. Damage at the very
    start of a bz2 range is reported to the reader of the range before: read one chunk past `end`.
    With `salvage`, a GAP takes the place of bz2 blocks that do not decode.
    """
    compression = compression_of(path)
    with path.open("rb") as file:
        if compression is Compression.BZ2 and salvage:
            yield from _sound_bz2_blocks(path, file, start, end or path.stat().st_size)
        elif compression is Compression.BZ2:
            yield from _bz2_blocks(path, file, start)
        elif compression is Compression.GZIP:
            if start:
                raise ValueError("gzip can only be read from the start")
            yield from _gzip_chunks(path, file)
        else:
            yield from _plain_chunks(file, start, end or 0)


def read_records(
    path: Path,
    start: int,
    end: int,
    opener: bytes,
    from_first_byte: bool = False,
    salvage: bool = False,
) -> Iterator[bytes]:
    """The records whose `opener` starts in a byte range, whole, in chunks that break anywhere.

    Ranges that cover a file give each record once. What precedes the first opener is left out,
    unless `from_first_byte`: for lines, pass b"\\n" and `from_first_byte=start == 0`.
    """
    begun = from_first_byte
    pending = b""
    owned = 0  # how many bytes of `pending` come from the range itself
    for offset, chunk in read_chunks(path, start, end, salvage):
        pending += chunk
        if offset < end:
            owned = len(pending)
        if not begun and 0 <= (first := pending.find(opener)) < owned:
            begun, pending, owned = True, pending[first:], owned - first
        if begun and (stop := pending.find(opener, owned)) >= 0:
            yield pending[:stop]
            return
        settled = max(0, len(pending) - len(opener) + 1)  # the rest may be the start of an opener
        if begun:
            yield pending[:settled]
        elif offset >= end and settled >= owned:
            return
        pending, owned = pending[settled:], max(0, owned - settled)
    if begun:
        yield pending


def cut_short(path: Path, detail: str) -> InputError:
    return CutShortError(f"cannot read {path}", f"the file is cut short: {detail}", DOWNLOAD_AGAIN)


def _damaged(path: Path, detail: str) -> InputError:
    return InputError(f"cannot read {path}", f"the file is damaged: {detail}", DOWNLOAD_AGAIN)


def _plain_chunks(file: BinaryIO, offset: int, end: int) -> Iterator[tuple[int, bytes]]:
    file.seek(offset)
    while chunk := file.read(min(end - offset, _CHUNK_BYTES) if offset < end else _CHUNK_BYTES):
        yield offset, chunk
        offset += len(chunk)


@contextmanager
def gzip_faults(path: Path, file: BinaryIO) -> Iterator[None]:
    """Turns the errors of either gzip library into messages. `file` is the packed one."""
    try:
        yield
    except EOFError:
        raise cut_short(path, f"its gzip data breaks off at byte {file.tell():,}") from None
    except (gzip.BadGzipFile, zlib.error, isal_zlib.error) as error:
        raise _damaged(path, f"bad gzip data before byte {file.tell():,} ({error})") from None


def _gzip_chunks(path: Path, file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    with gzip_faults(path, file), gzip.open(file) as unpacked:
        offset = 0
        while chunk := unpacked.read1(_CHUNK_BYTES):  # `read` loses what precedes a cut
            yield offset, chunk
            offset = file.tell() - 1


def _sound_bz2_blocks(
    path: Path, file: BinaryIO, start: int, end: int
) -> Iterator[tuple[int, bytes]]:
    while start < end:
        offset = None
        try:
            for offset, chunk in _bz2_blocks(path, file, start):
                yield offset, chunk
        except InputError:
            start = start if offset is None else offset
            yield start, GAP
            start += 1
        else:
            if offset is not None:
                return
            start += _MAX_BLOCK_BYTES  # no block starts within reach


def _bz2_blocks(path: Path, file: BinaryIO, start: int) -> Iterator[tuple[int, bytes]]:
    """From the first block that decodes, every bit must be accounted for up to the file's end."""
    size = path.stat().st_size
    header_bits = 8 * len(_STREAM_HEADER)
    scan = _Magics(file, start)
    expected = None if start else header_bits  # the bit at which the next magic must stand
    index = 0
    while (found := scan.get(index)) and expected in (None, found[0]):
        bit, magic = found
        index += 1
        if magic == _END_MAGIC:
            if expected is not None:
                expected = (bit + _MAGIC_BITS + _CRC_BITS + 7) // 8 * 8 + header_bits
                while (inside := scan.get(index)) and inside[0] < expected:
                    index += 1
            continue
        # Compressed data can spell a magic by chance, so a block may reach past the next one.
        last = index
        while (after := scan.get(last)) and after[0] - bit <= 8 * _MAX_BLOCK_BYTES:
            if data := _decode_block(file, bit, after[0]):
                yield bit // 8, data
                expected, index = after[0], last
                break
            last += 1
        else:
            if expected is not None:
                break
    if expected is None or expected == 8 * size + header_bits:
        return
    if scan.get(index) is None and size - expected // 8 < _MAX_BLOCK_BYTES:
        raise cut_short(path, f"its bz2 data breaks off after byte {min(size, expected // 8):,}")
    raise _damaged(path, f"the bz2 block at byte {expected // 8:,} does not decode")


def _decode_block(file: BinaryIO, first_bit: int, end_bit: int) -> bytes:
    """Wraps one block as a stream of its own. Gives nothing if it fails to decode or its CRC."""
    length = end_bit - first_bit
    if length <= _MAGIC_BITS + _CRC_BITS:
        return b""
    file.seek(first_bit // 8)
    raw = file.read((end_bit + 7) // 8 - first_bit // 8)
    crc = _bits(raw, first_bit % 8 + _MAGIC_BITS, _CRC_BITS)  # also that of a one-block stream
    footer, footer_bits = _END_MAGIC << _CRC_BITS | crc, _MAGIC_BITS + _CRC_BITS
    padding = -length % 8
    body = _bits(raw, first_bit % 8, length) << footer_bits + padding | footer << padding
    stream = io.BytesIO(_STREAM_HEADER + body.to_bytes((length + footer_bits + padding) // 8))
    with suppress(RuntimeError, ValueError, IndexError), IndexedBzip2FileRaw(stream, 1) as block:
        # Large reads: `readall` takes twice as long.
        return b"".join(iter(partial(block.read, _CHUNK_BYTES), b""))
    return b""


def _bits(data: bytes, first: int, count: int) -> int:
    end = first + count
    return int.from_bytes(data[first // 8 : (end + 7) // 8]) >> -end % 8 & (1 << count) - 1


# Wherever a magic starts, a whole 16-bit word of the file starts within its first 16 bits.
_WORDS = [
    (magic >> 32 - lead & 0xFFFF, lead, magic)
    for magic in (_BLOCK_MAGIC, _END_MAGIC)
    for lead in range(16)
]
_LEADS = {word: [(lead, magic) for w, lead, magic in _WORDS if w == word] for word, _, _ in _WORDS}
_IS_MAGIC_WORD = np.zeros(1 << 16, bool)
_IS_MAGIC_WORD[list(_LEADS)] = True


class _Magics:
    """The places that look like the start of a block or the end of a stream, found on demand."""

    def __init__(self, file: BinaryIO, start: int) -> None:
        self._file, self._scanned = file, start
        self._found: list[tuple[int, int]] = []

    def get(self, index: int) -> tuple[int, int] | None:
        """The bit position and the magic; None if there is no such one within a block's reach."""
        reach = self._scanned + _MAX_BLOCK_BYTES
        while index >= len(self._found):
            self._file.seek(self._scanned)
            window = self._file.read(_SCAN_BYTES + _MAGIC_BITS // 8)
            if not window or self._scanned > reach:
                return None
            self._found += sorted(self._search(window))
            self._scanned += _SCAN_BYTES
        return self._found[index]

    def _search(self, window: bytes) -> Iterator[tuple[int, int]]:
        words = np.frombuffer(window, ">u2", len(window) // 2)
        places = np.flatnonzero(_IS_MAGIC_WORD.take(words))
        for place, word in zip(places.tolist(), words[places].tolist(), strict=True):
            for lead, magic in _LEADS[word]:
                bit = 16 * place - lead
                if 0 <= bit < 8 * _SCAN_BYTES and _bits(window, bit, _MAGIC_BITS) == magic:
                    yield 8 * self._scanned + bit, magic
