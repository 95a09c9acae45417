"""Small NumPy and Arrow idioms that the column-wise code shares."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wikiner_build.base.columnar.compiled import compiled

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Bytes = NDArray[np.uint8]
Number = TypeVar("Number", bound=np.integer[Any])


def offsets_of(lengths: Ints | Bools) -> Ints:
    """Where each of several adjacent runs starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@compiled()
def expand(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every position in the ranges, as (number of the range, position)."""
    size = 0
    for run in range(len(starts)):
        size += max(int(ends[run]) - int(starts[run]), 0)
    owner, positions, size = np.empty(size, np.int64), np.empty(size, np.int64), 0
    for run in range(len(starts)):
        for at in range(starts[run], ends[run]):
            owner[size], positions[size] = run, at
            size += 1
    return owner, positions


def run_starts(values: Ints) -> Bools:
    """True where a value differs from the one before it."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def first_of_run(values: Ints) -> Ints:
    """For each value, where its run of equal ones starts."""
    return np.maximum.accumulate(np.where(run_starts(values), np.arange(len(values)), 0))


def find(sorted_values: Ints, wanted: Ints) -> Ints:
    """The position of each wanted value, or -1."""
    found = np.full(len(wanted), -1, np.int64)
    if len(sorted_values):
        order = np.argsort(wanted)  # searching in order is kinder to mapped files
        ordered = wanted[order]
        at = np.minimum(np.searchsorted(sorted_values, ordered), len(sorted_values) - 1)
        found[order] = np.where(sorted_values[at] == ordered, at, -1)
    return found


def string_bytes(strings: pa.Array | pa.ChunkedArray) -> tuple[Bytes, Ints]:
    """The UTF-8 bytes of strings without nulls, and their offsets."""
    strings = strings.cast(pa.large_string())
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.combine_chunks()
    if not len(strings):
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(strings) + 1, 8 * strings.offset)
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def strings_from(data: Bytes, offsets: Ints) -> pa.Array:
    """The inverse of `string_bytes`, for up to 2 GB."""
    buffers = pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(data)
    return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)


def owners(offsets: Ints) -> Ints:
    """For each position, the number of the run that it lies in."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


@compiled()
def covered(size: int, starts: Ints, ends: Ints) -> Bools:
    """True at the positions that lie in any of the ranges."""
    mask = np.zeros(size, np.bool_)
    for run in range(len(starts)):
        for at in range(starts[run], ends[run]):
            mask[at] = True
    return mask


def to_numpy(array: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    values: NDArray[Any] = array.to_numpy(zero_copy_only=False)
    return values


def matching(strings: pa.Array, pattern: str) -> Bools:
    """Which strings contain an RE2 pattern."""
    return to_numpy(pc.match_substring_regex(strings, pattern))


def starting_with(strings: pa.Array, first_bytes: bytes) -> Bools:
    """Which strings, none of them empty, start with one of the bytes."""
    data, offsets = string_bytes(strings)
    return np.isin(np.arange(256), list(first_bytes)).take(data.take(offsets[:-1]))


def replaced(strings: pa.Array, hint: pa.Array, pattern: str, replacement: str) -> pa.Array:
    """Replaces an RE2 pattern, which costs far more than the `hint` of where it may be."""
    changed = pc.replace_substring_regex(strings.filter(hint), pattern, replacement)
    return pc.replace_with_mask(strings, hint, changed)


def among(strings: pa.Array, wanted: Iterable[str]) -> Bools:
    return to_numpy(pc.is_in(strings, pa.array(list(wanted), pa.string())))


def is_in(codes: Ints, members: Iterable[int]) -> Bools:
    """As `np.isin`, and much faster for the few members of an enum."""
    found = np.zeros(codes.shape, bool)
    for member in members:
        found |= codes == int(member)
    return found


def distinct(values: NDArray[Number]) -> NDArray[Number]:
    """The sorted distinct values; several times as fast as `np.unique`, which hashes them."""
    ordered = np.sort(values)
    return ordered.compress(run_starts(ordered))


def appended(values: NDArray[Any], last: object) -> NDArray[Any]:
    """The values and one more, in the values' type."""
    return np.concatenate([values, np.array([last], values.dtype)])


def take_or(values: NDArray[Any], places: Ints, default: object) -> NDArray[Any]:
    """The values at the places, and the default where a place is -1."""
    taken = values.take(places) if len(values) else np.empty(len(places), values.dtype)
    np.putmask(taken, places < 0, np.array(default, values.dtype))
    return taken


def rows_of(columns: dict[str, NDArray[Any]], rows: Ints | Bools) -> dict[str, NDArray[Any]]:
    places = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.intp, copy=False)
    return {name: column.take(places) for name, column in columns.items()}


def count_in(mask: Bools, starts: Ints, ends: Ints) -> Ints:
    """How many true values each range holds."""
    return count_codes(np.array([False, True]), mask.view(np.uint8), starts, ends)


def count_codes(wanted: Bools, codes: Ints, starts: Ints, ends: Ints) -> Ints:
    """How many wanted codes each range holds."""
    return _count_codes(wanted, codes, *(at.astype(np.int64, copy=False) for at in (starts, ends)))


@compiled()
def _count_codes(wanted: Bools, codes: Ints, starts: Ints, ends: Ints) -> Ints:
    counts = np.empty(len(starts), np.int64)
    for span in range(len(starts)):
        count = 0
        for at in range(starts[span], ends[span]):
            count += int(wanted[codes[at]])
        counts[span] = count
    return counts


def run_bounds(positions: Ints, joined: Bools) -> tuple[Ints, Ints]:
    """Starts and ends of the runs that arise if each position is `joined` to the next or not."""
    first = np.ones(len(positions), bool)
    first[1:] = ~joined
    return positions[first], positions[np.roll(first, -1)] + 1


@compiled()
def places_of(wanted: Bools, codes: Ints) -> Ints:
    """Where the wanted codes stand."""
    places, count = np.empty(len(codes) + 1, np.int64), 0
    for at in range(len(codes)):
        places[count] = at
        count += int(wanted[codes[at]])
    return places[:count]


@compiled(checked=False)
def group_sums(rows: Floats, group: Ints, count: int) -> Floats:
    sums = np.zeros((count, rows.shape[1]), np.float64)
    for row in range(len(rows)):
        total, own = sums[group[row]], rows[row]
        for column in range(len(own)):
            total[column] += own[column]
    return sums


def best_of(group: Ints, ranks: Sequence[NDArray[Any]]) -> Ints:
    """The row of each group that `np.lexsort(ranks)` puts first. `group` is sorted."""
    rows = np.arange(len(group))
    for rank in reversed(ranks):
        starts, values = np.flatnonzero(run_starts(group)), rank.take(rows)
        if len(starts) == len(rows):
            break
        least = np.repeat(np.minimum.reduceat(values, starts), np.diff(appended(starts, len(rows))))
        best = np.flatnonzero(values == least)
        rows, group = rows.take(best), group.take(best)
    return rows.compress(run_starts(group))
