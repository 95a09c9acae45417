"""Prints with rich. Text is never read as markup, and never reaches the terminal as a command."""

import io
import sys
from collections.abc import Iterable

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from wikiner_build.base.reports.printing import printable
from wikiner_build.base.reports.tables import Table

_PIPE_WIDTH = 120


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with status 1


def open_console() -> Console:
    """Standard output: in colour at a terminal, unless NO_COLOR is set, and plain in a pipe."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no code for most letters
    width = None if sys.stdout.isatty() else _PIPE_WIDTH
    return _Console(markup=False, emoji=False, highlight=False, width=width)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def print_tables(tables: Iterable[Table], console: Console | None = None) -> None:
    console = console or open_console()
    for table in tables:
        grid = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for number, header in enumerate(table.headers):
            is_text = number < table.text_columns
            grid.add_column(plain(header), justify="left" if is_text else "right", overflow="fold")
        for row in table.texts():
            grid.add_row(*map(plain, row))
        console.print(plain(table.title, "bold cyan"))
        console.print(grid if table.rows else plain("none"))
        if table.note:
            console.print(plain(table.note, "dim"))
        console.print()
