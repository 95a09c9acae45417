"""Undoes what a spreadsheet or a CSV writer does to a file of columns."""

import csv

import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import matching

_NEEDED_QUOTES = r'"[^"\t]*(""|[,; ])[^\t]*"'


def plain_lines(lines: pa.Array) -> pa.Array:
    """The cells without quoting, and with tabs between them. Other files stay as they are.

    A quotation mark is a token too, so only a file whose marks all follow the rules is quoted.
    """
    rows = lines.filter(matching(lines, "^[^#]"))
    separator = _separator(rows)
    quoted = rows.filter(matching(rows, '"'))
    inside = r'[^"\s]' if separator == " " else r'[^"\t]'
    cell = f'("({inside}|"")*"|[^"{separator}]*)'
    regular = f"^{cell}({separator}{cell})*$"
    has_quoting = 2 * len(quoted) > len(rows) or matching(quoted, _NEEDED_QUOTES).any()
    if not (has_quoting or separator in ",;") or not matching(quoted, regular).all():
        return lines
    readable = pa.array(matching(lines, regular))
    cells = csv.reader(lines.filter(readable).to_pylist(), delimiter=separator)
    plain = pa.array(("\t".join(row).strip() for row in cells), lines.type)
    return pc.replace_with_mask(lines, readable, plain)


def _separator(rows: pa.Array) -> str:
    """The one that most rows have."""
    counts = {sign: pc.match_substring(rows, sign).true_count for sign in "\t ;,"}
    return max(counts, key=counts.__getitem__)
