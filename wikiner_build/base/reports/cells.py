"""Keeps a spreadsheet from taking text for a formula."""

import re

import pyarrow as pa
import pyarrow.compute as pc

# A spreadsheet that expects another separator than the file's starts a cell at each of these.
_CELL_START = r"(^|[,;\t\r\n])"
_FORMULA = '([ "]*[-=+@＝＋－＠])'


def guarded(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """With an apostrophe wherever a formula could start."""
    return pc.replace_substring_regex(cells, _CELL_START + _FORMULA, r"\1'\2")


def unguarded(cell: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", r"\1\2", cell)
