"""A table as plain data, which the terminal and the pages both draw."""

from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    text_columns: int = 1  # these come first; the others hold figures, and are set flush right

    def texts(self) -> list[list[str]]:
        return [[figure(cell) for cell in row] for row in self.rows]


def figure(value: Cell) -> str:
    if isinstance(value, str):
        return value
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:,.1f}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
