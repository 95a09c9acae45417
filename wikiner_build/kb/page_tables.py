"""MediaWiki's `langlinks` and `page_props` tables, read from their SQL dumps as streams."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, replaced, to_numpy
from wikiner_build.base.compression import cut_short, read_chunks
from wikiner_build.base.errors import InputError
from wikiner_build.kb.inputs import files_behind, head_of

LANGLINKS, PAGE_PROPS = "langlinks", "page_props"
_BATCH_BYTES = 1 << 23
_ID_BYTES = 12  # a bracket and the longest page id


class PageValues(NamedTuple):
    ids: Ints
    values: pa.Array


def find_page_tables(paths: Iterable[Path], wiki: str) -> dict[str, Path]:
    """The file of each table that is among the paths, or in their folders."""
    found: dict[str, Path] = {}
    for path in files_behind(paths):
        head = head_of(path) if ".sql" in path.name.lower() and path.is_file() else ""
        table = re.search(rf"(?:CREATE TABLE|INSERT INTO) `({LANGLINKS}|{PAGE_PROPS})`", head)
        if not table:
            continue
        owner = re.search(r"Database: (\w+wik\w+)", head) or re.match(r"(\w+wik\w+)-", path.name)
        if owner and owner[1] != wiki:
            cause = f"it has the page ids of {owner[1]}, and the dump is of {wiki}"
            raise InputError(f"cannot use {path}", cause, f"give {wiki}-DATE-{table[1]}.sql.gz")
        if not path.samefile(found.setdefault(table[1], path)):
            cause = f"{found[table[1]]} is a {table[1]} table too"
            raise InputError(f"cannot use {path}", cause, "name only the one of the dump's date")
    return found


def read_values(path: Path, key: str) -> PageValues:
    """The third column of the rows whose second is `key`: a language, or a property's name."""
    ids, values = [np.zeros(0, np.int64)], [pa.array([], pa.string())]
    for lines in _whole_lines(path):
        # A quote inside a string is escaped, so this is found only between columns.
        parts = pc.split_pattern(pa.array([lines], pa.binary()), f",'{key}','").flatten()
        before = pc.extract_regex(pc.binary_slice(parts[:-1], -_ID_BYTES), r"\((?P<id>\d+)$")
        after = pc.extract_regex(parts[1:], r"^(?P<value>(?:[^'\\]|\\.)*)'")
        sound = pc.and_(before.is_valid(), after.is_valid())
        ids.append(to_numpy(before.filter(sound).field("id").cast(pa.int64())))
        # MediaWiki cuts a long title at a byte, which may be inside a character.
        raw = after.filter(sound).field("value").to_pylist()
        texts = pa.array([value.decode(errors="replace") for value in raw], pa.string())
        values.append(replaced(texts, pc.match_substring(texts, "\\"), r"\\(.)", r"\1"))
    return PageValues(np.concatenate(ids), pa.concat_arrays(values))


def _whole_lines(path: Path) -> Iterator[bytes]:
    """No row spans two lines, whether a line has one row or thousands."""
    waiting = bytearray()
    for _, chunk in read_chunks(path):
        waiting += chunk
        if len(waiting) >= _BATCH_BYTES and (end := waiting.rfind(b"\n")) > 0:
            yield bytes(waiting[:end])
            del waiting[:end]
    last = waiting.rstrip().rpartition(b"\n")[2]
    if last.startswith((b"(", b"INSERT")) and not last.endswith(b";"):
        raise cut_short(path, "it ends inside an INSERT")
    yield bytes(waiting)
