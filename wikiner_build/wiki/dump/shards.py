"""Byte ranges of a dump's files, which workers read on their own."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wikiner_build.base.compression import (
    DOWNLOAD_AGAIN,
    Compression,
    CutShortError,
    compression_of,
    read_chunks,
    split_evenly,
)
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import (
    atomic,
    crc_record,
    fingerprint,
    read_sealed,
    stamp_of,
    write_sealed,
)
from wikiner_build.wiki.dump.ends import check_tail, encoding_of, is_splittable, offering_salvage
from wikiner_build.wiki.dump.parts import Dump

BZ2_RATIO = 4  # bytes of XML per byte of a pages-articles dump


@dataclass(frozen=True)
class Shard:
    """The pages whose `<page>` starts in a byte range; for bz2, in a block that starts there."""

    path: Path  # the file to read: `source`, or its unpacked copy
    start: int
    end: int
    source: Path
    salvage: bool = False

    @property
    def size(self) -> int:
        return self.end - self.start


def plan_shards(dump: Dump, shard_bytes: int, scratch: Path | Sequence[Path]) -> list[Shard]:
    """Shards of about `shard_bytes` of XML each, in dump order.

    A file that cannot be split (gzip, UTF-16) is unpacked once, into `scratch` or its own of them.
    """
    shards = []
    folders = [scratch] * len(dump.files) if isinstance(scratch, Path) else scratch
    for source, folder in zip(dump.files, folders, strict=True):
        path = source if is_splittable(source) else _unpacked(source, folder, dump.salvage)
        ratio = BZ2_RATIO if compression_of(path) is Compression.BZ2 else 1
        ranges = split_evenly(path.stat().st_size, shard_bytes // ratio)
        shards += [
            Shard(path.absolute(), start, end, source, dump.salvage) for start, end in ranges
        ]
    return shards


def _unpacked(source: Path, scratch: Path, salvage: bool) -> Path:
    path = scratch / f"{fingerprint(source.resolve(), stamp_of(source), salvage)}.xml"
    mark = path.with_suffix(".done")
    if (known := read_sealed(mark)) and crc_record(path)["crc"] == known["crc"]:
        return path
    try:
        with atomic(path) as temporary:
            try:
                with temporary.open("wb") as file:
                    file.writelines(_as_utf8(source))
                check_tail(temporary, source)
            except CutShortError:  # other damage shows too late to tell what it has spoilt
                if not salvage:
                    with offering_salvage():
                        raise
    except OSError as error:
        problem = f"cannot unpack {source} into {scratch}"
        fix = "make room there, or give the dump as bz2 in UTF-8, which is read in place"
        raise InputError(problem, str(error.strerror), fix) from None
    write_sealed(mark, crc_record(path))
    return path


def _as_utf8(source: Path) -> Iterator[bytes]:
    chunks = (chunk for _, chunk in read_chunks(source))
    if (encoding := encoding_of(source)) == "utf-8":
        yield from chunks
        return
    try:
        yield from map(str.encode, codecs.iterdecode(chunks, encoding))
    except UnicodeDecodeError as error:
        # Nothing after the fault is used, so it is as good as a cut.
        cause = f"its UTF-16 text is damaged or cut short: {error.reason}"
        raise CutShortError(f"cannot read {source}", cause, DOWNLOAD_AGAIN) from None
