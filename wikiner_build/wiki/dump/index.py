"""The index of a multistream dump. No build needs it, but a wrong one betrays mixed downloads."""

import re
from collections.abc import Sequence
from pathlib import Path

from wikiner_build.base.compression import Compression, compression_of, read_chunks
from wikiner_build.base.errors import InputError
from wikiner_build.wiki.dump.ends import (
    TAIL_BYTES,
    DumpHead,
    first_bytes,
    is_splittable,
    last_bytes,
)

_ENTRY = re.compile(rb"^(\d{1,18}):(\d+):([^\r\n]+)", re.MULTILINE)  # offset, page id, title


def check_index(index: Path, heads: Sequence[DumpHead]) -> None:
    """Its first and last entries must hold for one of the files."""
    entries = _ENTRY.findall(first_bytes(index, TAIL_BYTES))[:1]
    if is_splittable(index):
        entries += _ENTRY.findall(last_bytes(index))[-1:]
    for offset, page_id, title in entries:
        is_first = (offset, page_id, title) == entries[0]
        if not any(_holds(head, int(offset), page_id, is_first) for head in heads):
            dump = heads[0].path if len(heads) == 1 else "any part of the dump"
            raise InputError(
                f"the index {index} does not match {dump}",
                f"it puts the page {title.decode(errors='replace')!r} at byte {int(offset):,}, "
                "where the dump does not have it",
                "leave the index out, since no build needs it; "
                "check that all files are of one wiki and date",
            )


def _holds(head: DumpHead, offset: int, page_id: bytes, is_first: bool) -> bool:
    if compression_of(head.path) is not Compression.BZ2:  # unpacked, so offsets say nothing
        return not is_first or bool(head.first_page and head.first_page[0] == page_id.decode())
    with head.path.open("rb") as file:
        file.seek(offset)
        if file.read(3) != b"BZh":
            return False
    xml = b""
    for _, chunk in read_chunks(head.path, offset):
        xml += chunk
        if re.search(rb"</(?:ns|title)>\s*<id>%s</id>" % page_id, xml):
            return True
        if xml.rstrip().endswith(b"</page>") or len(xml) > 1 << 24:  # the stream's end
            break
    return False
