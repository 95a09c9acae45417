import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays, integer_dtypes, unsigned_integer_dtypes

from wikiner_build.base.columnar.arrays import best_of, covered, expand
from wikiner_build.base.files import read_columns, write_columns

seeded = settings(derandomize=True, deadline=None, max_examples=60)
small = st.integers(0, 9)


@seeded
@given(st.lists(st.tuples(small, small)))
def test_ranges_are_expanded_and_covered(ranges):
    starts, ends = np.array(ranges, np.int32).reshape(-1, 2).T
    expected = [(n, at) for n, (a, b) in enumerate(ranges) for at in range(a, b)]
    assert list(zip(*expand(starts, ends), strict=True)) == expected
    assert set(np.flatnonzero(covered(9, starts, ends))) == {at for _, at in expected}


@seeded
@given(st.lists(st.tuples(small, small, st.booleans())))
def test_the_best_row_of_each_group(rows):
    rows.sort(key=lambda row: row[0])
    group, major, minor = np.array(rows, np.int64).reshape(-1, 3).T
    best = {row[0]: rows.index(row) for row in sorted(rows, reverse=True)}
    assert best_of(group, (minor, major)).tolist() == sorted(best.values())


@seeded
@given(
    arrays(
        integer_dtypes(endianness="=") | unsigned_integer_dtypes(endianness="="), st.integers(0, 20)
    )
)
def test_packed_columns_come_back_the_same(tmp_path_factory, numbers):
    file, words = tmp_path_factory.mktemp("packed") / "columns", pa.array(["a", ""])
    columns = {"any": numbers, "rising": np.sort(numbers), "some": numbers[::2], "odd": numbers > 0}
    write_columns(file, columns | {"words": words}, packed=True)
    read = read_columns(file)
    assert read.pop("words") == words
    for name, values in columns.items():
        np.testing.assert_array_equal(read[name], values, strict=True)
